"""What the readers of timed labels share.

Their errors say what is wrong with a recording's labels, and are shown on pages. So they give a
line's number, but never the file's name or anything that was said.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from firstwords.errors import InputError

ROUNDING = 0.001  # Times that differ by fewer seconds than this are the same time.


class Interval(NamedTuple):
    """A label with its times."""

    label: str
    start: float
    end: float


def number(text: str | float) -> float:
    """A finite number, which a spreadsheet may have given a decimal comma."""
    value = float(str(text).replace(",", "."))
    if not math.isfinite(value):
        raise ValueError(f"{text} is not finite")
    return value


def is_number(text: str) -> bool:
    """Whether `number` can read this."""
    try:
        number(text)
    except ValueError:
        return False
    return True


def interval(label: str, start: str | float, end: str | float) -> Interval:
    """An interval, or a `ValueError` if its times are no numbers or run backwards."""
    found = Interval(label, number(start), number(end))
    if found.end < found.start - ROUNDING:
        raise ValueError("the interval ends before it starts")
    return found


@contextmanager
def unnamed(file: Path, kind: str) -> Iterator[None]:
    """Take the file's name out of an error from `read_lines` or `read_rows`."""
    try:
        yield
    except InputError as error:
        cause = str(error).removeprefix(str(file)).lstrip(":, ")
        raise InputError(f"its {kind} cannot be read: {cause}") from error
