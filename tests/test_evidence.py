import math

import numpy as np
import pytest
from scipy import stats

from firstwords.evidence import (
    POSITIVE,
    Estimate,
    Range,
    direction,
    mean_of_runs,
    smallest,
    verdict,
)


@pytest.mark.parametrize(
    ("low", "high", "stated", "right"),
    [
        (0.1, 2, POSITIVE, "holds"),
        (0, 2, POSITIVE, "unclear"),
        (-2, 0, POSITIVE, "fails"),
        (-1.9, 1.9, Range(-2, 2), "holds"),
        (-3, 3, Range(-2, 2), "unclear"),
        (-5, -3, Range(-2, 2), "fails"),
        (3, 5, Range(-2, 2), "fails"),
        (math.nan, math.nan, POSITIVE, "unclear"),
    ],
)
def test_a_statement_is_judged_by_where_the_whole_interval_lies(low, high, stated, right):
    assert verdict(Estimate((low + high) / 2, low, high), stated) == right


def test_a_gain_has_a_direction_only_if_its_interval_leaves_out_zero():
    gains = [Estimate(2, 1, 3), Estimate(-2, -3, -1), Estimate(1, -1, 3), Estimate(0, 0, 0)]
    assert list(map(direction, gains)) == ["higher", "lower", "unclear", "unclear"]


def test_the_interval_of_a_mean_is_students_and_not_the_range():
    runs = np.random.default_rng(0).normal(size=10)
    mean, *ends = mean_of_runs(runs)
    assert mean == pytest.approx(runs.mean())
    assert ends == pytest.approx(list(stats.ttest_1samp(runs, 0).confidence_interval()))
    assert math.isnan(mean_of_runs([1.0]).low)


def test_the_interval_of_a_difference_covers_the_truth_95_times_in_100():
    rng, covered = np.random.default_rng(0), 0
    for a, b in rng.normal(0, [1, 2], size=(4000, 2)):
        difference = Estimate(a, a - 1.96, a + 1.96).minus(Estimate(b, b - 3.92, b + 3.92))
        covered += difference.low < 0 < difference.high
    assert covered / 4000 == pytest.approx(0.95, abs=0.01)


def test_the_smallest_of_several_takes_the_lowest_of_each_end():
    assert smallest([Estimate(5, 1, 6), Estimate(3, 2, 8)]) == (3, 1, 6)
    assert math.isnan(smallest([Estimate(5, 1, 6), Estimate(3, math.nan, math.nan)]).low)
