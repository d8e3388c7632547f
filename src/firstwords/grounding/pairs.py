"""A split as a network meets it: speech features paired with image features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firstwords.corpora.captions import CaptionedPictures
from firstwords.grounding.image_features import image_features
from firstwords.grounding.logmel import speech_features


@dataclass(frozen=True)
class Pairs:
    """`speech[i]`, of shape (frames, 40), describes the picture `images[picture_of[i]]`."""

    speech: Sequence[np.ndarray]
    images: np.ndarray
    picture_of: np.ndarray


def perceive(corpus: CaptionedPictures, image_model: str) -> dict[str, Pairs]:
    """The features of the splits `train`, `dev` and `test`, computed or taken from the store."""
    images = {  # These come first: a missing photo should not be found after an hour's speaking.
        name: image_features(split.pictures, image_model, folder=corpus.folder)
        for name, split in corpus.splits.items()
    }
    return {
        name: Pairs(speech_features(split.lines), images[name], split.picture_of)
        for name, split in corpus.splits.items()
    }
