"""What is kept of a layer's frames: token means, sums for the regression, and a few curves."""

import numpy as np
from scipy.sparse import csr_array

from firstwords.analysis.timeline import TICK, Times, firsts, nearest, owners, places

# 95% of the regression target's Gaussian lies within this many seconds of a boundary.
TARGET_WIDTH = {"phone": 0.02, "syllable": 0.04, "word": 0.04}


def token_ticks(starts: Times, ends: np.ndarray, ticks: np.ndarray) -> csr_array:
    """Weights, (tokens, all ticks), that average each token. `ticks` counts each utterance's.

    A token holds the ticks from its start to just before its end, or with none, the next tick.
    """
    most = ticks[starts.owner]
    first = np.ceil(starts.seconds / TICK - 1e-4).astype(int).clip(0, most - 1)
    held = np.ceil(ends / TICK - 1e-4).astype(int).clip(first + 1, most) - first
    columns = np.repeat(firsts(ticks)[starts.owner] + first, held) + places(held)
    weights = np.repeat(1 / held, held).astype(np.float32)
    return csr_array((weights, columns, np.append(0, held.cumsum())), (len(held), ticks.sum()))


def token_means(weights: csr_array, frame_of: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Each token's mean activation, (tokens, nodes), when tick t takes the frame `frame_of[t]`."""
    parts = weights.data, frame_of[weights.indices], weights.indptr
    return csr_array(parts, (weights.shape[0], len(frames))) @ frames


def target(moments: Times, boundaries: Times, unit: str) -> np.ndarray:
    """What the regression is fitted to: a Gaussian of height 1 at each boundary."""
    if not len(boundaries.seconds):
        return np.zeros(len(moments.seconds))
    distances = moments.on_a_line - boundaries.on_a_line[nearest(boundaries, moments)]
    return np.exp(-0.5 * (distances * 1.96 / TARGET_WIDTH[unit]) ** 2)


def normal_equations(frames: np.ndarray, frame_of: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """[X 1]ᵀ [X 1 Y], where X has a frame for each tick and Y the `targets`, (ticks, units).

    A frame that stands for many ticks is multiplied once, with their weight.
    """
    root = np.sqrt(np.bincount(frame_of, minlength=len(frames)))
    sums = np.stack([np.bincount(frame_of, each, len(frames)) for each in targets.T], axis=1)
    x = np.empty((len(frames), frames.shape[1] + 1))
    np.multiply(frames, root[:, None], out=x[:, :-1])
    x[:, -1] = root
    return np.hstack([x.T @ x, x.T @ (sums / root.clip(1)[:, None])])


def least_squares(sums: np.ndarray) -> np.ndarray:
    """The weights, (nodes, units), that solve `normal_equations`. Dead nodes get none."""
    nodes = len(sums) - 1
    centred = sums[:nodes] - np.outer(sums[:nodes, nodes], sums[nodes]) / sums[nodes, nodes]
    inverse = np.linalg.pinv(centred[:, :nodes], rcond=1e-11, hermitian=True)
    return (inverse @ centred[:, nodes + 1 :]).astype(np.float32)


def magnitude(frames: np.ndarray) -> np.ndarray:
    """The L2 norm of each frame of activations, (frames, nodes).

    >>> magnitude(np.array([[3.0, 4.0]]))
    array([5.])
    """
    return np.sqrt(np.vecdot(frames, frames))


def entropy(frames: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """How evenly each frame's activity is spread over the nodes, from 0 to 1 (equation 6).

    If an utterance has negative activations, its lowest is first taken from all of them. A frame
    with no activity counts as even.

    >>> entropy(np.array([[1.0, 0.0], [2.0, 2.0]]), np.array([2])).round(3)
    array([0., 1.])
    """
    nodes = frames.shape[1]
    lowest = np.minimum.reduceat(frames.ravel(), firsts(lengths) * nodes).clip(max=0)
    activity = frames - lowest[owners(lengths), None]
    activity += 1e-12
    total = activity.sum(axis=1)
    nats = np.log(total) - np.vecdot(activity, np.log(activity)) / total
    return nats / np.log(max(2, nodes))


def summary(frames: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Each node's mean and SD over each utterance: (utterances, 2 × nodes)."""
    utterances = np.split(frames, firsts(lengths)[1:])
    return np.stack([np.append(each.mean(axis=0), each.std(axis=0)) for each in utterances])
