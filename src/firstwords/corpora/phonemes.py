"""Utterances as strings of phonemes, with and without their word boundaries."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from firstwords.equality import EqualByValue
from firstwords.errors import require

Word = tuple[str, ...]
_TIES = "\u035c\u0361\u200d"  # join the symbols on either side, as in t͡ʃ; espeak writes the last
_STRESS = "ˈˌ"  # belong to what follows them


@dataclass(frozen=True, eq=False)
class Corpus(EqualByValue):
    """All that a learner is given: units end to end, and where each utterance stops."""

    units: np.ndarray  # indices into the alphabet
    ends: np.ndarray  # for each utterance, the index after its last unit
    alphabet: tuple[str, ...]

    @property
    def starts(self) -> np.ndarray:
        """For each utterance, the index of its first unit."""
        return np.append(0, self.ends[:-1])

    @property
    def final(self) -> np.ndarray:
        """For each unit, whether it ends an utterance."""
        final = np.zeros(len(self.units), dtype=bool)
        final[self.ends - 1] = True
        return final


@dataclass(frozen=True, eq=False)
class Segmentation(EqualByValue):
    """A corpus cut into words. `boundaries[i]` says whether a word ends with unit i."""

    corpus: Corpus
    boundaries: np.ndarray

    def words(self) -> list[Word]:
        """Every word token in order."""
        symbols = [self.corpus.alphabet[unit] for unit in self.corpus.units.tolist()]
        ends = (np.flatnonzero(self.boundaries) + 1).tolist()
        return [tuple(symbols[start:end]) for start, end in zip([0, *ends], ends, strict=False)]

    def utterances(self) -> list[list[Word]]:
        """The words of each utterance."""
        words, ends = self.words(), np.cumsum(self.boundaries)[self.corpus.ends - 1].tolist()
        return [words[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def lines(self) -> list[str]:
        """Each utterance as text, with spaces between its words."""
        return [" ".join(map("".join, words)) for words in self.utterances()]


def symbols(text: str) -> Word:
    """Cut text into phonemes: each character, with the marks and modifier letters that go with it.

    >>> symbols("t͡ʃiːz")
    ('t͡ʃ', 'iː', 'z')
    """
    if text.isascii():
        return tuple(text)
    units: list[str] = []
    for character in text:
        modifies = unicodedata.category(character) in ("Mn", "Mc", "Me", "Lm")
        modifies = modifies or character in _TIES
        if units and (units[-1][-1] in _TIES + _STRESS or (modifies and character not in _STRESS)):
            units[-1] += character
        else:
            units.append(character)
    return tuple(units)


def from_words(utterances: Iterable[Sequence[Sequence[str]]]) -> Segmentation:
    """Build a segmentation from utterances, each a list of words, each a sequence of units.

    >>> gold = from_words([["lUk", "D*"], ["lUk"]])
    >>> gold.lines(), gold.corpus.ends
    (['lUk D*', 'lUk'], array([5, 8]))
    """
    symbols: list[str] = []
    word_ends, ends = [], []
    for number, words in enumerate(utterances, start=1):
        require(words and all(words), f"utterance {number} is empty or has an empty word")
        for word in words:
            symbols += word
            word_ends.append(len(symbols) - 1)
        ends.append(len(symbols))
    require(symbols, "there is no utterance to segment")
    alphabet = {symbol: index for index, symbol in enumerate(sorted(set(symbols)))}
    units = np.array([alphabet[symbol] for symbol in symbols], dtype=np.int32)
    boundaries = np.zeros(len(units), dtype=bool)
    boundaries[word_ends] = True
    return Segmentation(Corpus(units, np.array(ends), tuple(alphabet)), boundaries)
