"""Segmenters with no notion of a word: a coin, and the transitional probabilities of units."""

import numpy as np

from firstwords.corpora.phonemes import Corpus, Segmentation
from firstwords.errors import require
from firstwords.segmentation.rivals import Transitions


def tossed(corpus: Corpus, rate: float, seed: int) -> Segmentation:
    """A boundary at each site with this probability."""
    require(seed >= 0, f"seed must be 0 or more, not {seed}")
    coins = np.random.default_rng([seed, 1]).random(len(corpus.units)) < rate
    return Segmentation(corpus, coins | corpus.final)


def transitional_probabilities(pairs: np.ndarray, asked: np.ndarray, direction: str) -> np.ndarray:
    """For each row of `asked`, P(second | first), or backward, P(first | second).

    `pairs` has a row `first, second, count` for each pair that has been heard. Others get 0.

    >>> transitional_probabilities(np.array([[1, 2, 3], [1, 3, 1]]), np.array([[1, 3]]), "forward")
    array([0.25])
    """
    given, size = int(direction == "backward"), max(pairs[:, :2].max(), asked.max()) + 1
    shares = pairs[:, 2] / np.bincount(pairs[:, given], pairs[:, 2])[pairs[:, given]]
    heard, wanted = pairs[:, 0] * size + pairs[:, 1], asked[:, 0] * size + asked[:, 1]
    order = np.argsort(heard)
    nearest = order[np.searchsorted(heard, wanted, sorter=order).clip(max=len(heard) - 1)]
    return np.where(heard[nearest] == wanted, shares[nearest], 0)


def by_transitions(
    corpus: Corpus, codes: np.ndarray, pairs: np.ndarray, model: Transitions
) -> Segmentation:
    """Cut at the improbable transitions. `codes` number the corpus's units as `pairs` does.

    Code 0 is the edge of an utterance, and the steps to and from it are transitions too.
    """
    stream = np.insert(codes, np.append(0, corpus.ends), 0)
    steps = transitional_probabilities(pairs, np.c_[stream[:-1], stream[1:]], model.direction)
    if model.threshold == "relative":
        low = (steps < np.roll(steps, 1)) & (steps < np.roll(steps, -1))
    else:
        low = steps < transitional_probabilities(pairs, pairs[:, :2], model.direction).mean()
    return Segmentation(corpus, low[stream[:-1] > 0] | corpus.final)
