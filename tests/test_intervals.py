import numpy as np
import pytest

from firstwords import intervals


def test_an_interval_has_the_width_that_theory_gives():
    found = intervals.mean(np.random.default_rng(0).normal(size=2500))
    assert found["high"] - found["low"] == pytest.approx(2 * 1.96 / 50, rel=0.1)


def test_copies_within_a_group_do_not_narrow_it():
    values = np.random.default_rng(0).normal(size=100)
    copied = intervals.mean(np.repeat(values, 5), np.repeat(np.arange(100), 5))
    assert copied == pytest.approx(intervals.mean(values) | {"n": 500})
