"""A split as a network meets it: speech features paired with image features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from firstwords.corpora.captions import CaptionedPictures, Split
from firstwords.corpora.flite import VOICES
from firstwords.equality import EqualByValue
from firstwords.errors import choose, require
from firstwords.grounding.image_features import image_features
from firstwords.grounding.logmel import speech_features
from firstwords.grounding.recordings import recording_features
from firstwords.mapped import pick


@dataclass(frozen=True, eq=False)
class Pairs(EqualByValue):
    """`speech[i]`, of shape (frames, 40), describes the picture `images[picture_of[i]]`."""

    speech: Sequence[np.ndarray]
    images: Sequence[np.ndarray] | np.ndarray
    picture_of: np.ndarray
    labels: np.ndarray | None = None  # a number for each picture, if the corpus has labels

    @property
    def label_of(self) -> np.ndarray:
        """A number for each picture. An utterance fits every picture with its own one's number."""
        return np.arange(len(self.images)) if self.labels is None else self.labels

    @property
    def k(self) -> int:
        """The k of the recall@k that follows learning and chooses the best epoch.

        With labels it is 1. A query then has so many right answers that a random ranking
        usually has one among its first ten.
        """
        return 10 if self.labels is None else 1

    def only(self, kept: np.ndarray) -> "Pairs":
        """The utterances that a mask keeps, with all the pictures."""
        speech = pick(self.speech, np.flatnonzero(kept))
        return replace(self, speech=speech, picture_of=self.picture_of[kept])


def perceive(
    corpus: CaptionedPictures, image_model: str, splits: Sequence[str] = ("train", "dev", "test")
) -> dict[str, Pairs]:
    """The features of some splits, computed or taken from the store."""
    parts = {name: corpus.splits[choose("split", name, corpus.splits)] for name in splits}
    images = {  # These come first: a missing photo should not be found after an hour's speaking.
        name: image_features(split.pictures, image_model, folder=corpus.folder)
        for name, split in parts.items()
    }
    labelled = any(split.labels for split in corpus.splits.values())
    return {
        name: Pairs(
            _speech(split), images[name], split.picture_of, split.label_of if labelled else None
        )
        for name, split in parts.items()
    }


def _speech(split: Split) -> Sequence[np.ndarray]:
    return (
        recording_features(split.recordings) if split.recordings else speech_features(split.lines)
    )


def spoken_by(split: Split, voice: str) -> np.ndarray:
    """Mark the captions that one of flite's voices says, or one speaker of the recordings."""
    if not split.recordings:
        choose("voice", voice, VOICES)
    return np.array([line.voice == voice for line in split.lines])


def check_voice(corpus: CaptionedPictures, voice: str) -> None:
    """Refuse a voice that says nothing in any split."""
    heard = any(spoken_by(split, voice).any() for split in corpus.splits.values())
    require(heard, f"{voice} says no caption of {corpus.name}: name one of its speakers")


def by_voice(pairs: Pairs, split: Split, unheard: str) -> dict[str, Pairs]:
    """The captions of the `heard` voices and of the `unheard` one, each with all the pictures.

    A part with no caption is missing.
    """
    apart = spoken_by(split, unheard)
    masks = {"heard": ~apart, "unheard": apart}
    return {name: pairs.only(mask) for name, mask in masks.items() if mask.any()}


def without_voice(
    pairs: Mapping[str, Pairs], corpus: CaptionedPictures, voice: str
) -> dict[str, Pairs]:
    """The training and development splits, less every caption that one voice says."""
    kept = {name: ~spoken_by(corpus.splits[name], voice) for name in ("train", "dev")}
    require(all(map(np.any, kept.values())), f"no caption is left without the voice {voice}")
    return {name: pairs[name].only(mask) for name, mask in kept.items()}
