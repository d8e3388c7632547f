"""Praat's TextGrids, in their long and short text forms.

Both forms hold the same numbers and quoted texts in the same order. Praat passes over all else,
such as `xmin =` and `[1]`, and so do we. See "TextGrid file formats" in Praat's manual.
"""

import itertools
import re
from pathlib import Path

from firstwords.corpora.intervals import ROUNDING, Interval, is_number, number, unnamed
from firstwords.corpora.text import read_lines
from firstwords.corpora.tiers import Tier
from firstwords.errors import InputError

_TOKEN = re.compile(
    r"""
      (?P<text> " (?: [^"] | "" )*+ " (?!\S) )  # A doubled quotation mark stands for one.
    | (?P<stray> " )
    | (?P<number> (?<![^\s=]) [-+.\d] [^\s"!]* )
    | ! .*                                      # a comment
    | \[ [\d\ ]* \]                             # an index
    """,
    re.VERBOSE,
)


class _Values:
    """A file's numbers and texts, to be taken one by one."""

    def __init__(self, content: str) -> None:
        self._content = content
        self._tokens = (token for token in _TOKEN.finditer(content) if token.lastgroup)
        self._next = next(self._tokens, None)
        self.position = 0  # of the value that was taken last

    @property
    def coming(self) -> str | None:
        """The kind of the next value, or None at the end of the file."""
        return self._next.lastgroup if self._next else None

    def fault(self, cause: str, position: int | None = None) -> str:
        """A message that names the line of a position, or of the last value."""
        line = 1 + self._content.count("\n", 0, self.position if position is None else position)
        return f"its TextGrid cannot be read at line {line}: {cause}"

    def text(self, what: str) -> str:
        return self._take("text", f"{what} in quotation marks")[1:-1].replace('""', '"')

    def number(self, what: str) -> float:
        written = self._take("number", what)
        if not is_number(written):
            raise InputError(self.fault(f"{what} is not a number"))
        return number(written)

    def _take(self, kind: str, what: str) -> str:
        token = self._next
        if token is None:
            raise InputError(self.fault(f"the file ends where {what} should come"))
        self.position, self._next = token.start(), next(self._tokens, None)
        if token.lastgroup == "stray":
            raise InputError(self.fault("a quotation mark is not closed, or not doubled in a text"))
        if token.lastgroup != kind:
            raise InputError(self.fault(f"{what} is missing"))
        return token[0]


def read_textgrid(file: Path) -> list[Tier]:
    """The interval tiers of a TextGrid, without their empty intervals."""
    with unnamed(file, "TextGrid"):
        values = _Values("\n".join(read_lines(file, stripped=False)))
    file_type = values.text("the file type")
    if not file_type.startswith("ooTextFile") or values.text("the object class") != "TextGrid":
        raise InputError(values.fault("save it in Praat as a text file or a short text file"))
    values.number("the start time")
    values.number("the end time")
    declared = values.number("the number of tiers")
    tiers: list[Tier | None] = []
    while values.coming or len(tiers) < declared:
        tiers.append(_tier(values))
    return [tier for tier in tiers if tier is not None]


def _tier(values: _Values) -> Tier | None:
    """The next tier, or None if it is a tier of points."""
    kind = values.text("a tier's class")
    if kind not in ("IntervalTier", "TextTier"):
        raise InputError(values.fault("a tier's class must be IntervalTier or TextTier"))
    name = values.text("the tier's name")
    values.number("the tier's start time")
    values.number("the tier's end time")
    declared = values.number("the tier's size")
    entries: list[tuple[Interval, int]] = []  # each with its position in the file
    # The size is often stale in a file that was edited by hand. It only tells if one is cut short.
    while values.coming == "number" or (not values.coming and len(entries) < declared):
        start = end = values.number("a time")
        position = values.position
        if kind == "IntervalTier":
            end = values.number("the interval's end time")
        entries.append((Interval(values.text("a label").strip(), start, end), position))
    if kind == "TextTier":
        return None
    labelled = sorted((entry for entry in entries if entry[0].label), key=lambda e: e[0].start)
    return Tier(name, [each for each, _ in labelled], _disorder(labelled, values))


def _disorder(entries: list[tuple[Interval, int]], values: _Values) -> str:
    """What is wrong with the times of a tier's intervals, if anything is."""
    for each, position in entries:
        if each.end < each.start - ROUNDING:
            return values.fault("an interval ends before it starts", position)
    lasting = [(each, position) for each, position in entries if each.end > each.start]
    for (before, _), (each, position) in itertools.pairwise(lasting):
        if each.start < before.end - ROUNDING:
            return values.fault("an interval starts before the one before it ends", position)
    return ""
