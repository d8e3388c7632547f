"""Batches: which utterances go together, and how their frames are laid out for an encoder."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from firstwords.grounding.device import send
from firstwords.grounding.encoders import ConvEncoder, Encoder, Frames
from firstwords.grounding.logmel import normalise

UNIT = 20  # decibels, in which normalised speech is counted


class Speech(NamedTuple):
    """Utterances end to end."""

    frames: Tensor  # (frames, 40)
    lengths: np.ndarray  # These stay on the host, so that no shape has to be read from a GPU.


def gather(utterances: Sequence[Any], device: torch.device) -> Speech:
    """Bring utterances, each an array or tensor of (frames, 40), to a device in one transfer."""
    frames = torch.cat([torch.as_tensor(each) for each in utterances])
    return Speech(send(frames, device).float(), np.array([len(each) for each in utterances]))


def normalised(speech: Speech) -> Speech:
    """Take each utterance's mean from each band, and count what is left in units of 20 dB."""
    utterances = speech.frames.split(speech.lengths.tolist())
    return Speech(torch.cat([normalise(each) for each in utterances]) / UNIT, speech.lengths)


def pack(speech: Speech, encoder: Encoder, *, few_shapes: bool = False) -> Frames:
    """Lay utterances out as an encoder wants them, with zeros between.

    `few_shapes` rounds a CNN's batch up by at most an eighth, so that compiled code is reused.
    """
    owner, device = encoder.layout(speech.lengths), speech.frames.device
    if few_shapes and isinstance(encoder, ConvEncoder):
        grid = max(1, 2 ** (len(owner).bit_length() - 4))
        owner = np.pad(owner, (0, -len(owner) % grid), constant_values=-1)
    values = speech.frames.new_zeros(len(owner), speech.frames.shape[1])
    values.index_copy_(0, send(np.flatnonzero(owner >= 0), device), speech.frames)
    return Frames(values, send(owner, device))


def deal(lengths: np.ndarray, size: int, rng: np.random.Generator, *, alike: bool) -> np.ndarray:
    """One epoch, (batches, size): every utterance once, and a few twice to fill the last batch.

    With `alike`, a batch holds utterances of about one length, so that an RNN pads little.
    """
    size = min(size, len(lengths))
    order = np.resize(rng.permutation(len(lengths)), math.ceil(len(lengths) / size) * size)
    if alike:
        order = order[np.argsort(lengths[order] * rng.uniform(0.97, 1.03, len(order)))]
    return rng.permutation(order.reshape(-1, size))
