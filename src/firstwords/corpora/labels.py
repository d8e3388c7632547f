"""The timed labels in some files, as each recording's phones, syllables and words."""

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from firstwords.corpora import label_lines
from firstwords.corpora.aligner_output import read_csv, read_json
from firstwords.corpora.flite import Span
from firstwords.corpora.label_lines import Channels, Recordings, kind_of
from firstwords.corpora.phones import is_arpabet, phone_types
from firstwords.corpora.textgrids import read_textgrid
from firstwords.corpora.tiers import TierNames
from firstwords.errors import InputError, require

_NO_UNIT = re.compile(
    r"!?sil|sp|spn|nsn|pau|ssil|epi|h#|<.*>|\[.*\]|\{.+\}|\+.+\+"
    r"|(?-i:silB|silE)"  # Julius
    r"|!enter|!exit|!null|!?sent[-_](start|end)",  # HTK
    re.IGNORECASE,
)
_UNITS = {"phone": "phon|phn", "syllable": "syl", "word": "word|wrd"}
_TIERED = {".textgrid": read_textgrid, ".csv": read_csv, ".json": read_json}
# A recording's labels come from the first of these kinds of file that gives it any.
_PREFERENCE = [(".textgrid",), label_lines.SUFFIXES, (".csv",), (".json",), (".txt",)]
Speakers = list[list[Span]]


class Labels(NamedTuple):
    """What a file says of one recording, which is known by its name less the extension."""

    file: Path
    recording: str
    read: Callable[[TierNames], Speakers]


def all_labels(files: Iterable[Path]) -> list[Labels]:
    """The labels that some files hold. A CTM or a ZeroSpeech file holds many recordings'."""
    labels = []
    groups: dict[Path, list[tuple[Path, str, Channels | str]]] = defaultdict(list)
    for file in files:
        kind = kind_of(file)
        recordings: Recordings = {}
        if kind in _TIERED:
            labels.append(Labels(file, file.stem, functools.partial(_from_tiers, file)))
        elif kind in label_lines.SUFFIXES:
            recordings = label_lines.read_recordings(file)
        elif kind == ".txt":
            tracks = _audacity_tracks(file)
            if isinstance(tracks, list) and len(tracks) > 1:
                labels.append(Labels(file, file.stem, functools.partial(_from_tracks, tracks)))
            else:
                recordings = {file.stem: tracks}
        for name, channels in recordings.items():
            # Files of one recording each are too short to tell phones from words alone.
            group = file.parent / f"*{kind}" if name == file.stem else file
            groups[group].append((file, name, channels))
    for group, members in groups.items():
        readable = (rows for *_, read in members if isinstance(read, list) for rows in read)
        unit = _unit(group, [each.label for rows in readable for each in rows])
        for file, name, channels in members:
            labels.append(Labels(file, name, functools.partial(_from_channels, unit, channels)))
    return labels


def speakers(sources: Sequence[Labels], names: TierNames) -> Speakers:
    """Each speaker's tokens in order of time, with no silences or unknown words."""
    for kinds in _PREFERENCE:
        own = [source for source in sources if kind_of(source.file) in kinds]
        merged = _merged(own[:1] if kinds[0] in _TIERED else own, names)
        if merged:
            require(any(merged), "its labels are all silences or unknown words")
            return [sorted(spans, key=lambda span: span.start) for spans in merged if spans]
    raise InputError(
        "it has no timed labels: align a transcript that has no times, as the manual shows"
    )


def _merged(sources: Sequence[Labels], names: TierNames) -> Speakers:
    """Each unit comes from the first file that has it."""
    merged: dict[int, list[Span]] = defaultdict(list)
    units: set[str] = set()
    for source in sources:
        read = source.read(names)
        for speaker, spans in enumerate(read):
            merged[speaker] += [span for span in _cleaned(spans) if span.unit not in units]
        units |= {span.unit for spans in read for span in spans}
    return list(merged.values())


def _from_tiers(file: Path, names: TierNames) -> Speakers:
    tiers = _TIERED[kind_of(file)](file)
    return names.speakers(tiers) if tiers or kind_of(file) == ".textgrid" else []


def _from_channels(unit: str, channels: Channels | str, _: TierNames) -> Speakers:
    if isinstance(channels, str):
        raise InputError(channels)
    numbered = any(channels) and all(each.label.isdigit() for rows in channels for each in rows)
    require(not numbered or unit == "word", "its phones are numbers: name them, as int2sym.pl does")
    return [[Span(unit, *each) for each in rows] for rows in channels]


def _audacity_tracks(file: Path) -> Channels | str:
    try:
        return label_lines.read_audacity(file)
    except InputError as error:
        return str(error)


def _from_tracks(tracks: Channels, _: TierNames) -> Speakers:
    """Audacity does not export its tracks' names, so only their labels can tell them apart."""
    units = [_unit(Path(), [each.label for each in track]) for track in tracks]
    require(
        sorted(units) == ["phone", "word"],
        "its .txt file goes back in time, but is not one track of words and one of phones: "
        "export each track by itself, to a folder named words, syllables or phones",
    )
    named = zip(units, tracks, strict=True)
    return [[Span(unit, *each) for unit, track in named for each in track]]


def _cleaned(spans: Iterable[Span]) -> Iterator[Span]:
    for span in spans:
        label = unicodedata.normalize("NFC", " ".join(span.label.split()))
        if label and not _NO_UNIT.fullmatch(label) and span.end > max(span.start, 0):
            yield span._replace(label=label, start=max(span.start, 0.0))


def _unit(file: Path, labels: Sequence[str]) -> str:
    """Phones if the labels are ARPAbet; or what the file's path says; or phones if they are short.

    >>> _unit(Path("a.ctm"), ["ð", "ə"]), _unit(Path("a.ctm"), ["the", "dog"])
    ('phone', 'word')
    """
    labels = [label for label in labels[:10_000] if not _NO_UNIT.fullmatch(label)]
    named = [
        unit
        for name in (file.suffix, file.stem, file.parent.name)
        for unit, pattern in _UNITS.items()
        if re.search(rf"(?<![a-z])({pattern})(e|eme|lable)?s?(?![a-z])", name.lower())
    ]
    if len(labels) > 20 and is_arpabet(phone_types(pd.Series(labels))):
        return "phone"
    kinds = [unicodedata.category(character) for label in labels for character in label]
    # A character of Chinese or Japanese stands for several phones.
    letters = 3 * kinds.count("Lo") + kinds.count("Ll") + kinds.count("Lu")
    return named[0] if named else "phone" if letters < 2.2 * len(labels) else "word"
