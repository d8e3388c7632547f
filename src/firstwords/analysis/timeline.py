"""Moments in many utterances at once, and the rule that leads from a moment to a frame."""

from typing import NamedTuple

import numpy as np
import pandas as pd

TICK = 0.01  # seconds. Every layer's frames are repeated, or thinned, to one a tick.
_APART = 1e3  # seconds between the starts of utterances, when all are laid on one line


class Times(NamedTuple):
    """Moments in order of utterance, and within one in order of time."""

    seconds: np.ndarray
    owner: np.ndarray  # the utterance of each

    @property
    def on_a_line(self) -> np.ndarray:
        """One rising sequence, with the utterances far apart."""
        return self.seconds + self.owner * _APART

    def where(self, kept: np.ndarray) -> "Times":
        """Those that a mask or some rising indices keep."""
        return Times(self.seconds[kept], self.owner[kept])


def owners(lengths: np.ndarray) -> np.ndarray:
    """The utterance of each item, for utterances with this many."""
    return np.repeat(np.arange(len(lengths)), lengths)


def firsts(lengths: np.ndarray) -> np.ndarray:
    """The first item of each utterance."""
    return lengths.cumsum() - lengths


def places(lengths: np.ndarray) -> np.ndarray:
    """The number of each item within its utterance.

    >>> places(np.array([2, 3]))
    array([0, 1, 0, 1, 2])
    """
    return np.arange(lengths.sum()) - np.repeat(firsts(lengths), lengths)


def nearest(frames: Times, moments: Times) -> np.ndarray:
    """For each moment, the frame of its utterance that is nearest; of two, the later.

    >>> frames = Times(np.array([0.0, 0.04]), np.zeros(2))
    >>> nearest(frames, Times(np.arange(6) * TICK, np.zeros(6)))
    array([0, 0, 1, 1, 1, 1])
    """
    line = frames.on_a_line
    return np.searchsorted((line[:-1] + line[1:]) / 2, moments.on_a_line + 1e-7)


def true_boundaries(tokens: pd.DataFrame, unit: str) -> Times:
    """The moments at which a token of the unit starts or ends, to the microsecond."""
    own = tokens[tokens["unit"] == unit]
    seconds = own[["start", "end"]].to_numpy().ravel().round(6)
    edges = Times(seconds, own["utterance"].to_numpy().repeat(2))
    return edges.where(np.unique(edges.on_a_line, return_index=True)[1])
