"""From a curve to its peaks. A curve is one number a frame, for utterances that lie end to end."""

from typing import NamedTuple

import numpy as np
from scipy.signal import find_peaks, peak_prominences
from scipy.stats import norm

from firstwords.analysis.timeline import Times, firsts, owners, places


class Trace(NamedTuple):
    """A z-scored curve, with the moment of each value."""

    times: Times
    values: np.ndarray


def rise(curve: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Filter by the first difference of a Gaussian of half a frame. Each utterance loses a value.

    >>> rise(np.array([0.0, 0.0, 1.0, 1.0]), np.array([4])).round(2)
    array([0.11, 0.79, 0.11])
    """
    place, steps = places(lengths), np.arange(-2, 3)
    start, last = np.arange(len(curve)) - place, np.repeat(lengths - 1, lengths)
    taps = norm.pdf(steps, scale=0.5)
    smooth = sum(
        t * curve[start + (place + s).clip(0, last)] for s, t in zip(steps, taps, strict=True)
    )
    return np.diff(smooth / taps.sum())[place[1:] > 0]


def standardise(curve: np.ndarray, owner: np.ndarray) -> np.ndarray:
    """Z-score a curve within each utterance. One that is flat but for rounding becomes zero."""
    counts = np.bincount(owner).clip(1)
    centred = curve - (np.bincount(owner, curve) / counts)[owner]
    sd = np.sqrt(np.bincount(owner, centred**2) / counts)
    return centred / np.where(sd > 1e-7, sd, np.inf)[owner]


def trace(curve: np.ndarray, seconds: np.ndarray, lengths: np.ndarray, *, rising: bool) -> Trace:
    """A curve, or its rise, ready for peak picking. A rise lies midway between its two frames."""
    times = Times(seconds, owners(lengths))
    curve = curve / np.maximum.reduceat(abs(curve), firsts(lengths)).clip(1e-30)[times.owner]
    if rising:
        between = Times((seconds[:-1] + seconds[1:]) / 2, times.owner[1:])
        times, curve = between.where(places(lengths)[1:] > 0), rise(curve, lengths)
    return Trace(times, standardise(curve, times.owner))


def peaks(curve: Trace) -> tuple[Times, np.ndarray]:
    """A trace's peaks, and how far each stands above its surroundings within its utterance.

    >>> found, heights = peaks(Trace(Times(np.arange(5), np.zeros(5, int)), np.r_[0, 3, 1, 2, 0]))
    >>> found.seconds, heights
    (array([1, 3]), array([3., 1.]))
    """
    spaced = np.arange(len(curve.values)) + curve.times.owner
    walled = np.full(spaced.max(initial=0) + 1, np.inf)  # No search passes from one to the next.
    walled[spaced] = curve.values
    found, _ = find_peaks(walled, height=(None, 1e300))
    return curve.times.where(np.searchsorted(spaced, found)), peak_prominences(walled, found)[0]
