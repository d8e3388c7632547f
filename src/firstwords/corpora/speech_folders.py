"""A folder of audio files with TextGrids, as a corpus."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from firstwords.corpora import textgrids
from firstwords.corpora.aligned import AlignedSpeech
from firstwords.corpora.audio import Recording
from firstwords.corpora.flite import Span
from firstwords.corpora.phones import phone_types
from firstwords.corpora.syllables import syllabify
from firstwords.errors import InputError, require
from firstwords.progress import track

AUDIO = (".wav", ".flac", ".ogg", ".mp3", ".sph")
# Three of flite's voices bear the names of speakers of CMU ARCTIC.
_NAMESAKE = re.compile(
    r"(?:(?=.*arctic)(?:.*[/_-])?(slt|rms|awb)[/_-]|(?:.*/)?(slt)/)", re.IGNORECASE
)


def read_folder(folder: Path) -> list[AlignedSpeech]:
    """All that lies under a folder, and then apart, each speaker who has lent flite a voice."""
    name, groups = folder.resolve().name, defaultdict(list)
    for audio, labels in _pairs(folder):
        namesake = _NAMESAKE.match(f"{name}/{audio.relative_to(folder).as_posix()}")
        groups[(namesake[1] or namesake[2]).lower() if namesake else ""].append((audio, labels))
    require(groups, f"{folder} holds no audio ({', '.join(AUDIO)}): give a folder that does")
    others = " or ".join(sorted(filter(None, groups)))
    corpora = []
    for voice, pairs in sorted(groups.items()):
        about = f"the recordings in {name}"
        if voice:
            about += f" of speaker {voice}, after whom one of flite's voices is named"
        elif others:
            about += f" that are not of speaker {others}"
        label = f"{name}, {voice}" if voice and voice != name else name
        corpora.append(_corpus(label, about, folder, pairs))
    return corpora


def _files(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """All that is not hidden. Links to folders are followed, but no folder is entered twice."""
    seen.add(folder.resolve())
    for path in sorted(folder.glob("[!.]*")):
        if not path.is_dir():
            yield path
        elif path.resolve() not in seen:
            yield from _files(path, seen)


def _pairs(folder: Path) -> list[tuple[Path, Path | None]]:
    """Each audio file with the TextGrid of its name: beside it, or in a folder of TextGrids alone.

    Speakers often share their files' names, so a TextGrid goes to one recording only: the one
    whose folders are most like its own.
    """
    files = sorted(_files(folder, set()))
    sounds = [file for file in files if file.suffix.lower() in AUDIO]
    grids = defaultdict(list)
    for file in files:
        if file.suffix.lower() == ".textgrid":
            grids[file.stem].append(file)
    claims: dict[Path, list[tuple[int, Path]]] = defaultdict(list)
    with_sound = {audio.parent for audio in sounds}
    for audio in sounds:
        for grid in grids[audio.stem]:
            if grid.parent == audio.parent or grid.parent not in with_sound:
                claims[grid].append((len({*audio.parent.parts} ^ {*grid.parent.parts}), audio))
    owners = sorted(((*min(claim), grid) for grid, claim in claims.items()), reverse=True)
    matched = {audio: grid for _, audio, grid in owners}
    return [(audio, matched.get(audio)) for audio in sounds]


def _corpus(
    name: str, description: str, folder: Path, pairs: list[tuple[Path, Path | None]]
) -> AlignedSpeech:
    found: list[tuple[Recording, list[Span]]] = []
    left_out = []
    for audio, labels in track(pairs, "reading"):
        try:
            if not labels:
                raise InputError("it has no TextGrid of its own")
            found += textgrids.utterances(audio, labels)
        except InputError as error:
            left_out.append((audio.relative_to(folder).as_posix(), str(error)))
    if len(left_out) > len(pairs) / 2:
        ((why, _),) = Counter(why for _, why in left_out).most_common(1)
        example = next(file for file, reason in left_out if reason == why)
        raise InputError(
            f"{len(left_out)} of {len(pairs)} recordings in {folder} cannot be used, such as "
            f"{example}: {why}"
        )
    rows = [(number, *span) for number, (_, spans) in enumerate(found) for span in spans]
    tokens = pd.DataFrame(rows, columns=["utterance", *Span._fields])
    phones, words = (tokens["unit"] == unit for unit in ("phone", "word"))
    tokens.loc[phones, "label"] = phone_types(tokens.loc[phones, "label"])
    tokens.loc[words, "label"] = tokens.loc[words, "label"].str.lower()
    unmarked = ~tokens["utterance"].isin(tokens.loc[tokens["unit"] == "syllable", "utterance"])
    if (phones & unmarked).any() and (words & unmarked).any():
        syllables, failed = syllabify(tokens[unmarked])
        tokens = pd.concat([tokens, syllables]).sort_values("utterance", kind="stable")
        left_out += [(word, "the word has no vowel, and so no syllable") for word in failed]
    return AlignedSpeech(
        name,
        description,
        [clip for clip, _ in found],
        [_text(spans) for _, spans in found],
        tokens.reset_index(drop=True).astype({"start": np.float64, "end": np.float64}),
        left_out=left_out,
    )


def _text(spans: list[Span]) -> str:
    """An utterance's words, or with none, its other labels."""
    words = [span for span in spans if span.unit == "word"]
    return " ".join(span.label for span in words or spans)
