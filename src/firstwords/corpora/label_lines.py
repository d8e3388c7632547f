"""Files of one label a line: CTM, ZeroSpeech, TIMIT, HTK, xlabel and Audacity."""

import itertools
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from firstwords.corpora.intervals import Interval, interval, is_number, number, unnamed
from firstwords.corpora.text import read_lines
from firstwords.errors import InputError

SUFFIXES = (".ctm", ".phn", ".wrd", ".lab", ".phones", ".words")
_TIMIT_RATE, _HTK_RATE = 16_000, 10_000_000
_SHORTEST = 0.01  # seconds: in no recording are most labels shorter

Channels = list[list[Interval]]
Recordings = dict[str, Channels | str]  # by name: each channel's labels, or what is wrong
Lines = list[tuple[int, str]]  # those that are not blank, with their numbers


def kind_of(file: Path) -> str:
    """A file's extension in lower case. Kaldi names a CTM just `ctm`."""
    return ".ctm" if file.name == "ctm" else file.suffix.lower()


def read_recordings(file: Path) -> Recordings:
    """The labels of each recording in a file. A `.lab` that is only a transcript has none."""
    kind = kind_of(file)
    try:
        lines = _lines(file)
        if kind == ".ctm":
            return _ctm(lines)
        if any(line == "#" for _, line in lines):
            return {file.stem: [list(_xlabel(lines, kind))]}
        if kind == ".lab":
            timed = lines and _are_times(lines[0][1].split()[:2])
            return {file.stem: [_htk(lines)] if timed else []}
        if _names_recordings(lines):
            return _zerospeech(lines, kind)
        in_seconds = _in_seconds(_start_end_label(lines, kind), _TIMIT_RATE)
        phones = kind in (".phn", ".phones")
        return {file.stem: [_with_closures(_centres(in_seconds)) if phones else in_seconds]}
    except InputError as error:
        return {file.stem: str(error)}


def read_audacity(file: Path) -> Channels:
    """The tracks that Audacity exported to a `.txt` file. Any other text has none.

    It writes one track after another, so a new one begins where the time goes back.
    """
    # A line that begins with a backslash gives the frequencies of the label above it.
    lines = [(place, line) for place, line in _lines(file) if not line.startswith("\\")]
    if sum(_is_audacity_label(line) for _, line in lines) <= len(lines) / 2:
        return []
    tracks: Channels = []
    for place, line in lines:
        try:
            start, end, *label = _unquoted_fields(line)
            found = interval(" ".join(label), start, end)
        except ValueError as error:
            raise InputError(_needs(place, ".txt", "a start and a later end in seconds")) from error
        if found.label and found.end > found.start:
            if not tracks or not _follows(found, tracks[-1][-1]):
                tracks.append([])
            tracks[-1].append(found)
    # Labels of several words are whole utterances, and so only a transcript.
    return [each for each in tracks if sum(" " in row.label for row in each) <= len(each) / 2]


def _unquoted_fields(line: str) -> list[str]:
    """A spreadsheet may have put each field in quotation marks."""
    return [field.strip('"') for field in line.split()]


def _is_audacity_label(line: str) -> bool:
    """TIMIT's transcripts begin with two times too, but whole ones that a space parts."""
    return _are_times(_unquoted_fields(line)[:2]) and not re.match(r"\d+ +\d+\s", line)


def _follows(label: Interval, before: Interval) -> bool:
    return label.start > before.start and label.end > before.end


def _lines(file: Path) -> Lines:
    with unnamed(file, f"{kind_of(file)} file"):
        return [(place, line) for place, line in enumerate(read_lines(file), start=1) if line]


def _needs(place: int, kind: str, what: str) -> str:
    return f"line {place} of its {'CTM' if kind == '.ctm' else f'{kind} file'} needs {what}"


def _are_times(fields: Sequence[str]) -> bool:
    return len(fields) == 2 and all(map(is_number, fields))


def _recording(name: str) -> str:
    """A recording's name less its extension. Flickr Audio says photo.jpg_#0 for photo_0.wav."""
    return re.sub(r"(?i)\.jpg(?=_#)|#(?=\d$)|\.(wav|flac|ogg|mp3|sph)$", "", name)


def _ctm(lines: Lines) -> Recordings:
    """Rows of `recording channel start duration label`. Each channel is a speaker.

    Of the alternatives in `<ALT_BEGIN>` … `<ALT>` … `<ALT_END>`, the first is taken.
    """
    found: dict[str, dict[str, list[Interval]]] = defaultdict(lambda: defaultdict(list))
    faults: Recordings = {}
    markers: dict[tuple[str, str], str] = {}  # the last of those three, by recording and channel
    for place, line in lines:
        if line.startswith(";;"):
            continue
        name, *fields = line.split()
        name = _recording(name)
        try:
            channel, start, duration, label, *_ = fields
            if label.upper() in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):
                markers[name, channel] = label.upper()
                continue
            marker = markers.get((name, channel))
            if marker == "<ALT>" or (marker == "<ALT_BEGIN>" and label == "@"):  # @ is no word.
                continue
            label = re.sub(r"_[BIES]$", "", label)  # Kaldi marks a phone's place in its word.
            end = round(number(start) + number(duration), 9)
            found[name][channel].append(interval(label, start, end))
        except ValueError:
            faults[name] = _needs(place, ".ctm", "a channel, start, duration and label")
    for (name, _channel), marker in markers.items():
        if marker != "<ALT_END>":
            faults[name] = "its CTM has an <ALT_BEGIN> with no <ALT_END>"
    return {name: [own[c] for c in sorted(own)] for name, own in found.items()} | faults


