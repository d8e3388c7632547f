"""Scoring boundaries found in time against the true ones."""

from collections.abc import Callable, Sequence

import numba
import numpy as np
import pandas as pd

TOLERANCE = {"phone": 0.02, "syllable": 0.05, "word": 0.05}  # seconds
_APART = 1e4  # seconds between the starts of utterances, when all are laid on one line


def true_boundaries(alignments: pd.DataFrame, utterances: int) -> list[dict[str, np.ndarray]]:
    """For each of the first utterances and each unit, the times at which a token starts or ends."""
    times, rows = alignments[["start", "end"]].to_numpy(), alignments.groupby(["utterance", "unit"])
    return [
        {unit: np.unique(times[rows.indices[index, unit]]) for unit in TOLERANCE}
        for index in range(utterances)
    ]


@numba.njit
def hits(found: np.ndarray, true: np.ndarray, tolerance: float) -> np.ndarray:
    """Which of the sorted `found` times hit one of the sorted `true` times, one to one.

    Each takes the earliest true time still free within its reach, which gives the most hits.

    >>> hits(np.array([0.118, 0.140]), np.array([0.100, 0.125]), 0.02)
    array([ True,  True])
    """
    hit, free, reach = np.zeros(len(found), np.bool_), 0, tolerance + 1e-6
    for index, time in enumerate(found):
        while free < len(true) and true[free] < time - reach:
            free += 1
        if free < len(true) and true[free] <= time + reach:
            hit[index] = True
            free += 1
    return hit


def tally(
    found: Sequence[np.ndarray],
    strengths: Sequence[np.ndarray],
    true: Sequence[np.ndarray],
    tolerance: float,
    thresholds: np.ndarray,
) -> np.ndarray:
    """Count hits, found and true boundaries: (thresholds, utterances, 3).

    The first and last true boundary are the edges of the speech. They would be free hits, so
    nothing outside them or within the tolerance of them counts, found or true.
    """
    edges = np.array([(times[0] + tolerance, times[-1] - tolerance) for times in true])

    def lay_out(times: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        owner, flat = np.repeat(np.arange(len(times)), list(map(len, times))), np.concatenate(times)
        return flat + owner * _APART, owner, (edges[owner, 0] < flat) & (flat < edges[owner, 1])

    true_times, true_owner, scored = lay_out(true)
    times, owner, inside = lay_out(found)
    strength, counts = np.concatenate(strengths), []
    for threshold in thresholds:
        kept = inside & (strength >= threshold)
        hit = hits(times[kept], true_times[scored], tolerance)
        owners = owner[kept][hit], owner[kept], true_owner[scored]
        counts.append(np.stack([np.bincount(each, minlength=len(true)) for each in owners], axis=1))
    return np.stack(counts)


def r_value(counts: np.ndarray) -> np.ndarray:
    """The R-value (Räsänen, Laine & Altosaar 2009) of hits, found and true: 1 only if perfect.

    >>> float(r_value(np.array([5, 5, 5])))
    1.0
    """
    recall, excess = counts[..., 0] / counts[..., 2], counts[..., 1] / counts[..., 2] - 1
    return 1 - (np.hypot(1 - recall, excess) + abs(recall - 1 - excess) / np.sqrt(2)) / 2


SCORES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "precision": lambda counts: counts[..., 0] / counts[..., 1],
    "recall": lambda counts: counts[..., 0] / counts[..., 2],
    "f": lambda counts: 2 * counts[..., 0] / (counts[..., 1] + counts[..., 2]),
    "r_value": r_value,
}
