"""A speech encoder and an image encoder that meet in one space."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from firstwords.grounding.encoders import Encoder

_BATCH = 32


class GroundedModel(nn.Module):
    """Maps speech and pictures to unit vectors, so that a dot product is a cosine similarity."""

    image_mean: Tensor
    image_sd: Tensor

    def __init__(self, encoder: Encoder, images: np.ndarray, dimension: int) -> None:
        """`images` are the training pictures' features, by which all others are standardised."""
        super().__init__()
        self.encoder = encoder
        self.speech_projection = nn.Linear(encoder.layers[-1].nodes, dimension)
        self.image_projection = nn.Linear(images.shape[1], dimension)
        sd = images.std(axis=0, dtype=np.float64)
        sd += 0.1 * sd.mean() + 1e-8  # A feature that is nearly constant is not blown up.
        self.register_buffer("image_mean", torch.tensor(images.mean(0, dtype=np.float64)).float())
        self.register_buffer("image_sd", torch.tensor(sd).float())

    def tensors(self, arrays: Sequence[np.ndarray]) -> list[Tensor]:
        """Move arrays to the model's device, all in one transfer."""
        joined = torch.from_numpy(np.concatenate(arrays)).to(self.image_mean.device)
        return list(joined.split([len(array) for array in arrays]))

    def hear(self, speech: Sequence[np.ndarray]) -> Tensor:
        """Embed utterances, each (frames, 40), as (batch, dimension)."""
        return normalize(self.speech_projection(self.encoder(self.tensors(speech))))

    def see(self, images: np.ndarray) -> Tensor:
        """Embed image features, (batch, features), as (batch, dimension)."""
        features = torch.tensor(images, dtype=torch.float32, device=self.image_mean.device)
        return normalize(self.image_projection((features - self.image_mean) / self.image_sd))


def batches(speech: Sequence[np.ndarray]) -> Iterator[Sequence[np.ndarray]]:
    """Cut utterances into batches for a pass without learning."""
    return (speech[start : start + _BATCH] for start in range(0, len(speech), _BATCH))


@torch.inference_mode()
def embed_speech(model: GroundedModel, speech: Sequence[np.ndarray]) -> np.ndarray:
    """The embedding of every utterance, without dropout."""
    return torch.cat([model.eval().hear(batch) for batch in batches(speech)]).cpu().numpy()


@torch.inference_mode()
def embed_images(model: GroundedModel, images: np.ndarray) -> np.ndarray:
    """The embedding of every picture."""
    return model.see(images).cpu().numpy()
