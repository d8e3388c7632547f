"""Recall@k: how often a search by one modality finds its partner in the other."""

import numpy as np

DIRECTIONS = ("speech_to_image", "image_to_speech")
_ROWS = 1000  # of the similarity matrix at a time


def ranks(speech: np.ndarray, images: np.ndarray, picture_of: np.ndarray) -> dict[str, np.ndarray]:
    """For each query, the place of its first right answer among all candidates, from 1.

    Every caption of a picture is a right answer to it, and a picture with none is no query. A tie
    counts against the model.

    >>> ranks(np.ones((2, 3)), np.ones((2, 3)), np.array([0, 1]))["speech_to_image"]
    array([2, 2])
    """
    pictures, described = np.arange(len(images)), np.unique(picture_of)
    return {
        "speech_to_image": _ranks(speech, picture_of, images, pictures),
        "image_to_speech": _ranks(images[described], described, speech, picture_of),
    }


def _ranks(
    queries: np.ndarray, wanted: np.ndarray, candidates: np.ndarray, offered: np.ndarray
) -> np.ndarray:
    places = []
    for start in range(0, len(queries), _ROWS):
        similarity = queries[start : start + _ROWS] @ candidates.T
        right = wanted[start : start + _ROWS, None] == offered
        best = similarity.max(axis=1, where=right, initial=-np.inf, keepdims=True)
        beaten = similarity < best - 1e-6  # Rounding breaks no tie, and NaN beats nothing.
        places.append(1 + (~beaten & ~right).sum(axis=1))
    return np.concatenate(places)


def chance(picture_of: np.ndarray, pictures: int, k: int) -> dict[str, float]:
    """The recall@k of a random ranking.

    >>> round(chance(np.arange(500), 500, 10)["speech_to_image"], 6)
    0.02
    """
    captions, total = np.unique_counts(picture_of).counts, len(picture_of)
    left = total - np.arange(min(k, total))  # at each draw
    luck = 1 - (1 - captions[:, None] / left).clip(0).prod(axis=1)
    return {
        "speech_to_image": min(1.0, k / pictures),
        "image_to_speech": float(luck.mean()),
    }
