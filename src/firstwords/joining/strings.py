"""Speech as strings of symbols that remember their times."""

import functools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from firstwords.analysis.timeline import Times, nearest, owners
from firstwords.corpora.aligned import AlignedSpeech
from firstwords.corpora.phonemes import Corpus, Segmentation, Word
from firstwords.errors import require

_LETTERS = 0x4E00  # where many characters begin that mean nothing to a regular expression


@dataclass(frozen=True, eq=False)
class Strings:
    """A corpus for the segmenters, and when in its utterance each unit starts and ends."""

    corpus: Corpus
    start: np.ndarray
    end: np.ndarray

    @functools.cached_property
    def opening(self) -> np.ndarray:
        """The first unit of each utterance."""
        return self.corpus.starts

    @functools.cached_property
    def owner(self) -> np.ndarray:
        """The utterance of each unit."""
        return owners(self.corpus.ends - self.opening)

    @functools.cached_property
    def text(self) -> str:
        """The units end to end, one character each, for searching."""
        return "".join(map(chr, (self.corpus.units + _LETTERS).tolist()))

    @functools.cached_property
    def lines(self) -> list[str]:
        """The `text` of each utterance."""
        return [self.text[a:b] for a, b in zip(self.opening, self.corpus.ends, strict=True)]

    @functools.cached_property
    def _page(self) -> str:
        return "\n".join(self.lines)

    def count(self, text: str) -> int:
        """How often a piece of `text` occurs within an utterance."""
        return self._page.count(text)

    def word(self, text: str) -> Word:
        """The symbols of a piece of `text`."""
        return tuple(self.corpus.alphabet[ord(letter) - _LETTERS] for letter in text)

    @property
    def middles(self) -> Times:
        """The middle of each unit."""
        return Times((self.start + self.end) / 2, self.owner)

    def boundaries(self, cuts: np.ndarray) -> Times:
        """The moments at which words start or end. `cuts` marks the units that end one."""
        edges = np.column_stack([np.roll(cuts, 1), cuts])
        seconds = np.column_stack([self.start, self.end])[edges].round(6)
        found = Times(seconds, self.owner.repeat(2)[edges.ravel()])
        return found.where(np.unique(found.on_a_line, return_index=True)[1])


def spelt(labels: np.ndarray, owner: np.ndarray, start: np.ndarray, end: np.ndarray) -> Strings:
    """Strings from a label for each unit, in order of utterance and time.

    >>> at = np.arange(3.0)
    >>> spelt(np.array(list("hia")), np.array([0, 0, 1]), at, at + 1).corpus.ends
    array([2, 3])
    """
    alphabet, units = np.unique(labels, return_inverse=True)
    corpus = Corpus(units.astype(np.int32), np.bincount(owner).cumsum(), tuple(map(str, alphabet)))
    return Strings(corpus, start, end)


def has_tier(speech: AlignedSpeech, unit: str) -> bool:
    """Whether every utterance has tokens of a unit."""
    return speech.tokens["utterance"][speech.tokens["unit"] == unit].nunique() == len(speech.clips)


def tier(speech: AlignedSpeech, unit: str) -> pd.DataFrame:
    """The tokens of one unit in order, of which every utterance must have some."""
    require(
        has_tier(speech, unit),
        f"every utterance of {speech.name} needs the times of its {unit}s: add a {unit} tier",
    )
    return speech.tokens[speech.tokens["unit"] == unit].sort_values(["utterance", "start"])


def phonemes(speech: AlignedSpeech) -> Strings:
    """The phones of the alignment, which is all that Part II's learners are given."""
    phones = tier(speech, "phone")
    times = (phones[name].to_numpy() for name in ("utterance", "start", "end"))
    return spelt(phones["label"].to_numpy(str), *times)


def word_of(strings: Strings, words: pd.DataFrame) -> np.ndarray:
    """For each unit, the row of the token that holds its middle, or else of the nearest."""
    edges = Times(
        words[["start", "end"]].to_numpy().ravel(), words["utterance"].to_numpy().repeat(2)
    )
    inset = edges._replace(seconds=edges.seconds + np.tile([1e-4, -1e-4], len(words)))
    return nearest(inset, strings.middles) // 2


def true_words(strings: Strings, speech: AlignedSpeech) -> Segmentation:
    """The strings cut as the alignment's words cut them. Only scorers may see this."""
    changes = np.diff(word_of(strings, tier(speech, "word")), append=-1) != 0
    return Segmentation(strings.corpus, changes | strings.corpus.final)
