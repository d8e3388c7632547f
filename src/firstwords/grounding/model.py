"""A speech encoder and an image encoder that meet in one space."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from firstwords.errors import require
from firstwords.grounding.batches import Speech, gather, normalised, pack
from firstwords.grounding.device import send
from firstwords.grounding.encoders import Encoder, Frames
from firstwords.mapped import lengths_of

BATCH = 32  # utterances at a time, in a pass without learning
Vectors = Sequence[np.ndarray] | np.ndarray


class GroundedModel(nn.Module):
    """Maps speech and pictures to unit vectors, so that a dot product is a cosine similarity.

    A model that `normalises` centres and scales its speech and its image features first.
    """

    image_mean: Tensor
    image_sd: Tensor

    def __init__(
        self, encoder: Encoder, features: int, dimension: int, *, normalises: bool = True
    ) -> None:
        super().__init__()
        self.encoder, self.normalises = encoder, normalises
        self.speech_projection = nn.Linear(encoder.layers[-1].nodes, dimension)
        self.image_projection = nn.Linear(features, dimension, bias=not normalises)
        self.register_buffer("image_mean", torch.zeros(features))
        self.register_buffer("image_sd", torch.ones(()))

    @property
    def device(self) -> torch.device:
        return self.image_mean.device

    def calibrate(self, images: Vectors) -> None:
        """Measure the mean and spread of image features on a few thousand training pictures."""
        sample = np.array(images[:: 1 + len(images) // 3000], dtype=np.float64)
        self.image_mean.copy_(torch.from_numpy(sample.mean(axis=0)))
        self.image_sd.fill_(sample.var(axis=0).mean() ** 0.5 or 1)

    def load_weights(self, weights: Mapping[str, np.ndarray]) -> None:
        """Take every weight from arrays, by name."""
        self.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})

    def speech_input(self, utterances: Sequence[Any]) -> Speech:
        """What the encoder gets of some utterances, each (frames, 40) in decibels."""
        speech = gather(utterances, self.device)
        return normalised(speech) if self.normalises else speech

    def hear(self, speech: Frames, count: int, bfloat16: bool = False) -> Tensor:
        """Embed a packed batch of `count` utterances as (count, dimension)."""
        with torch.autocast(self.device.type, torch.bfloat16) if bfloat16 else nullcontext():
            pooled = self.encoder(speech, count)
        return self.project(pooled)

    def project(self, pooled: Tensor) -> Tensor:
        """Embed the encoder's output, (count, nodes), as (count, dimension)."""
        return normalize(self.speech_projection(pooled.float()))

    def see(self, images: Tensor) -> Tensor:
        """Embed image features, (batch, features), as (batch, dimension)."""
        if self.normalises:
            images = (images - self.image_mean) / self.image_sd
        return normalize(self.image_projection(images))

    def forward(
        self, speech: Frames, count: int, images: Tensor, bfloat16: bool
    ) -> tuple[Tensor, Tensor]:
        return self.hear(speech, count, bfloat16), self.see(images)


@torch.inference_mode()
def embed_speech(model: GroundedModel, speech: Sequence[np.ndarray]) -> np.ndarray:
    """The embedding of every utterance, from its `log_mel` frames, without dropout."""
    require(
        model.normalises or any(np.abs(each.mean(axis=0)).max() > 0.01 for each in speech),
        "this model learned from plain decibels: give it log_mel(samples), without normalise",
    )
    order = np.argsort(lengths_of(speech))  # so that an RNN pads little
    embeddings = torch.empty(len(speech), model.speech_projection.out_features)
    for start in range(0, len(speech), BATCH):
        batch = order[start : start + BATCH]
        packed = pack(model.speech_input([speech[i] for i in batch]), model.encoder)
        embeddings[batch] = model.eval().hear(packed, len(batch)).cpu()
    return embeddings.numpy()


@torch.inference_mode()
def embed_images(model: GroundedModel, images: Vectors) -> np.ndarray:
    """The embedding of every picture, from its features."""
    wanted, given = len(model.image_mean), len(images[0])
    require(wanted == given, f"the model takes {wanted} features of a picture, not {given}")
    parts = (np.array(images[i : i + 1000], np.float32) for i in range(0, len(images), 1000))
    return torch.cat([model.see(send(part, model.device)) for part in parts]).cpu().numpy()
