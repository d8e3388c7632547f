"""Whether a whole layer's patterns group by type, with no classifier fitted to the labels.

Activations are shaped (types, tokens, nodes). Each measure takes `weights`, (resamples, types,
tokens), and gives a value for each resample.
"""

import warnings

import numba
import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize, scale

RUNS = 5  # of k-means


def assign(clusters: np.ndarray, types: np.ndarray) -> np.ndarray:
    """The type that each cluster stands for. The purest chooses first, and no two share one.

    >>> assign(np.array([0, 0, 1, 1, 1]), np.array([0, 0, 0, 0, 1]))
    array([0, 1])
    """
    k = types.max() + 1
    counts = np.bincount(clusters * k + types, minlength=k * k).reshape(k, k)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    chosen = np.zeros(k, int)
    for _ in range(k):
        cluster, kind = np.unravel_index(shares.argmax(), shares.shape)
        chosen[cluster] = kind
        shares[cluster, :] = shares[:, kind] = -1
    return chosen


def purity(clusters: np.ndarray, types: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean share of a cluster's tokens that are of its type. An empty cluster counts as 0.

    Here the tokens are in one row, and `weights` is (resamples, tokens).
    """
    chosen = assign(clusters, types)
    members = (clusters[:, None] == np.arange(len(chosen))).astype(np.float32)
    right = (weights * (chosen[clusters] == types)) @ members
    return (right / (weights @ members).clip(1e-12)).mean(axis=1, dtype=float)


def cluster_purity(by_type: np.ndarray, weights: np.ndarray, seed: int) -> np.ndarray:
    """The purity of each of five runs of k-means from a random start: (runs, resamples)."""
    k, tokens, nodes = by_type.shape
    types, found = np.repeat(np.arange(k), tokens), []
    for run in range(RUNS):
        kmeans = KMeans(k, init="random", n_init=1, random_state=seed + run)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # a dead layer
            clusters = kmeans.fit_predict(by_type.reshape(-1, nodes))
        found.append(purity(clusters, types, weights.reshape(len(weights), -1)))
    return np.array(found)


def _directions(by_type: np.ndarray) -> np.ndarray:
    """Unit vectors. A token with no activity stays zero, and has a cosine of 0 with all."""
    return normalize(by_type.reshape(-1, by_type.shape[2])).reshape(by_type.shape)


def cosine_distances(by_type: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean cosine distance between two tokens of one type, and of two types."""
    units, k = _directions(by_type).astype(float), len(by_type)
    shares = (weights / weights.sum(axis=2, keepdims=True, dtype=float)).swapaxes(0, 1)
    centres = shares @ units  # (types, resamples, nodes)
    own, whole = np.vecdot(centres, centres), centres.sum(axis=0)
    itself = np.vecdot(shares**2, np.vecdot(units, units)[:, None])
    within = ((own - itself) / (1 - np.vecdot(shares, shares))).mean(axis=0)
    across = (np.vecdot(whole, whole) - own.sum(axis=0)) / (k * (k - 1))
    return 1 - within, 1 - across


def abx(by_type: np.ndarray, sentences: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """How often X is nearer by cosine to A, of its own type, than to B, of another.

    Every triplet counts in which neither A nor B is from X's sentence. A tie counts half.
    """
    units, sentences = _directions(by_type).reshape(-1, by_type.shape[2]), sentences.ravel()
    wins, trials = np.zeros(len(units)), np.zeros(len(units))
    for first in range(0, len(units), 500):
        cosines = units[first : first + 500] @ units.T
        _triplets(cosines, first, sentences, by_type.shape[1], wins, trials)
    flat = weights.reshape(len(weights), -1)
    with np.errstate(invalid="ignore"):
        whole, reweighted = wins.sum() / trials.sum(), flat @ wins / (flat @ trials)
    return whole + 3 * (reweighted - whole)  # A triplet's weight is the product of three tokens'.


@numba.njit(cache=True, nogil=True, fastmath={"reassoc"})
def _triplets(
    cosines: np.ndarray,
    first: int,
    sentences: np.ndarray,
    tokens: int,
    wins: np.ndarray,
    trials: np.ndarray,
) -> None:
    """For some X, add each triplet to the tallies of its three tokens."""
    for row in range(len(cosines)):
        x, to_x = first + row, cosines[row]
        own = x - x % tokens
        usable = (sentences != sentences[x]).astype(np.float32)
        chosen = own + np.flatnonzero(usable[own : own + tokens])
        usable[own : own + tokens] = 0
        rivals, beaten = usable.sum(), np.zeros(len(to_x), np.float32)
        for a in chosen:
            near, won = to_x[a], np.float32(0)
            for b in range(len(to_x)):
                halves = usable[b] * (np.float32(to_x[b] < near) + np.float32(to_x[b] <= near))
                beaten[b] += halves
                won += halves
            wins[a] += won / 2
            wins[x] += won / 2
            trials[a] += rivals
            trials[x] += rivals
        for b in range(len(to_x)):
            wins[b] += beaten[b] / 2
            trials[b] += usable[b] * len(chosen)


def type_map(by_type: np.ndarray) -> np.ndarray:
    """The types' means on their two main axes, (types, 2), with every node standardised."""
    means = scale(by_type.reshape(-1, by_type.shape[2]).astype(float)).reshape(by_type.shape)
    left, sizes, _ = np.linalg.svd(means.mean(axis=1), full_matrices=False)
    places = np.pad(left * sizes / np.sqrt(by_type.shape[2]), ((0, 0), (0, 1)))[:, :2]
    return places * np.where(places[0] < 0, -1, 1)  # The first type fixes the axes' signs.
