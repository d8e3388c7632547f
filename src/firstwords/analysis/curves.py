"""A layer's activity as one number a frame, and the peaks of such a curve."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks
from scipy.special import entr

# 95% of the regression target's Gaussian lies within this many seconds of a boundary.
TARGET_WIDTH = {"phone": 0.02, "syllable": 0.04, "word": 0.04}


def magnitude(frames: np.ndarray) -> np.ndarray:
    """The L2 norm of each frame of activations, (time, nodes)."""
    return np.linalg.norm(frames, axis=1)


def entropy(frames: np.ndarray) -> np.ndarray:
    """How evenly each frame's activity is spread over the nodes, from 0 to 1 (equation 6).

    Where activations can be negative (the input, the LSTMs), the utterance's lowest is taken
    from all. A frame with no activity counts as even.

    >>> entropy(np.array([[1.0, 0.0], [2.0, 2.0]])).round(3)
    array([0., 1.])
    """
    activity = frames - min(0, frames.min()) + 1e-12
    shares = activity / activity.sum(axis=1, keepdims=True)
    return entr(shares).sum(axis=1) / np.log(max(2, frames.shape[1]))


def rise(curve: np.ndarray) -> np.ndarray:
    """Filter by the first difference of a Gaussian of half a frame. Value t belongs at t + ½."""
    return np.diff(gaussian_filter1d(curve, 0.5, mode="nearest"))


def target(times: np.ndarray, boundaries: np.ndarray, unit: str) -> np.ndarray:
    """What the regression is fitted to: a Gaussian of height 1 at each boundary."""
    distances = (times[:, None] - boundaries) / (TARGET_WIDTH[unit] / 1.96)
    return np.exp(-0.5 * distances**2).max(axis=1, initial=0)


def standardise(curve: np.ndarray) -> np.ndarray:
    """Z-score a curve over its utterance. A flat one becomes zero."""
    if len(curve) < 2 or np.ptp(curve) < 1e-6:
        return np.zeros(len(curve))
    return (curve - curve.mean()) / curve.std()


def peaks(curve: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The frames of a curve's peaks, and how far each stands above its surroundings.

    >>> peaks(np.array([0.0, 3.0, 1.0, 2.0, 0.0]))
    (array([1, 3]), array([3., 1.]))
    """
    frames, found = find_peaks(curve, prominence=0)
    return frames, found["prominences"]
