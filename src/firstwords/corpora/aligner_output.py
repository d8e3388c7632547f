"""The Montreal Forced Aligner's CSV and JSON, and the JSON of Whisper and WhisperX.

A file of these types that holds something else, such as a recording's metadata, gives no tiers.
"""

import json
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import Any

from firstwords.corpora.intervals import Interval, interval, unnamed
from firstwords.corpora.text import read_lines, read_rows
from firstwords.corpora.tiers import Tier
from firstwords.errors import InputError, require

_COLUMNS = ("begin", "end", "label", "type")


def read_csv(file: Path) -> list[Tier]:
    """Rows of `Begin, End, Label, Type, Speaker`, where the type is `words` or `phones`."""
    with unnamed(file, "CSV"):
        rows = read_rows(file)
    header: list[str] = []
    tiers: dict[tuple[str, str], list[Interval]] = defaultdict(list)  # by speaker and type
    for place, row in enumerate(rows, start=1):
        names = [cell.casefold() for cell in row]
        if set(_COLUMNS) <= set(names):
            header = names
        elif header and any(row):
            cells = dict(zip(header, row, strict=False))
            try:
                require(cells["type"], "the type is empty")
                found = interval(cells["label"], cells["begin"], cells["end"])
            except (KeyError, ValueError) as error:
                raise InputError(
                    f"row {place} of its CSV needs a start and a later end in seconds, "
                    "a label and a type"
                ) from error
            tiers[cells.get("speaker", ""), cells["type"].casefold()].append(found)
    return [Tier(_tier_name(*key), intervals) for key, intervals in tiers.items()]


def read_json(file: Path) -> list[Tier]:
    """The aligner's `tiers`, or a recogniser's words."""
    with unnamed(file, "JSON"):
        lines = read_lines(file)
    try:
        content = json.loads("\n".join(lines))
    except json.JSONDecodeError as error:
        raise InputError(f"its JSON cannot be read at line {error.lineno}: {error.msg}") from error
    try:
        match content:
            case {"tiers": dict(tiers)}:
                return _aligned_tiers(tiers)
            case {"words": [{"start": _}, *_] as words}:  # as Whisper's web service gives them
                return _recognised_words([{"words": words}])
            case {"segments": list(segments)}:
                return _recognised_words(segments)
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            "an entry of its JSON lacks a label, or a start and a later end in seconds"
        ) from error
    return []


def _tier_name(speaker: str, name: str) -> str:
    return f"{speaker} - {name}" if speaker else name


def _aligned_tiers(tiers: dict[str, Any]) -> list[Tier]:
    return [
        Tier(name, [interval(label.strip(), start, end) for start, end, label in tier["entries"]])
        for name, tier in tiers.items()
        if tier["type"].casefold().startswith("interval")
    ]


def _recognised_words(segments: list[dict[str, Any]]) -> list[Tier]:
    """A tier for each speaker. WhisperX gives no times to a word that it could not align."""
    speakers: dict[str, list[Interval]] = defaultdict(list)
    for segment in segments:
        for word in segment.get("words") or []:
            if word.get("start") is not None and word.get("end") is not None:
                label = _without_punctuation(word["word"] if "word" in word else word["text"])
                speaker = word.get("speaker") or segment.get("speaker") or "unknown"
                speakers[speaker].append(interval(label, word["start"], word["end"]))
    require(speakers, "its JSON has no times of words: run Whisper with --word_timestamps True")
    return [Tier(_tier_name(speaker, "words"), words) for speaker, words in speakers.items()]


def _without_punctuation(word: str) -> str:
    """Whisper joins punctuation to the word beside it. Square brackets mark a noise, and stay.

    >>> [_without_punctuation(word) for word in (" ¿Qué?", " don't,", " [MUSIC]")]
    ['Qué', "don't", '[MUSIC]']
    """
    marks = {mark for mark in word if unicodedata.category(mark)[0] in "PZ"} - set("[]")
    return word.strip("".join(marks))
