"""The times of a recording's units, from TextGrid, CTM, TIMIT, xlabel or HTK files."""

import functools
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from firstwords.corpora.flite import Span
from firstwords.corpora.phones import is_arpabet, phone_types
from firstwords.corpora.text import read_lines
from firstwords.corpora.textgrids import read_textgrid
from firstwords.errors import InputError, require

_TIMIT_RATE, _HTK_RATE = 16_000, 10_000_000
_NO_UNIT = re.compile(r"!?sil|sp|spn|nsn|pau|ssil|epi|h#|<.*>|\[.*\]|\{.+\}|\+.+\+", re.IGNORECASE)
_UNITS = {"phone": "phon|phn", "syllable": "syl", "word": "word|wrd"}
Speakers = list[list[Span]]
Row = tuple[str, float, float]
Channels = list[list[Row]]


class Labels(NamedTuple):
    """What a file says of one recording, which is known by its name less the extension."""

    file: Path
    recording: str
    read: Callable[[], Speakers]


def all_labels(files: Iterable[Path]) -> list[Labels]:
    """The labels that some files hold. A CTM can hold those of many recordings."""
    labels, groups = [], defaultdict(list)
    for file in files:
        kind = file.suffix.lower()
        if kind == ".textgrid":
            labels.append(Labels(file, file.stem, functools.partial(read_textgrid, file)))
        elif kind in (".phn", ".wrd", ".lab", ".phones", ".words", ".ctm") or file.name == "ctm":
            for name, read in _rows(file).items():
                # Files of one recording each are too short to tell phones from words alone.
                group = file.parent / f"*{kind}" if name == file.stem else file
                groups[group].append((file, name, read))
    for group, own in groups.items():
        channels = (rows for *_, read in own if isinstance(read, list) for rows in read)
        unit = _unit(group, [label for rows in channels for label, _, _ in rows])
        labels += [Labels(*each[:2], functools.partial(_spans, unit, each[2])) for each in own]
    return labels


def _spans(unit: str, read: Channels | str) -> Speakers:
    if isinstance(read, str):
        raise InputError(read)
    numbered = any(read) and all(label.isdigit() for rows in read for label, _, _ in rows)
    require(not numbered or unit == "word", "its phones are numbers: name them, as int2sym.pl does")
    return [[Span(unit, *row) for row in rows] for rows in read]


def speakers(sources: Sequence[Labels]) -> Speakers:
    """Each speaker's tokens in order of time, with no silences or unknown words.

    A TextGrid stands alone. Otherwise each unit comes from the first file that has it.
    """
    grids = [each for each in sources if each.file.suffix.lower() == ".textgrid"]
    merged: dict[int, list[Span]] = defaultdict(list)
    units: set[str] = set()
    for source in grids[:1] or sources:
        read = source.read()
        for number, spans in enumerate(read):
            merged[number] += [span for span in _cleaned(spans) if span.unit not in units]
        units |= {span.unit for spans in read for span in spans}
    require(units or grids, "it has a transcript but no times: align it, as the manual shows")
    require(any(merged.values()), "its labels are all silences or unknown words")
    return [sorted(spans, key=lambda span: span.start) for spans in merged.values() if spans]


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


def _number(text: str) -> float:
    """A time, which a spreadsheet may have given a decimal comma."""
    if not math.isfinite(number := float(text.replace(",", "."))):
        raise ValueError(text)
    return number


def _rows(file: Path) -> Mapping[str, Channels | str]:
    """For each recording in a file, the labels of each of its channels, or what is wrong."""
    kind = file.suffix.lower() or ".ctm"
    try:
        lines = read_lines(file)
        return (
            _ctm(lines) if kind == ".ctm" else {file.stem: _columns([*filter(None, lines)], kind)}
        )
    except ValueError:
        return {file.stem: f"its {kind} file cannot be read as CTM, TIMIT, xlabel or HTK labels"}


def _ctm(lines: Sequence[str]) -> dict[str, Channels | str]:
    """Rows of `recording channel start duration label`. Each channel is a speaker."""
    found: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    faults = {}
    for number, line in enumerate(lines, start=1):
        name, *fields = line.split() or [";;"]
        if not name.startswith(";;"):
            # Flickr Audio says photo.jpg_#0 for photo_0.wav, and Kaldi marks a phone's place.
            name = re.sub(r"(?i)\.jpg(?=_#)|#(?=\d$)|\.(wav|flac|ogg|mp3|sph)$", "", name)
            try:
                channel, start, duration, label, *_ = fields
                times = _number(start), round(_number(start) + _number(duration), 9)
                found[name][channel].append((re.sub(r"_[BIES]$", "", label), *times))
            except ValueError:
                faults[name] = (
                    f"line {number} of its CTM needs a channel, start, duration and label"
                )
    return {**{name: [own[c] for c in sorted(own)] for name, own in found.items()}, **faults}


def _columns(lines: list[str], kind: str) -> Channels:
    """A file of one label a line. A `.lab` that is only a transcript gives nothing."""
    if "#" in lines:
        return [list(_xlabel(lines[lines.index("#") + 1 :], buckeye=kind == ".phones"))]
    if kind != ".lab":
        return [_with_closures([_timed(line, _TIMIT_RATE) for line in lines])]
    if lines and re.match(r"\d+\s+\d+\s+\S", lines[0]):
        return [[_timed(line, _HTK_RATE) for line in lines]]
    return []


def _timed(line: str, rate: int) -> Row:
    """`start end label`, in whole ticks. A full-context label has its phone between - and +."""
    start, end, label, *_ = line.split()
    inner = re.search(r"-([^-+]+)\+", label)
    return inner[1] if inner else label, int(start) / rate, int(end) / rate


def _xlabel(lines: Sequence[str], buckeye: bool) -> Iterator[Row]:
    """`end colour label`, where each starts as the last ends. Buckeye's noises are in capitals."""
    start = 0.0
    for line in lines:
        end, *words = line.partition(";")[0].split()
        label = " ".join(words[1:]).removesuffix("+1")
        if not (buckeye and label.isupper() and len(label.rstrip("012")) > 2):
            yield label, start, _number(end)
        start = max(start, _number(end))


def _with_closures(rows: Sequence[Row]) -> list[Row]:
    """TIMIT's stops, each with its closure as one phone.

    >>> _with_closures([("tcl", 0, 1), ("ch", 1, 2), ("kcl", 2, 3), ("t", 3, 4)])
    [('ch', 0, 2), ('k', 2, 3), ('t', 3, 4)]
    """
    joined: list[Row] = []
    closed = ""
    for label, start, end in rows:
        released = {"ch": "t", "jh": "d"}.get(label, label) == closed
        closed = label[0] if re.fullmatch("[ptkbdg]cl", label) else ""
        joined.append((closed or label, joined.pop()[1] if released else start, end))
    return joined
