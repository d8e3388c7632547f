"""A corpus that a network learns in a second."""

import numpy as np

from firstwords.grounding.pairs import Pairs


def toy_pairs(seed):
    """Each of 30 pictures has a sound of its own, somewhere in two noisy utterances."""
    rng, sounds = np.random.default_rng(seed), np.random.default_rng(0).normal(size=(30, 40))
    picture_of = np.repeat(np.arange(30), 2)
    speech = [0.2 * rng.normal(size=(rng.integers(30, 50), 40)) for _ in picture_of]
    for frames, picture in zip(speech, picture_of, strict=True):
        frames[rng.integers(15) :][:15] += sounds[picture]
    decibels = [(20 * frames).astype(np.float16) for frames in speech]
    return Pairs(decibels, np.eye(30, dtype=np.float32), picture_of)


PAIRS = {"train": toy_pairs(1), "dev": toy_pairs(2), "test": toy_pairs(3)}
