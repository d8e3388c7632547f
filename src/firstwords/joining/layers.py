"""What Part III keeps of a model's layers: a short vector and two curves for every frame."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import normalize

from firstwords.analysis import reductions
from firstwords.analysis.listeners import Listener
from firstwords.analysis.passes import BATCH
from firstwords.analysis.scripts import runs
from firstwords.corpora.audio import Clip
from firstwords.progress import track
from firstwords.store import Arrays, Stored, under

COMPONENTS = 40  # as many as the log-mel input has bands


@dataclass(frozen=True, eq=False)
class Heard:
    """One layer's frames for some utterances, which lie end to end."""

    vectors: np.ndarray  # (frames, components): the leading principal components of each
    magnitude: np.ndarray
    entropy: np.ndarray
    seconds: np.ndarray
    lengths: np.ndarray


def _components(frames: np.ndarray) -> np.ndarray:
    _, axes = np.linalg.eigh(np.atleast_2d(np.cov(frames.T, bias=True)))
    return axes[:, ::-1][:, :COMPONENTS].astype(np.float32)


@Stored
def _layers(listener: Listener, clips: Sequence[Clip]) -> Arrays:
    sounds, seconds = listener.prepare(clips), np.array([clip.seconds for clip in clips])
    sample = listener.respond(sounds[:: 1 + int(seconds.sum() / (2 * BATCH))])
    bases = [_components(normalize(layer.frames)) for layer in sample.layers]
    pieces = defaultdict(list)
    for batch in track(runs(np.arange(len(clips)), seconds, BATCH), "minutes heard"):
        layers = listener.respond([sounds[i] for i in batch]).layers
        for n, (frames, times, lengths) in enumerate(layers):
            size = reductions.magnitude(frames)
            kept = {
                "vectors": (frames @ bases[n] / size.clip(1e-9)[:, None]).astype(np.float16),
                "magnitude": size,
                "entropy": reductions.entropy(frames, lengths),
                "seconds": times,
                "lengths": lengths,
            }
            for name, values in kept.items():
                pieces[f"{listener.first_layer + n}/{name}"].append(values)
    return {name: np.concatenate(parts) for name, parts in pieces.items()}


def hear(listener: Listener, clips: Sequence[Clip]) -> dict[int, Heard]:
    """Each layer by its number. A frame is scaled to unit length before it is projected."""
    arrays = _layers(listener, clips)
    numbers = dict.fromkeys(name.partition("/")[0] for name in arrays)
    return {int(number): Heard(**under(number, arrays)) for number in numbers}
