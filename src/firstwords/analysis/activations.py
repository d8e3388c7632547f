"""What each layer of an encoder does while it hears an utterance."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import torch

from firstwords.grounding.batches import gather, pack
from firstwords.grounding.encoders import Layer
from firstwords.grounding.logmel import BANDS, FRAME_SECONDS
from firstwords.grounding.model import BATCH, GroundedModel


def layers(model: GroundedModel | None) -> dict[int, Layer]:
    """A model's hidden layers by number. With no model, layer 0: the log-mel input."""
    return dict(enumerate(model.encoder.layers[1:], start=1)) if model else {0: Layer(BANDS)}


def activations(
    model: GroundedModel | None, speech: Sequence[np.ndarray]
) -> Iterator[dict[int, np.ndarray]]:
    """Yield for each utterance the frames, (time, nodes), of each of `layers(model)`."""
    if model is None:
        yield from ({0: frames.astype(np.float32)} for frames in speech)
        return
    for start in range(0, len(speech), BATCH):
        batch = speech[start : start + BATCH]
        with torch.inference_mode():
            packed = pack(gather(batch, model.device), model.encoder)
            hidden = model.eval().encoder.activations(packed, len(batch))
            arrays = [(values.cpu().numpy(), owner.cpu().numpy()) for values, owner in hidden]
        for index in range(len(batch)):
            yield {n: values[owner == index] for n, (values, owner) in enumerate(arrays, start=1)}


def nearest_frames(layer: Layer, length: int) -> np.ndarray:
    """For each 10 ms frame of an utterance, the layer's frame that is nearest in time.

    Indexing by this repeats a layer's frames up to 100 a second.

    >>> nearest_frames(Layer(nodes=1, hop=4), 9)
    array([0, 0, 1, 1, 1, 1, 2, 2, 2])
    """
    nearest = np.floor((np.arange(length) - layer.centre) / layer.hop + 0.5).astype(int)
    return nearest.clip(0, (length - 1) // layer.hop)


def token_means(
    model: GroundedModel | None, speech: Sequence[np.ndarray], tokens: pd.DataFrame
) -> dict[int, np.ndarray]:
    """Each layer's mean activation over each token (`utterance, start, end`): (tokens, nodes).

    A token holds the 10 ms frames whose centres lie in it, or else the next one.
    """
    clocks, rows_of = layers(model), tokens.groupby("utterance").indices
    edges = np.ceil(tokens[["start", "end"]].to_numpy() / FRAME_SECONDS - 1e-6).astype(int)
    means = {n: np.zeros((len(tokens), layer.nodes), np.float32) for n, layer in clocks.items()}
    heard = [speech[utterance] for utterance in rows_of]
    for rows, frames, hidden in zip(
        rows_of.values(), heard, activations(model, heard), strict=True
    ):
        first = edges[rows, :1].clip(0, len(frames) - 1)
        time = np.arange(len(frames))
        inside = (first <= time) & (time < np.maximum(edges[rows, 1:], first + 1))
        weights = (inside / inside.sum(axis=1, keepdims=True)).astype(np.float32)
        for n, layer in clocks.items():
            means[n][rows] = weights @ hidden[n][nearest_frames(layer, len(frames))]
    return means
