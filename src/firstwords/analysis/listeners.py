"""The interface between a speech model and the analyses: sound in, frames and their times out."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from firstwords.analysis.timeline import places
from firstwords.corpora.audio import Clip
from firstwords.fingerprints import digest, source_digest
from firstwords.grounding.batches import gather, normalised, pack
from firstwords.grounding.device import best_device
from firstwords.grounding.encoders import Layer
from firstwords.grounding.logmel import BANDS, packed_features
from firstwords.grounding.model import GroundedModel
from firstwords.store import Arrays, Stored


class Activity(NamedTuple):
    """What one layer does while it hears some utterances, which lie end to end."""

    frames: np.ndarray  # (frames, nodes), float32
    seconds: np.ndarray  # (frames,) the middle of each, from the start of its utterance
    lengths: np.ndarray  # (utterances,) how many frames each has: one or more


class Response(NamedTuple):
    """A model's layers, from the lowest, and a unit vector for each utterance if it gives one."""

    layers: Sequence[Activity]
    embeddings: np.ndarray | None = None


def _samples(clips: Sequence[Clip]) -> list[np.ndarray]:
    return [clip.samples() for clip in clips]


@dataclass(frozen=True)
class Listener:
    """`respond` takes a batch of what `prepare` makes of each clip: by default, 16 kHz samples.

    The `fingerprint` changes whenever the response could.
    """

    respond: Callable[[Sequence[np.ndarray]], Response]
    fingerprint: str
    prepare: Callable[[Sequence[Clip]], list[np.ndarray]] = _samples
    first_layer: int = 1  # the number of its lowest layer


@Stored
def _log_mels(clips: Sequence[Clip]) -> Arrays:
    return packed_features(clip.samples() for clip in clips)


def _features(clips: Sequence[Clip]) -> list[np.ndarray]:
    """Log-mel frames, which are computed once for all our encoders."""
    arrays = _log_mels(clips)
    return np.split(arrays["rows"], arrays["lengths"].cumsum()[:-1])


def _activity(frames: np.ndarray, lengths: np.ndarray, layer: Layer) -> Activity:
    return Activity(frames, layer.seconds(places(lengths)), lengths)


def _input(features: Sequence[np.ndarray]) -> Response:
    frames, lengths = normalised(gather(features, torch.device("cpu")))
    return Response([_activity(frames.numpy(), lengths, Layer(BANDS))])


_SOURCE = source_digest(__name__)
LOG_MEL = Listener(_input, _SOURCE, _features, first_layer=0)


def grounded(model: GroundedModel) -> Listener:
    """One of our encoders, with the embeddings that it matches to pictures."""
    model = copy.deepcopy(model)  # The caller's stays on its device, and can be trained further.

    @torch.inference_mode()
    def respond(features: Sequence[np.ndarray]) -> Response:
        encoder, count, layers = model.to(best_device()).eval().encoder, len(features), []
        speech = pack(model.speech_input(features), encoder)
        for layer, hidden in zip(
            encoder.layers[1:], encoder.activations(speech, count), strict=True
        ):
            owner, order = hidden.owner.sort(stable=True)
            frames = hidden.values.index_select(0, order[owner >= 0]).cpu().numpy()
            layers.append(_activity(frames, owner[owner >= 0].bincount().cpu().numpy(), layer))
        return Response(layers, model.project(encoder.pool(hidden, count)).cpu().numpy())

    return Listener(respond, digest([_SOURCE, model]), _features)
