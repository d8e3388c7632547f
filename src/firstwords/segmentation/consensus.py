"""Minimum Bayes risk: the segmentation whose expected token F against the samples is highest."""

import numpy as np

from firstwords.corpora.phonemes import Corpus, Segmentation
from firstwords.segmentation.compiled import kernel


def consensus(corpus: Corpus, packed: np.ndarray) -> Segmentation:
    """Decode samples, each a row of boundaries packed eight to a byte, from any number of chains.

    Expected F is taken as twice the expected right tokens over our tokens plus the expected true
    ones. A word then pays its way if its probability is above half that F, so F is raised to a
    fixed point by best paths (Dinkelbach's method). Only words that some sample has are used.

    >>> from firstwords.corpora.phonemes import from_words
    >>> samples = [from_words([line.split()]) for line in ("a b cd", "ab c d", "ab cd")]
    >>> consensus(samples[0].corpus, np.packbits([s.boundaries for s in samples], axis=1)).lines()
    ['ab cd']
    """
    size = len(corpus.units) + 1
    spans: np.ndarray = np.zeros(0, np.int64)
    votes: np.ndarray = np.zeros(0)
    for rows in np.array_split(packed, -(-len(packed) // 32)):
        cuts = [np.flatnonzero(np.unpackbits(row)) + 1 for row in rows]
        spans = np.concatenate([spans, *(ends * size + np.append(0, ends[:-1]) for ends in cuts)])
        spans, which = np.unique(spans, return_inverse=True)
        votes = np.bincount(which, np.append(votes, np.ones(len(which) - len(votes))))
    (ends, starts), shares = np.divmod(spans, size), votes / len(packed)
    best, last, chosen = np.zeros(size), np.zeros(size, np.int64), np.zeros(len(spans), bool)
    score, before = 0.0, -1.0
    while score > before + 1e-12:
        _best_path(starts, ends, shares - score / 2, best, last, chosen)
        score, before = 2 * shares[chosen].sum() / (chosen.sum() + shares.sum()), score
    return Segmentation(corpus, np.isin(np.arange(1, size), ends[chosen]))


@kernel
def _best_path(
    starts: np.ndarray,
    ends: np.ndarray,
    gains: np.ndarray,
    best: np.ndarray,
    last: np.ndarray,
    chosen: np.ndarray,
) -> None:
    best[1:] = -np.inf
    for index, end in enumerate(ends):
        if best[starts[index]] + gains[index] > best[end]:
            best[end], last[end] = best[starts[index]] + gains[index], index
    chosen[:], position = False, len(best) - 1
    while position:
        chosen[last[position]], position = True, starts[last[position]]
