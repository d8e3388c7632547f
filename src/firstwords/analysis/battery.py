"""Every measure of selectivity, for one layer and one unit."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from firstwords import intervals
from firstwords.analysis import patterns, probes
from firstwords.analysis.nodes import d_prime_and_psi
from firstwords.errors import require
from firstwords.intervals import Measurement, reweighted

ABX_TOKENS = 20  # of each type, at most


@dataclass(frozen=True)
class Probes:
    """The settings of the measures. Those without a classifier take `tokens_each` of each type."""

    tokens_each: int = 50
    penalty: float = 10.0
    neighbours: int = 15
    seed: int = 0

    def __post_init__(self) -> None:
        require(0 < self.penalty <= 1000, f"penalty must lie in (0, 1000], not {self.penalty}")
        require(self.neighbours >= 1, f"neighbours must be 1 or more, not {self.neighbours}")


class Labelled(NamedTuple):
    """The tokens of one unit. A type's first tokens are the ones that d′ and the like take."""

    types: np.ndarray  # counted from 0
    sentences: np.ndarray
    held_out: np.ndarray
    frequency: np.ndarray  # of each type, in the whole corpus


def shuffled(tokens: Labelled, seed: int) -> Labelled:
    """The tokens with their types shuffled, among the held-out ones and among the others."""
    rng, types = np.random.default_rng(seed), tokens.types.copy()
    for side in (tokens.held_out, ~tokens.held_out):
        types[side] = rng.permutation(types[side])
    return tokens._replace(types=types)


def balanced(tokens: Labelled, each: int) -> np.ndarray:
    """The first tokens of each type: (types, each)."""
    return np.stack(
        [np.flatnonzero(tokens.types == k)[:each] for k in range(len(tokens.frequency))]
    )


def _unsupervised(by_type: np.ndarray, sentences: np.ndarray, seed: int) -> dict[str, Measurement]:
    weights, n = intervals.reweightings(sentences), len(np.unique(sentences))
    d_prime, psi, within, across = np.hstack(  # a few resamples at a time, to spare memory
        [
            [*d_prime_and_psi(by_type, some), *patterns.cosine_distances(by_type, some)]
            for some in np.array_split(weights, 3)
        ]
    )
    few = np.s_[:, :ABX_TOKENS]
    abx = patterns.abx(by_type[few], sentences[few], weights[..., :ABX_TOKENS])
    runs = patterns.cluster_purity(by_type, weights, seed)
    # Each resample also draws the runs again, so that the interval allows for k-means's start.
    again = np.random.default_rng(0).integers(len(runs), size=runs.shape)
    again[:, 0] = np.arange(len(runs))
    purity = runs.mean(axis=0) + runs[again, 0].mean(axis=0) - runs[:, 0].mean()
    return {
        "d_prime": reweighted(d_prime, n),
        "psi": reweighted(psi, n, most=1),
        "purity": reweighted(purity, n, most=1),
        "purity_runs": intervals.spread(runs[:, 0]),
        "abx": reweighted(abx, n, most=1),
        "cosine_within": reweighted(within, n),
        "cosine_across": reweighted(across, n),
        "cosine_gap": reweighted(across - within, n),
        "cosine_ratio": reweighted(across.clip(1e-6) / within.clip(1e-6), n),
    }


def footprint(tokens: int, nodes: int) -> int:
    """About how many bytes a `battery` needs."""
    return 2**26 + 8 * min(tokens, probes.BLOCK) ** 2 + 24 * tokens * nodes


def battery(values: np.ndarray, tokens: Labelled, settings: Probes) -> dict[str, Any]:
    """For activations, (tokens, nodes): `scores`, the SVM's `confusions` and the types' `map`."""
    rows, held = balanced(tokens, settings.tokens_each), tokens.held_out
    scores = _unsupervised(values[rows], tokens.sentences[rows], settings.seed)
    train, test, k = values[~held], values[held], len(tokens.frequency)
    labels = np.column_stack([tokens.types, shuffled(tokens, settings.seed).types])
    guesses: dict[str, Any] = {
        "svm": [probes.svm(train, each, test, settings.penalty) for each in labels[~held].T],
        "knn": probes.knn(train, labels[~held], test, settings.neighbours).T,
        "node": [probes.best_node(train, each, test) for each in labels[~held].T],
    }
    (true, false), sentences = labels[held].T, tokens.sentences[held]
    for name, (guess, blind) in guesses.items():
        scores[name] = probes.average_recall(guess, true, sentences, np.ones(k))
        scores[f"{name}_war"] = probes.average_recall(guess, true, sentences, tokens.frequency)
        scores[f"{name}_control"] = probes.average_recall(blind, false, sentences, np.ones(k))
    confusions = np.bincount(true * k + guesses["svm"][0], minlength=k * k).reshape(k, k)
    return {"scores": scores, "confusions": confusions, "map": patterns.type_map(values[rows])}
