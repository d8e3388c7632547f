"""Four measures of how well activations, (tokens, nodes), tell the types of a unit apart."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from firstwords import intervals

DRAWS = 5
NEIGHBOURS = 15


def d_prime(by_type: np.ndarray) -> float:
    """Node separability (equations 4 and 5) of activations shaped (types, tokens, nodes).

    For a pair of types it is the root mean square of the nodes' d′. A node that is constant
    within both types counts as 0.

    >>> d_prime(np.array([[[0.0], [1.0], [2.0]], [[3.0], [4.0], [5.0]]]))
    3.0
    """
    means, variances = by_type.mean(axis=1, dtype=float), by_type.var(axis=1, ddof=1, dtype=float)
    i, j = np.triu_indices(len(by_type), k=1)
    pooled = (variances[i] + variances[j]) / 2
    squares = (means[i] - means[j]) ** 2 / np.where(pooled > 1e-12, pooled, np.inf)
    return float(np.sqrt(squares.mean(axis=1)).mean())


def purity(clusters: np.ndarray, types: np.ndarray) -> float:
    """Mean share of a cluster's tokens that are of its type. The purest cluster chooses first.

    >>> purity(np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 0, 1, 1, 1]))
    0.875
    """
    k = types.max() + 1
    counts = np.bincount(clusters * k + types, minlength=k * k).reshape(k, k)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    total = 0.0
    for _ in range(k):
        cluster, kind = np.unravel_index(shares.argmax(), shares.shape)
        total += shares[cluster, kind]
        shares[cluster, :] = shares[:, kind] = -1
    return float(total / k)


def cluster_purity(by_type: np.ndarray, seed: int) -> float:
    """The purity of one run of k-means from a random start, with as many clusters as types."""
    k, tokens, nodes = by_type.shape
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # a dead layer
        kmeans = KMeans(k, init="random", n_init=1, random_state=seed)
        clusters = kmeans.fit_predict(by_type.reshape(-1, nodes))
    return purity(clusters, np.repeat(np.arange(k), tokens))


def svm(train: np.ndarray, types: np.ndarray, test: np.ndarray) -> np.ndarray:
    """The test tokens' types according to linear one-against-one SVMs on standardised nodes."""
    scaler = StandardScaler().fit(train)
    train, test = scaler.transform(train), scaler.transform(test)
    kernel = train @ train.T / train.shape[1]  # So scaled, C means the same in every layer.
    return (
        SVC(C=10, kernel="precomputed").fit(kernel, types).predict(test @ train.T / test.shape[1])
    )


def knn(train: np.ndarray, types: np.ndarray, test: np.ndarray) -> np.ndarray:
    """The test tokens' types according to their nearest neighbours by cosine."""
    voters = KNeighborsClassifier(min(NEIGHBOURS, len(train)), metric="cosine")
    return voters.fit(train, types).predict(test)


def average_recall(
    predicted: np.ndarray, types: np.ndarray, utterances: np.ndarray
) -> intervals.Measurement:
    """Unweighted average recall over the types present, with an interval over utterances."""
    _, rows = np.unique(utterances, return_inverse=True)
    k = types.max() + 1
    counts = np.zeros((rows.max() + 1, 2 * k))
    np.add.at(counts, (rows, types), predicted == types)
    np.add.at(counts, (rows, k + types), 1)
    return intervals.bootstrap(counts, lambda n: np.nanmean(n[..., :k] / n[..., k:], axis=-1))


def battery(
    values: np.ndarray,
    types: np.ndarray,
    utterances: np.ndarray,
    held_out: np.ndarray,
    tokens_each: int,
    seed: int,
) -> dict[str, intervals.Measurement]:
    """All four measures. `types` count from 0; d′ and k-means take `tokens_each` of every one."""
    rng = np.random.default_rng(seed)
    members = [np.flatnonzero(types == kind) for kind in range(types.max() + 1)]
    draws = [
        values[np.stack([rng.choice(rows, tokens_each, replace=False) for rows in members])]
        for _ in range(DRAWS)
    ]
    split = values[~held_out], types[~held_out], values[held_out]
    return {
        "d_prime": intervals.spread([d_prime(draw) for draw in draws]),
        "purity": intervals.spread([cluster_purity(d, seed + i) for i, d in enumerate(draws)]),
        "svm": average_recall(svm(*split), types[held_out], utterances[held_out]),
        "knn": average_recall(knn(*split), types[held_out], utterances[held_out]),
    }
