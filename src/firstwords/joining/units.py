"""Discrete units from a layer's frames, found without any label."""

import warnings

import numba
import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from firstwords.analysis.timeline import firsts, owners, places
from firstwords.joining.layers import Heard
from firstwords.joining.strings import Strings, spelt

_SAMPLE = 100  # frames for each cluster, on which k-means is fitted
_BLOCK = 200  # utterances whose distances are held at once


def clusters(vectors: np.ndarray, count: int, seed: int) -> KMeans:
    """k-means, fitted on a sample. With few distinct vectors, some clusters stay empty."""
    sample = np.random.default_rng(seed).permutation(len(vectors))[: _SAMPLE * count]
    means = KMeans(min(count, len(sample)), init="random", n_init=1, max_iter=20, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return means.fit(vectors[sample].astype(np.float32))


@numba.njit(cache=True, nogil=True)
def steady(costs: np.ndarray, lengths: np.ndarray, penalty: float) -> np.ndarray:
    """The labels with the least sum of `costs`, (frames, clusters), plus a penalty for each change.

    >>> steady(np.array([[0.0, 3], [1, 0], [0, 3], [9, 0]]), np.array([4]), 1.0)
    array([0, 0, 0, 1])
    """
    labels, since, end = np.zeros(len(costs), np.int64), np.zeros(len(costs), np.int64), 0
    for length in lengths:
        start, end = end, end + length
        total, began, best = np.zeros(costs.shape[1]), np.full(costs.shape[1], start), 0.0
        for t in range(start, end):
            for k in range(costs.shape[1]):
                began[k] = t if best + penalty < total[k] else began[k]
                total[k] = min(total[k], best + penalty) + costs[t, k]
            labels[t] = total.argmin()
            best, since[t] = total[labels[t]], began[labels[t]]
        while end > start:
            labels[since[end - 1] : end] = labels[end - 1]
            end = since[end - 1]
        end = start + length
    return labels


def quantise(layer: Heard, kinds: int, patience: float, seed: int) -> Strings:
    """Give each frame one of so many `kinds`, and make each run of one kind a unit.

    A change of kind costs as much as `patience` seconds of the usual distance from a frame to its
    centre. Units meet midway between two frames.
    """
    means, seconds = clusters(layer.vectors, kinds, seed), layer.seconds
    centres, step = means.cluster_centers_, float(np.diff(seconds).max(initial=1e-3))
    penalty = patience / step * means.inertia_ / len(means.labels_)
    blocks = np.split(layer.vectors, firsts(layer.lengths)[_BLOCK::_BLOCK])
    labels = np.concatenate(
        [
            steady(
                (centres**2).sum(axis=1) - block.astype(np.float32) @ (2 * centres.T),
                layer.lengths[n * _BLOCK : (n + 1) * _BLOCK],
                penalty,
            )
            for n, block in enumerate(blocks)
        ]
    )
    opens = (np.diff(labels, prepend=-1) != 0) | (places(layer.lengths) == 0)
    start, end = seconds[opens] - step / 2, seconds[np.roll(opens, -1)] + step / 2
    return spelt(labels[opens], owners(layer.lengths)[opens], start, end)