def _names_recordings(lines: Lines) -> bool:
    """Whether most lines are `recording start end label`, and not `start end label`."""
    rows = (line.split() for _, line in lines)
    return sum(len(row) >= 4 and _are_times(row[1:3]) for row in rows) > len(lines) / 2


def _zerospeech(lines: Lines, kind: str) -> Recordings:
    """Rows of `recording start end label`, in seconds, for a whole corpus."""
    found: dict[str, list[Interval]] = defaultdict(list)
    faults: Recordings = {}
    for place, line in lines:
        name, *fields = line.split()
        try:
            start, end, label, *_ = fields
            found[_recording(name)].append(interval(label, start, end))
        except ValueError:
            faults[_recording(name)] = _needs(place, kind, "a start, a later end and a label")
    return {name: [intervals] for name, intervals in found.items()} | faults


def _start_end_label(lines: Lines, kind: str) -> list[Interval]:
    found = []
    for place, line in lines:
        try:
            start, end, label, *_ = line.split()
            found.append(interval(label, start, end))
        except ValueError as error:
            raise InputError(_needs(place, kind, "a start, a later end and a label")) from error
    return found


def _in_seconds(intervals: list[Interval], rate: int) -> list[Interval]:
    """Times count `rate` a second, as their format says, unless that is too short for speech.

    Then they are in seconds already, as many tools write them under the same extensions.

    >>> _in_seconds([Interval("a", 0, 8000)], 16000), _in_seconds([Interval("a", 0, 0.5)], 16000)
    ([Interval(label='a', start=0.0, end=0.5)], [Interval(label='a', start=0, end=0.5)])
    """
    lengths = [end - start for _, start, end in intervals if end > start]
    if lengths and statistics.median(lengths) / rate < _SHORTEST:
        return intervals
    return [Interval(label, start / rate, end / rate) for label, start, end in intervals]


def _htk(lines: Lines) -> list[Interval]:
    """Rows of `start end label`. Of alternatives, which `///` parts, the first is taken."""
    first = list(itertools.takewhile(lambda line: line[1] != "///", lines))
    return _in_seconds(_centres(_whole_phones(_start_end_label(first, ".lab"))), _HTK_RATE)


def _whole_phones(intervals: Sequence[Interval]) -> list[Interval]:
    """Join the states of each phone, which HTS numbers from `[2]` up."""
    phones: list[Interval] = []
    last_state = None
    for each in intervals:
        match = re.fullmatch(r"(.+)\[(\d+)\]", each.label)
        label, state = (match[1], int(match[2])) if match else (each.label, None)
        if state and last_state and state > last_state and label == phones[-1].label:
            phones[-1] = phones[-1]._replace(end=each.end)
        else:
            phones.append(each._replace(label=label))
        last_state = state
    return phones


def _centres(intervals: list[Interval]) -> list[Interval]:
    """Each phone without its context: `p` of `l-p+r`, `l-p`, `p+r` or a full-context label.

    Words and TIMIT's `ax-h` have hyphens too. So in a file with no right context, a hyphen marks
    a left context only if that is always the phone before.
    """
    labels = [each.label for each in intervals]
    if not any(re.search(r"[^+]\+[^+]", label) for label in labels):
        heard = [label.rpartition("-") for label in labels if label != "sp"]
        agree = [left == last for (*_, last), (left, _, _) in itertools.pairwise(heard) if left]
        if not agree or not all(agree):
            return intervals
    centres = [re.fullmatch(r"(?:[^-+]+-)?([^-+]+)(?:\+.+)?", label) for label in labels]
    return [
        each._replace(label=centre[1]) if centre else each
        for each, centre in zip(intervals, centres, strict=True)
    ]


def _xlabel(lines: Lines, kind: str) -> Iterator[Interval]:
    """Rows of `end colour label` below a line `#`. Each starts as the last one ends."""
    _, *rows = itertools.dropwhile(lambda line: line[1] != "#", lines)
    start = 0.0
    for place, line in rows:
        try:
            time, *words = line.partition(";")[0].split()
            end = number(time)
        except ValueError as error:
            raise InputError(_needs(place, kind, "an end time in seconds")) from error
        label = " ".join(words[1:]).removesuffix("+1")
        buckeye_noise = kind == ".phones" and label.isupper() and len(label.rstrip("012")) > 2
        if not buckeye_noise:
            yield Interval(label, start, end)
        start = max(start, end)


def _with_closures(intervals: Sequence[Interval]) -> list[Interval]:
    """TIMIT's stops, each with its closure as one phone.

    >>> phones = [("tcl", 0, 1), ("ch", 1, 2), ("kcl", 2, 3), ("t", 3, 4)]
    >>> [tuple(each) for each in _with_closures(phones)]
    [('ch', 0, 2), ('k', 2, 3), ('t', 3, 4)]
    """
    joined: list[Interval] = []
    closed = ""
    for label, start, end in intervals:
        released = {"ch": "t", "jh": "d"}.get(label, label) == closed
        closed = label[0] if re.fullmatch("[ptkbdg]cl", label) else ""
        joined.append(Interval(closed or label, joined.pop().start if released else start, end))
    return joined
