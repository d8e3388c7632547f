"""Which labels in a folder belong to which recording."""

import re
from collections import defaultdict
from pathlib import Path

from firstwords.corpora.files import files_under
from firstwords.corpora.labels import Labels, all_labels

AUDIO = (".wav", ".flac", ".ogg", ".mp3", ".sph")


def _words(path: Path) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", path.as_posix().casefold()))


def _names(audio: Path) -> list[str]:
    """The names that labels may know a recording by: with its extensions, or without.

    >>> _names(Path("SA1.WAV.wav"))
    ['sa1.wav.wav', 'sa1.wav', 'sa1']
    """
    names = [audio.name.casefold()]
    while Path(names[-1]).suffix in AUDIO:
        names.append(Path(names[-1]).stem)
    return names


def paired(root: Path) -> list[tuple[Path, list[Labels]]]:
    """Each audio file with the labels of its name: beside it, or in a folder of labels alone.

    Speakers often share their files' names. So labels whose path names one speaker's folder never
    go to another's, and otherwise go to the recording whose path is most like theirs, if just one
    is. Of a recording's labels, those most like it come first.
    """
    files = sorted(files_under(root))
    sounds = [file for file in files if file.suffix.lower() in AUDIO]
    # TIMIT's SA1.WAV is often converted to SA1.WAV.wav, and the two are one recording.
    converted = {audio.with_suffix("") for audio in sounds}
    sounds = [audio for audio in sounds if audio not in converted]
    words = {audio.parent: _words(audio.parent.relative_to(root)) for audio in sounds}
    named: dict[str, dict[Path, Path]] = defaultdict(dict)  # by name, and then by folder
    having: dict[str, set[Path]] = defaultdict(set)  # the folders of audio whose path has a word
    for audio in sounds:
        for name in _names(audio):
            named[name].setdefault(audio.parent, audio)
        for word in words[audio.parent]:
            having[word].add(audio.parent)
    claims = defaultdict(list)
    for labels in all_labels(files):
        place, own = labels.file.parent, named[labels.recording.casefold()]
        theirs = _words(place.relative_to(root))
        demands = [having[word] for word in theirs if word in having]
        if labels.file.stem == labels.recording and place in words:
            demands.append({place})
        theirs |= _words(Path(labels.file.stem)) - _words(Path(labels.recording))  # as in ann.ctm
        fits = sorted(
            (len(theirs ^ words[folder]), own[folder])
            for folder in min([own.keys(), *demands], key=len)
            if folder in own and all(folder in each for each in demands)
        )
        if fits and (len(fits) == 1 or fits[0][0] < fits[1][0]):
            claims[fits[0][1]].append((fits[0][0], labels))
    ranked = {audio: sorted(own, key=lambda claim: claim[0]) for audio, own in claims.items()}
    return [(audio, [labels for _, labels in ranked.get(audio, [])]) for audio in sounds]
