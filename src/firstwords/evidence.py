"""The book's one rule for judging a statement by a measurement.

A statement names a range in which some quantity must lie. It holds if the quantity's whole 95%
interval lies inside that range, fails if the whole interval lies outside it, and is otherwise
unclear.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

HOLDS, FAILS, UNCLEAR = "holds", "fails", "unclear"
HIGHER, LOWER = "higher", "lower"


class Range(NamedTuple):
    """Where a statement says that a quantity lies. The ends are not part of it."""

    least: float = -math.inf
    most: float = math.inf


POSITIVE, NEGATIVE = Range(least=0), Range(most=0)


class Estimate(NamedTuple):
    """A measurement and its 95% interval. The interval's ends are NaN if it has none."""

    value: float
    low: float
    high: float

    def minus(self, other: "Estimate") -> "Estimate":
        """The difference of two measurements whose errors are taken to be independent.

        The two half-widths add as squares, on each side apart. Where the errors go together, as for
        two models that heard the same utterances, this errs towards too wide an interval.

        >>> Estimate(10, 7, 13).minus(Estimate(2, -2, 6))
        Estimate(value=8, low=3.0, high=13.0)
        """
        difference = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        above = math.hypot(self.high - self.value, other.value - other.low)
        return Estimate(difference, difference - below, difference + above)


def mean_of_runs(values: ArrayLike) -> Estimate:
    """The mean of independent runs, with Student's t interval. A single run gives no interval."""
    runs = np.asarray(values, dtype=float)
    mean = float(runs.mean())
    if len(runs) < 2:
        return Estimate(mean, math.nan, math.nan)
    standard_error = runs.std(ddof=1) / math.sqrt(len(runs))
    half_width = float(stdtrit(len(runs) - 1, 0.975) * standard_error)
    return Estimate(mean, mean - half_width, mean + half_width)


def smallest(estimates: Iterable[Estimate]) -> Estimate:
    """The smallest of several quantities. It is above zero only if all of them are."""
    return Estimate(*np.min(list(estimates), axis=0).tolist())


def verdict(measured: Estimate, stated: Range) -> str:
    """Judge the statement that a quantity lies in a range.

    >>> [verdict(Estimate(low + 1, low, low + 2), POSITIVE) for low in (0.5, -0.5, -3)]
    ['holds', 'unclear', 'fails']
    """
    if stated.least < measured.low and measured.high < stated.most:
        return HOLDS
    if measured.high <= stated.least or measured.low >= stated.most:
        return FAILS
    return UNCLEAR


def direction(gain: Estimate) -> str:
    """`higher` or `lower` if it holds that a gain is above or below zero, and else `unclear`."""
    if verdict(gain, POSITIVE) == HOLDS:
        return HIGHER
    return LOWER if verdict(gain, NEGATIVE) == HOLDS else UNCLEAR
