"""Scoring boundaries found in time against the true ones, and what a blind detector scores."""

from collections.abc import Callable
from dataclasses import dataclass

import numba
import numpy as np

from firstwords.analysis.timeline import Times, firsts, owners, places

TOLERANCE = {"phone": 0.02, "syllable": 0.05, "word": 0.05}  # seconds
SLACK = 1e-5  # so that a distance of just the tolerance is within it, however it was rounded


@numba.njit(cache=True, nogil=True)
def hits(found: np.ndarray, true: np.ndarray, tolerance: float) -> np.ndarray:
    """Which of the sorted `found` times hit one of the sorted `true` times, one to one.

    Each takes the earliest true time still free within its reach, which gives the most hits.

    >>> hits(np.array([0.118, 0.140]), np.array([0.100, 0.125]), 0.02)
    array([ True,  True])
    """
    hit, free, reach = np.zeros(len(found), np.bool_), 0, tolerance + SLACK
    for index, time in enumerate(found):
        while free < len(true) and true[free] < time - reach:
            free += 1
        if free < len(true) and true[free] <= time + reach:
            hit[index] = True
            free += 1
    return hit


@dataclass(frozen=True, eq=False)
class Reference:
    """The true boundaries that are scored, and the stretch of each utterance that holds them."""

    true: Times
    stretch: np.ndarray  # (utterances, 2), without its ends
    tolerance: float
    free: np.ndarray | int = 0  # hits that each utterance is given for nothing

    def inside(self, times: Times) -> np.ndarray:
        """Which times are scored."""
        after, before = self.stretch[times.owner].T
        return (after < times.seconds) & (times.seconds < before)

    def count(self, found: Times) -> np.ndarray:
        """Hits, found and true boundaries: (utterances, 3)."""
        return self.sweep(found, np.zeros(len(found.owner)), np.zeros(1))[0]

    def sweep(self, found: Times, strengths: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
        """`count` at each of some rising thresholds: (thresholds, utterances, 3)."""
        kept, counts = self.inside(found), np.zeros((len(thresholds), len(self.stretch), 3), int)
        counts[..., 2] = np.bincount(self.true.owner, minlength=len(self.stretch))
        peaks = found.on_a_line[kept], found.owner[kept].astype(int), strengths[kept].astype(float)
        _tally(*peaks, thresholds.astype(float), self.true.on_a_line, self.tolerance, counts)
        return counts + np.reshape(self.free, (-1, 1))


@numba.njit(cache=True, nogil=True)
def _tally(
    found: np.ndarray,
    owner: np.ndarray,
    strengths: np.ndarray,
    thresholds: np.ndarray,
    true: np.ndarray,
    tolerance: float,
    counts: np.ndarray,
) -> None:
    """Add up hits and guesses. The arrays of peaks are thinned in place as the threshold rises."""
    left = len(found)
    for level, threshold in enumerate(thresholds):
        before, left = left, 0
        for n in range(before):
            found[left], owner[left], strengths[left] = found[n], owner[n], strengths[n]
            left += strengths[n] >= threshold
        for n, hit in enumerate(hits(found[:left], true, tolerance)):
            counts[level, owner[n], 0] += hit
            counts[level, owner[n], 1] += 1


def reference(true: Times, utterances: int, tolerance: float, *, edges: bool = False) -> Reference:
    """Prepare to score against some boundaries, of which an utterance's outermost are its edges.

    Edges would be free hits, so nothing beyond them or within the tolerance of them counts, found
    or true. With `edges` they are given as hits, and all between them counts.
    """
    counts = np.bincount(true.owner, minlength=utterances)
    stretch, margin = np.zeros((utterances, 2)), SLACK + tolerance * (not edges)
    first, spoken = firsts(counts)[counts > 0], counts > 0
    stretch[spoken] = true.seconds[np.c_[first, first + counts[spoken] - 1]] + [margin, -margin]
    scored = true.where(Reference(true, stretch, tolerance).inside(true))
    return Reference(scored, stretch, tolerance, 2 * spoken * edges)


def ceiling(grid: Times, truth: Reference) -> Times:
    """The best that can be done with the moments of a grid: all the hits, and nothing else."""
    grid = grid.where(truth.inside(grid))
    return grid.where(hits(grid.on_a_line, truth.true.on_a_line, truth.tolerance))


def at_random(grid: Times, counts: np.ndarray, rng: np.random.Generator) -> Times:
    """So many different moments of each utterance's grid."""
    order = np.argsort(grid.owner + rng.random(len(grid.owner)))
    early = places(np.bincount(grid.owner)) < counts[grid.owner]
    return grid.where(np.sort(order[early]))


def periodic(grid: Times, counts: np.ndarray) -> Times:
    """So many moments of each utterance's grid, evenly spaced."""
    sizes, owner = np.bincount(grid.owner, minlength=len(counts)), owners(counts)
    steps = (places(counts) + 1) * (sizes[owner] + 1) // (counts[owner] + 1) - 1
    return grid.where(firsts(sizes)[owner] + steps)


def anywhere(truth: Reference, rng: np.random.Generator) -> Times:
    """As many moments as there are true boundaries, at random and on no grid."""
    owner = truth.true.owner
    after, before = truth.stretch[owner].T
    guesses = Times(rng.uniform(after, before), owner)
    return guesses.where(np.argsort(guesses.on_a_line))


def r_value(counts: np.ndarray) -> np.ndarray:
    """The R-value (Räsänen, Laine & Altosaar 2009) of hits, found and true: 1 only if perfect.

    >>> float(r_value(np.array([5, 5, 5])))
    1.0
    """
    recall, excess = counts[..., 0] / counts[..., 2], counts[..., 1] / counts[..., 2] - 1
    return 1 - (np.hypot(1 - recall, excess) + abs(recall - 1 - excess) / np.sqrt(2)) / 2


def authors_f(counts: np.ndarray) -> np.ndarray:
    """F when precision divides by the true boundaries plus the insertions.

    >>> float(authors_f(np.array([3, 5, 5])))
    0.5
    """
    return 2 * counts[..., 0] / (2 * counts[..., 2] + counts[..., 1] - counts[..., 0])


SCORES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "precision": lambda counts: counts[..., 0] / counts[..., 1],
    "recall": lambda counts: counts[..., 0] / counts[..., 2],
    "f": lambda counts: 2 * counts[..., 0] / (counts[..., 1] + counts[..., 2]),
    "r_value": r_value,
}
