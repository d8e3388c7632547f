"""From a paper's wording to a rule, and from a rule and an interval to a verdict."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd

from firstwords import tables

HOLDS, FAILS, UNCLEAR, NOT_TESTED = VERDICTS = "holds", "fails", "unclear", "not tested"
# For each wording, the open range in which the measurement would have to lie.
RANGES = {
    "more": (0, math.inf),
    "similar": (-2, 2),  # points of F
    "highly correlated": (0.7, math.inf),
    "very highly correlated": (0.9, math.inf),
    "perfect": (99.95, math.inf),
    "imperfect": (-math.inf, 99.95),
}


class Estimate(NamedTuple):
    """A measurement and its interval."""

    value: float
    low: float
    high: float

    def minus(self, other: "Estimate") -> "Estimate":
        """The difference, with an interval from the two that are furthest apart."""
        return Estimate(self.value - other.value, self.low - other.high, self.high - other.low)


def mean(rows: pd.DataFrame, scale: float = 1, **conditions: Any) -> Estimate:
    """The mean of the rows that meet some conditions, and of their intervals' ends."""
    chosen = tables.select(rows, **conditions) if conditions else rows
    assert len(chosen), f"nothing is recorded for {conditions}"
    return Estimate(*(scale * float(chosen[column].mean()) for column in Estimate._fields))


def weakest(estimates: Iterable[Estimate]) -> Estimate:
    """What a claim about all of them rests on: the lowest value, and the lowest of each end."""
    return Estimate(*map(min, zip(*estimates, strict=True)))


class Claim(NamedTuple):
    """What a paper says, where, in which `wording`, and what the recorded `run` measured of it."""

    text: str
    source: str
    run: str = ""
    measured: Estimate | None = None
    wording: str = "more"  # or "figure", if the claim is the published number itself
    published: float = math.nan

    @property
    def verdict(self) -> str:
        """It holds if the whole interval agrees with the wording, and fails if none of it does.

        A published figure is of one run. It holds if it lies within the range of ours, and fails
        if it lies further outside than that range is wide.

        >>> [Claim("", "", "", Estimate(1, low, 2)).verdict for low in (0.5, -0.5)]
        ['holds', 'unclear']
        """
        if self.measured is None:
            return NOT_TESTED
        _, low, high = self.measured
        if self.wording == "figure":
            outside = max(low - self.published, self.published - high)
            return HOLDS if outside <= 0 else FAILS if outside > high - low else UNCLEAR
        least, most = RANGES[self.wording]
        if least < low and high < most:
            return HOLDS
        return FAILS if high <= least or low >= most else UNCLEAR
