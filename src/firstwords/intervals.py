"""A measurement with its uncertainty: the `value, low, high, n` of a row in a tidy table."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

RESAMPLES = 1000
Measurement = dict[str, float]


def bootstrap(counts: np.ndarray, statistic: Callable[[np.ndarray], np.ndarray]) -> Measurement:
    """A statistic of the column sums of `counts`, with a 95% interval from resampling its rows.

    The statistic takes the sums along the last axis.
    """
    n = len(counts)
    draws = np.random.default_rng(0).integers(n, size=(RESAMPLES, n))
    offsets = np.arange(RESAMPLES)[:, None] * n
    weights = np.bincount((draws + offsets).ravel(), minlength=draws.size).reshape(draws.shape)
    with np.errstate(divide="ignore", invalid="ignore"):
        value = statistic(counts.sum(axis=0, dtype=float))
        resampled = statistic(weights.astype(float) @ counts.astype(float))
    resampled = resampled[np.isfinite(resampled)]
    low, high = np.percentile(resampled, [2.5, 97.5]) if len(resampled) else (math.nan, math.nan)
    return {"value": float(value), "low": float(low), "high": float(high), "n": n}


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
