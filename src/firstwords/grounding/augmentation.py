"""Varying an utterance each time it is heard, as another speaker might say it."""

from typing import Any, NamedTuple

import numpy as np
import torch

from firstwords.grounding.batches import Speech
from firstwords.grounding.device import send
from firstwords.grounding.logmel import BANDS


class Variation(NamedTuple):
    """How one utterance is changed; as arrays, how each of a batch is."""

    tempo: Any  # frames of the original to each frame heard
    stretch: Any  # of the frequency axis, as by a shorter or longer vocal tract
    shift: Any  # along it, in bands
    contrast: Any  # between loud and quiet


def draw(count: int, rng: np.random.Generator, *, one_tempo: bool = False) -> np.ndarray:
    """A row for each of `count` utterances, with the fields of `Variation` as columns.

    `one_tempo` keeps utterances of like length so, which spares an RNN padding.
    """
    low = Variation(0.85, 0.95, -0.5, 0.9)
    high = Variation(1.15, 1.05, 0.5, 1.1)
    draws = rng.uniform(low, high, (count, len(low)))
    if one_tempo:
        draws[:, 0] = draws[0, 0]
    return draws


def vary(speech: Speech, draws: np.ndarray) -> Speech:
    """Change each utterance by its row of `draws`."""
    change, device = Variation(*draws.T[..., None]), speech.frames.device
    lengths = np.ceil((speech.lengths - 0.5) / change.tempo[:, 0]).astype(int)
    owner = np.repeat(np.arange(len(lengths)), lengths)
    time = np.arange(len(owner)) - (lengths.cumsum() - lengths)[owner]
    starts = speech.lengths.cumsum() - speech.lengths
    frames = speech.frames[
        send(starts[owner] + (time * change.tempo[owner, 0]).astype(int), device)
    ]

    source = (np.arange(BANDS) * change.stretch + change.shift).clip(0, BANDS - 1)
    table = send(np.hstack([source, change.contrast]).astype(np.float32), device)
    bands, gain = table[send(owner, device)].split(BANDS, dim=1)  # (frames, 40) and (frames, 1)
    below, above = (frames.gather(1, band.long()) for band in (bands, bands.ceil()))
    return Speech(torch.lerp(below, above, bands.frac()) * gain, lengths)
