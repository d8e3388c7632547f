"""The times of a recording's units, from TextGrid, CTM, TIMIT, xlabel or HTK files."""

import functools
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from firstwords.corpora.flite import Span
from firstwords.corpora.text import read_lines
from firstwords.corpora.textgrids import read_textgrid
from firstwords.errors import InputError, require

_TIMIT_RATE, _HTK_RATE = 16_000, 10_000_000
_NO_UNIT = re.compile(r"!?sil|sp|spn|nsn|pau|ssil|epi|h#|<.*>|\[.*\]|\{.+\}|\+.+\+", re.IGNORECASE)
_UNITS = {"phone": "phon|phn", "syllable": "syl", "word": "word|wrd"}
Speakers = list[list[Span]]
Row = tuple[str, float, float]


class Labels(NamedTuple):
    """What a file says of one recording, which is known by its name less the extension."""

    file: Path
    recording: str
    read: Callable[[], Speakers]


def labels_in(file: Path) -> list[Labels]:
    """The labels that a file holds, if it is of a kind that holds any. A CTM has many."""
    kind = file.suffix.lower()
    if kind == ".ctm":
        return [Labels(file, name, own.copy) for name, own in _ctm(file).items()]
    if kind == ".textgrid":
        return [Labels(file, file.stem, functools.partial(read_textgrid, file))]
    if kind in (".phn", ".wrd", ".lab", ".phones", ".words"):
        return [Labels(file, file.stem, functools.partial(_columns, file))]
    return []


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


def _unit(file: Path, labels: Iterable[str]) -> str:
    """What a file's extension, name or folder says; or else phones if the labels are short.

    >>> _unit(Path("a.ctm"), ["DH", "AH0"]), _unit(Path("a.ctm"), ["the", "dog"])
    ('phone', 'word')
    """
    for name in (file.suffix, file.stem * (file.suffix.lower() == ".ctm"), file.parent.name):
        for unit, pattern in _UNITS.items():
            if re.search(rf"(?<![a-z])({pattern})(e|eme|lable)?s?(?![a-z])", name.lower()):
                return unit
    kinds = [[unicodedata.category(c) for c in x] for x in labels if not _NO_UNIT.fullmatch(x)]
    # A character of Chinese or Japanese stands for several phones.
    letters = sum(3 * own.count("Lo") + own.count("Ll") + own.count("Lu") for own in kinds)
    return "phone" if letters < 2.2 * len(kinds) else "word"


def _number(text: str) -> float:
    """A time, which a spreadsheet may have given a decimal comma."""
    if not math.isfinite(number := float(text.replace(",", "."))):
        raise ValueError(text)
    return number


def _ctm(file: Path) -> dict[str, Speakers]:
    """Rows of `recording channel start duration label`. Each channel is a speaker."""
    found: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for number, line in enumerate(read_lines(file), start=1):
        if line and not line.startswith(";;"):
            try:
                name, channel, start, duration, label, *_ = line.split()
                times = _number(start), round(_number(start) + _number(duration), 9)
            except ValueError as error:
                wanted = "a recording, a channel, a start, a duration and a label"
                raise InputError(f"{file}, line {number}: expected {wanted}") from error
            # Flickr Audio says photo.jpg_#0 for photo_0.wav, and Kaldi marks a phone's place.
            name = re.sub(r"(?i)\.jpg(?=_#)|#(?=\d$)|\.(wav|flac|ogg|mp3|sph)$", "", name)
            found[name][channel].append((re.sub(r"_[BIES]$", "", label), *times))
    unit = _unit(file, (row[0] for own in found.values() for rows in own.values() for row in rows))
    return {
        name: [[Span(unit, *row) for row in own[channel]] for channel in sorted(own)]
        for name, own in found.items()
    }


def _columns(file: Path) -> Speakers:
    """A file of one label a line. A `.lab` that is only a transcript gives nothing."""
    kind = file.suffix.lower()
    try:
        lines = [line for line in read_lines(file) if line]
        if "#" in lines:
            rows = list(_xlabel(lines[lines.index("#") + 1 :], buckeye=kind == ".phones"))
        elif kind != ".lab":
            rows = _with_closures([_timed(line, _TIMIT_RATE) for line in lines])
        elif lines and re.match(r"\d+\s+\d+\s+\S", lines[0]):
            rows = [_timed(line, _HTK_RATE) for line in lines]
        else:
            return []
    except ValueError as error:
        raise InputError(f"its {kind} file cannot be read as TIMIT, xlabel or HTK") from error
    unit = _unit(file, (label for label, _, _ in rows))
    return [[Span(unit, *row) for row in rows]]


def _timed(line: str, rate: int) -> Row:
    """`start end label`, in whole ticks. A full-context label has its phone between - and +."""
    start, end, label, *_ = line.split()
    inner = re.search(r"-([^-+]+)\+", label)
    return inner[1] if inner else label, int(start) / rate, int(end) / rate


def _xlabel(lines: Sequence[str], buckeye: bool) -> Iterator[Row]:
    """`end colour label`, where each starts as the last ends. Buckeye's noises are in capitals."""
    start = 0.0
    for line in lines:
        end, _, *words = line.partition(";")[0].split()
        label = " ".join(words).removesuffix("+1")
        if not (buckeye and label.isupper() and len(label) > 2 and label.isalpha()):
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
