"""Claims and their parts, and the ranges that a paper's wording stands for."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from firstwords import evidence, tables
from firstwords.evidence import FAILS, HOLDS, UNCLEAR, Estimate, Range

MIXED, NOT_TESTED = "mixed", "not tested"
VERDICTS = HOLDS, MIXED, FAILS, UNCLEAR, NOT_TESTED

# These thresholds are conventions. Scores are in percent.
NEGLIGIBLE = 2.0  # points
MORE, LESS = evidence.POSITIVE, evidence.NEGATIVE
SIMILAR = Range(-NEGLIGIBLE, NEGLIGIBLE)
CORRELATED = {"highly correlated": Range(least=0.7), "very highly correlated": Range(least=0.9)}
PERFECT, IMPERFECT = Range(least=99.95), Range(most=99.95)


class Part(NamedTuple):
    """One measurement that a claim rests on, and where the claim says that it lies."""

    name: str
    measured: Estimate
    stated: Range = MORE
    published: float = math.nan

    @property
    def verdict(self) -> str:
        return evidence.verdict(self.measured, self.stated)


def like_published(name: str, runs: pd.Series, published: float, negligible: float) -> Part:
    """The part which says that the mean of our runs matches a figure from one published run.

    One run may lie two standard deviations from the mean, so our mean may lie that far from the
    figure. It may always lie within a `negligible` distance.
    """
    allowed = max(2 * runs.std(), negligible)
    stated = Range(published - allowed, published + allowed)
    return Part(name, evidence.mean_of_runs(runs), stated, published)


class Claim(NamedTuple):
    """One thing that a paper says, and what a recorded run measured of it."""

    key: str  # by which a chapter quotes it
    text: str
    place: str  # in the paper
    run: str = ""  # a row of runs.csv
    quantity: str = ""  # what its parts measure
    parts: Sequence[Part] = ()
    departures: str = ""  # how the run's conditions differ from the paper's, if they do

    @property
    def finding(self) -> str:
        """What the parts come to under the run's own conditions. They are never averaged."""
        verdicts = Counter(part.verdict for part in self.parts)
        if not self.parts:
            return NOT_TESTED
        if verdicts[HOLDS]:
            return HOLDS if verdicts[HOLDS] == len(self.parts) else MIXED
        return FAILS if verdicts[FAILS] else UNCLEAR

    @property
    def verdict(self) -> str:
        """The finding, if it was made under the paper's conditions. Otherwise it is not tested."""
        return NOT_TESTED if self.departures else self.finding


def one_row(table: pd.DataFrame, scale: float = 1, **conditions: Any) -> Estimate:
    """The measurement of the only row of a tidy table that meets some conditions."""
    row = tables.select(table, **conditions)
    return Estimate(*(scale * float(row[column].item()) for column in Estimate._fields))
