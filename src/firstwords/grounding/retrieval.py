"""Recall@k: how often a search by one modality finds its partner in the other."""

import numpy as np

DIRECTIONS = ("speech_to_image", "image_to_speech")
_ROWS = 1000  # of the similarity matrix at a time


def ranks(
    speech: np.ndarray,
    images: np.ndarray,
    picture_of: np.ndarray,
    labels: np.ndarray | None = None,
) -> dict[str, np.ndarray]:
    """For each query, the place of its first right answer among all candidates, from 1.

    A picture and each of its captions are right answers to each other. With `labels`, a number for
    each picture, so are any picture and caption with the same label. A picture with no right
    answer is no query. A tie counts against the model.

    >>> ranks(np.ones((2, 3)), np.ones((2, 3)), np.array([0, 1]))["speech_to_image"]
    array([2, 2])
    """
    shown = np.arange(len(images)) if labels is None else labels
    spoken = shown[picture_of]
    answerable = np.isin(shown, spoken)
    return {
        "speech_to_image": _ranks(speech, spoken, images, shown),
        "image_to_speech": _ranks(images[answerable], shown[answerable], speech, spoken),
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


def chance(
    picture_of: np.ndarray, pictures: int, k: int, labels: np.ndarray | None = None
) -> dict[str, float]:
    """The recall@k of a random ranking, with the right answers of `ranks`.

    >>> round(chance(np.arange(500), 500, 10)["speech_to_image"], 6)
    0.02
    """
    shown = np.arange(pictures) if labels is None else labels
    spoken = shown[picture_of]
    return {
        "speech_to_image": _chance(spoken, shown, k),
        "image_to_speech": _chance(shown[np.isin(shown, spoken)], spoken, k),
    }


def _chance(wanted: np.ndarray, offered: np.ndarray, k: int) -> float:
    """The mean probability that k candidates drawn at random include a query's label."""
    right_answers = np.bincount(offered)[wanted]
    left = len(offered) - np.arange(min(k, len(offered)))  # candidates at each draw
    all_wrong = (1 - right_answers[:, None] / left).clip(0).prod(axis=1)
    return float(1 - all_wrong.mean())
