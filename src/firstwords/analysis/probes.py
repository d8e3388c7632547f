"""Classifiers that read a token's type from its activations, (tokens, nodes), and their scores."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from sklearn import config_context
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from firstwords import intervals

BLOCK = 6000  # training tokens in one kernel, which then takes 290 MB


def _standardised(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scaler = StandardScaler().fit(train)
    return scaler.transform(train), scaler.transform(test)


def svm(train: np.ndarray, types: np.ndarray, test: np.ndarray, penalty: float) -> np.ndarray:
    """The test tokens' types by the votes of a linear SVM for each pair of types.

    The nodes are standardised and divided by the root of their number, so that the `penalty`, C,
    means the same in every layer.
    """
    train, test = (each / math.sqrt(train.shape[1]) for each in _standardised(train, test))
    present, types = np.unique(types, return_inverse=True)
    votes, done = np.zeros((len(test), len(present))), np.eye(len(present), dtype=bool)
    for block in _blocks(len(present), len(train)):
        rows = np.concatenate([np.flatnonzero(types == kind) for kind in block])
        weights, intercepts = _planes(train[rows], types[rows], penalty)
        for place, kind in enumerate(block[:-1]):
            new = ~done[kind, block[place + 1 :]]
            rivals = block[place + 1 :][new]
            won = test @ weights[place][new].T + intercepts[place][new] > 0
            votes[:, kind] += won.sum(axis=1)
            votes[:, rivals] += ~won
            done[kind, rivals] = True
    return present[votes.argmax(axis=1)]


def _blocks(types: int, tokens: int) -> Iterator[np.ndarray]:
    """Sets of types of about `BLOCK` tokens at most, such that every pair of types meets in one."""
    count = min(types, max(2, math.ceil(2 * tokens / BLOCK)))
    groups = np.arange(types) % count  # Types come by frequency, so they are dealt in turn.
    return (np.flatnonzero(np.isin(groups, two)) for two in itertools.combinations(range(count), 2))


def _planes(
    train: np.ndarray, types: np.ndarray, penalty: float
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """For each type, the weights and intercepts that are positive for it against each later one."""
    kernel = np.empty((len(train), len(train)))
    for first in range(0, len(train), 256):  # in strips, so that only half is multiplied
        strip = train[first : first + 256] @ train[first:].T
        kernel[first : first + 256, first:], kernel[first:, first : first + 256] = strip, strip.T
    with config_context(assume_finite=True):
        fitted = SVC(C=penalty, kernel="precomputed").fit(kernel, types)
    k = len(fitted.classes_)
    sign = -1 if k == 2 else 1  # For two classes, scikit-learn turns libsvm's signs round.
    duals, edges = (
        np.float32(sign) * fitted.dual_coef_.astype(np.float32),
        fitted.n_support_.cumsum(),
    )
    # Row r of a class's coefficients is for its r-th opponent, as scikit-learn's guide lays out.
    own = zip(
        np.split(duals, edges[:-1], axis=1), np.split(fitted.support_, edges[:-1]), strict=True
    )
    halves = np.array([coefficients @ train[support] for coefficients, support in own])
    intercepts = np.split(
        sign * fitted.intercept_.astype(np.float32), np.arange(k - 1, 1, -1).cumsum()
    )
    return [halves[i, i:] + halves[i + 1 :, i] for i in range(k - 1)], intercepts


def knn(train: np.ndarray, types: np.ndarray, test: np.ndarray, neighbours: int) -> np.ndarray:
    """The commonest type among each test token's nearest by cosine, for each column of `types`."""
    voters = KNeighborsClassifier(min(neighbours, len(train)), metric="cosine")
    with config_context(working_memory=32):
        return voters.fit(train, types).predict(test)


def best_node(train: np.ndarray, types: np.ndarray, test: np.ndarray) -> np.ndarray:
    """The test tokens' types if each type has one node to speak for it.

    That is the node whose mean z-score m for the type is furthest from 0. The type wins whose node
    is likeliest under N(m, 1) as against N(0, 1).
    """
    (train, test), present = _standardised(train, test), np.unique(types)
    means = np.array([train[types == kind].mean(axis=0) for kind in present])
    node = abs(means).argmax(axis=1)
    m = means[np.arange(len(present)), node]
    return present[(m * (test[:, node] - m / 2)).argmax(axis=1)]


def average_recall(
    predicted: np.ndarray, types: np.ndarray, sentences: np.ndarray, importance: np.ndarray
) -> intervals.Measurement:
    """The recall of the types present, averaged by their `importance`. Sentences are resampled."""
    _, rows = np.unique(sentences, return_inverse=True)
    k = len(importance)
    counts = np.zeros((rows.max() + 1, 2 * k))
    np.add.at(counts, (rows, types), predicted == types)
    np.add.at(counts, (rows, k + types), 1)

    def average(sums: np.ndarray) -> np.ndarray:
        right, asked = sums[..., :k], sums[..., k:]
        return (right / asked.clip(1)) @ importance / ((asked > 0) @ importance)

    return intervals.wary(intervals.bootstrap(counts, average))
