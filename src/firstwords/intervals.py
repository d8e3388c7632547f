"""A measurement with its uncertainty: the `value, low, high, n` of a row in a tidy table."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

RESAMPLES = 1000
FEWEST = 10  # Resampling fewer things gives intervals that are far too narrow.
Measurement = dict[str, float]


@functools.lru_cache(2)
def _resamples(n: int) -> np.ndarray:
    """How often each of n rows is drawn, in each resample."""
    draws = np.random.default_rng(0).integers(n, size=(RESAMPLES, n))
    return np.array([np.bincount(each, minlength=n) for each in draws], float)


def bootstrap(counts: np.ndarray, statistic: Callable[[np.ndarray], np.ndarray]) -> Measurement:
    """A statistic of the column sums of `counts`, with a 95% interval from resampling its rows.

    The statistic takes the sums along the last axis.
    """
    n = len(counts)
    with np.errstate(divide="ignore", invalid="ignore"):
        value = statistic(counts.sum(axis=0, dtype=float))
        resampled = statistic(_resamples(n) @ counts.astype(float))
    resampled = resampled[np.isfinite(resampled)]
    low, high = np.percentile(resampled, [2.5, 97.5]) if len(resampled) else (math.nan, math.nan)
    return {"value": float(value), "low": float(low), "high": float(high), "n": n}


def wary(found: Measurement) -> Measurement:
    """A measurement, without its interval if that rests on too little."""
    return found if found["n"] >= FEWEST else found | {"low": math.nan, "high": math.nan}


def reweightings(groups: np.ndarray) -> np.ndarray:
    """Weights for a Bayesian bootstrap: a row of ones, then 100 draws with one weight a group.

    It serves statistics of many small sets, which an ordinary resample could leave empty.
    """
    names, member = np.unique(groups, return_inverse=True)
    draws = np.random.default_rng(0).standard_exponential((101, len(names)), np.float32)
    draws[0] = 1
    return draws[:, member.reshape(groups.shape)]


def reweighted(values: np.ndarray, n: int, *, most: float = math.inf) -> Measurement:
    """A statistic under each of `reweightings`, as the first value ± 1.96 SD of the others.

    Their percentiles would not do: resampling adds noise, which d′ and its like take for signal.
    The interval of a share, which has a `most`, stays between 0 and that.
    """
    value, reach = float(values[0]), 1.96 * float(np.std(values[1:], ddof=1))
    low = max(value - reach, 0) if most < math.inf else value - reach
    return wary({"value": value, "low": low, "high": min(value + reach, most), "n": n})


def mean(values: np.ndarray, groups: np.ndarray | None = None) -> Measurement:
    """The mean of the values that are not NaN. Those of one group are resampled together.

    >>> mean(np.array([1.0, 1.0, np.nan]))
    {'value': 1.0, 'low': 1.0, 'high': 1.0, 'n': 2}
    """
    groups = np.arange(len(values)) if groups is None else groups
    defined = ~np.isnan(values)
    sums = [np.bincount(groups, np.where(defined, values, 0)), np.bincount(groups, defined)]
    estimate = bootstrap(np.stack(sums, axis=1), lambda total: total[..., 0] / total[..., 1])
    return estimate | {"n": int(defined.sum())}


def share(hits: np.ndarray, groups: np.ndarray | None = None) -> Measurement:
    """The share of trials that are hits. Those of one group are resampled together.

    Resampling cannot show what a sample lacks: five hits in five would seem certain. So with few
    hits, misses or groups, the interval is at least as wide as Wilson's for one trial a group.

    >>> round(share(np.ones(5, bool))["low"], 3)
    0.566
    """
    found, count = mean(hits.astype(float), groups), int(hits.sum())
    units = len(hits if groups is None else np.unique(groups))
    if min(count, len(hits) - count, units) >= FEWEST:
        return found

    from scipy.stats import binomtest  # It is slow to import, and seldom needed.

    low, high = binomtest(round(found["value"] * units), units).proportion_ci(method="wilson")
    return found | {"low": min(found["low"], float(low)), "high": max(found["high"], float(high))}


def spread(values: Sequence[float] | np.ndarray) -> Measurement:
    """The mean of a few runs, with the lowest and the highest.

    >>> spread([1, 2, 6])
    {'value': 3.0, 'low': 1.0, 'high': 6.0, 'n': 3}
    """
    runs = np.asarray(values, dtype=float)
    low, high = float(runs.min()), float(runs.max())
    return {
        "value": float(np.clip(runs.mean(), low, high)),
        "low": low,
        "high": high,
        "n": len(runs),
    }


def columns(rows: Sequence[Mapping[str, Any]]) -> dict[str, np.ndarray]:
    """Turn rows into the arrays that the store keeps and `pandas.DataFrame` takes."""
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}
