"""Telling vowels from consonants by the way that they alternate."""

import numpy as np
import scipy

from firstwords.corpora.phonemes import Corpus

_STARTS = 8
MOST_UNITS = 256  # A larger alphabet is not one of phonemes.


def sukhotin(pairs: np.ndarray, first: int) -> np.ndarray:
    """Sukhotin's algorithm on counts of neighbours, from a first vowel. It gives a flag a unit.

    The consonant that stands most beside other consonants, less beside vowels, becomes a vowel,
    until none stands more beside consonants.
    """
    beside = (pairs + pairs.T) * ~np.eye(len(pairs), dtype=bool)
    vowel = np.arange(len(pairs)) == first
    while (lead := beside @ np.where(vowel, -1, 1) * ~vowel).max() > 0:
        vowel[lead.argmax()] = True
    return vowel


def _information(pairs: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """For each row of flags, how much a unit's class tells of the next one's."""
    member = np.stack([classes, ~classes], axis=1).astype(float)
    joint = member @ pairs @ member.transpose(0, 2, 1)
    whole, *margins = (
        scipy.special.xlogy(n, n).sum(axis=-1) for n in (joint, joint.sum(1), joint.sum(2))
    )
    return np.asarray(whole.sum(axis=1) - sum(margins))


def _refined(pairs: np.ndarray, vowel: np.ndarray) -> np.ndarray:
    """Move one unit at a time to the other class, while that makes the classes more telling."""
    moves = np.eye(len(pairs) + 1, len(pairs), -1, dtype=bool)  # The first is to stay.
    while move := _information(pairs, vowel ^ moves).round(6).argmax():
        vowel = vowel ^ moves[move]
    return vowel


def infer_vowels(corpus: Corpus) -> tuple[str, ...]:
    """The vowels of a corpus, found with no word boundaries.

    Sukhotin takes the commonest unit for a vowel, which in English is t. So we start from each of
    the commonest, refine, and keep the most telling split. Of its two classes the vowels are those
    that fewer utterances can do without, or failing that the rarer.

    >>> from firstwords.corpora.phonemes import from_words
    >>> infer_vowels(from_words([["tatsit"], ["sinat"], ["a"], ["nitast"]]).corpus)
    ('a', 'i')
    """
    size, units, inner = len(corpus.alphabet), corpus.units, ~corpus.final[:-1]
    pairs = np.bincount((units[:-1] * size + units[1:])[inner], minlength=size**2).reshape(size, -1)
    commonest = np.argsort(-np.bincount(units), kind="stable")[:_STARTS]
    splits = np.array([_refined(pairs, sukhotin(pairs, first)) for first in commonest])
    split = splits[_information(pairs, splits).argmax()]

    def doubt(vowel: np.ndarray) -> tuple[int, int]:
        each = np.add.reduceat(vowel[units].astype(int), corpus.starts)
        return int((each == 0).sum()), int(each.sum())

    return tuple(corpus.alphabet[unit] for unit in np.flatnonzero(min(split, ~split, key=doubt)))
