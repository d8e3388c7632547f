"""Speech with the times of its phones, syllables and words: what the analyses run on."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from firstwords.corpora.audio import Clip
from firstwords.corpora.pictures import Picture

UNITS = ("phone", "syllable", "word")
NO_VOWEL = "the word has no vowel, and so no syllable"
UNKNOWN_PHONE = "the word has a phone that is neither ARPAbet nor IPA, and so no syllable"
UNKNOWN_NOTATION = (
    "the phones are neither ARPAbet nor IPA, so their vowels are not known: convert them, or "
    "add a tier of syllables"
)
NO_SYLLABLE = (NO_VOWEL, UNKNOWN_PHONE, UNKNOWN_NOTATION)


@dataclass(frozen=True, eq=False)
class AlignedSpeech:
    """Utterances and their tokens.

    `tokens` has the columns `utterance, unit, label, start, end`, in order of utterance. Times
    are in seconds from the start of the utterance's clip.
    """

    name: str
    description: str
    clips: Sequence[Clip]
    texts: Sequence[str]
    tokens: pd.DataFrame
    pictures: Sequence[Picture] = ()  # what each utterance describes, if anything
    left_out: Sequence[tuple[str, str]] = field(default_factory=list)  # what, and why

    @property
    def minutes(self) -> float:
        """The length of all the sound."""
        return sum(clip.seconds for clip in self.clips) / 60

    @functools.cached_property
    def units(self) -> list[str]:
        """The units of which there are tokens."""
        present = set(self.tokens["unit"].unique())
        return [unit for unit in UNITS if unit in present]

    @functools.cached_property
    def sentences(self) -> np.ndarray:
        """A number for each utterance, which those with the same words share."""
        plain = [" ".join(w.strip('.,;:!?"') for w in t.casefold().split()) for t in self.texts]
        return np.unique([text.strip() for text in plain], return_inverse=True)[1]

    @functools.cached_property
    def topics(self) -> np.ndarray:
        """A number for each utterance: that of its picture, or with none, of its sentence."""
        numbers: dict[Picture, int] = {}
        shown = [numbers.setdefault(picture, len(numbers)) for picture in self.pictures]
        return np.array(shown) if shown else self.sentences

    def only(self, utterances: np.ndarray) -> "AlignedSpeech":
        """Some of the utterances, given in rising order."""
        tokens = self.tokens[self.tokens["utterance"].isin(utterances)].reset_index(drop=True)
        return replace(
            self,
            clips=[self.clips[i] for i in utterances],
            texts=[self.texts[i] for i in utterances],
            tokens=tokens.assign(utterance=np.searchsorted(utterances, tokens["utterance"])),
            pictures=[self.pictures[i] for i in utterances] if self.pictures else (),
        )
