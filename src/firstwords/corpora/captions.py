"""Pictures with spoken captions: the types that every corpus of Part I is read into."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from firstwords.corpora.audio import Recording
from firstwords.corpora.flite import VOICES
from firstwords.corpora.pictures import Picture
from firstwords.corpora.synthesis import SHARD, Line, shards, speech
from firstwords.equality import EqualByValue
from firstwords.errors import choose, require

LONGEST_RECORDING = 120  # seconds
RATES = (0.85, 1.0, 1.15)


@dataclass(frozen=True, eq=False)
class Split(EqualByValue):
    """Some pictures and their captions. `lines[i]` describes `pictures[picture_of[i]]`."""

    pictures: Sequence[Picture]
    lines: Sequence[Line]
    picture_of: np.ndarray
    recordings: Sequence[Path] = ()  # of each line, if people say them; they have no alignments
    labels: Sequence[str] = ()  # what each picture shows, if the corpus says; "" where it does not

    @property
    def texts(self) -> list[str]:
        """The captions as written."""
        return [line.text for line in self.lines]

    @property
    def label_of(self) -> np.ndarray:
        """A number for each picture, which only pictures with the same label share."""
        first_with: dict[str, int] = {}
        numbers = np.arange(len(self.pictures))
        for picture, label in enumerate(self.labels):
            if label:
                numbers[picture] = first_with.setdefault(label, picture)
        return numbers

    def audio(self, index: int) -> np.ndarray:
        """The samples of one caption: of 16 bits from flite, and between -1 and 1 from a file."""
        if self.recordings:
            return Recording(self.recordings[index], "", 0, LONGEST_RECORDING).samples()
        shard = speech(*shards(self.lines)[index // SHARD])
        return np.split(shard["samples"], np.cumsum(shard["lengths"]))[index % SHARD]

    def alignments(self) -> pd.DataFrame:
        """A row for each phone, syllable and word: `utterance, unit, label, start, end` (s)."""
        tables = []
        for number, shard in enumerate(speech.map(shards(self.lines), "speaking")):
            columns = {name: shard[name] for name in ("unit", "label", "start", "end")}
            utterance = shard["utterance"] + number * SHARD
            tables.append(pd.DataFrame({"utterance": utterance, **columns}))
        return pd.concat(tables, ignore_index=True)


@dataclass(frozen=True)
class CaptionedPictures:
    """A corpus in three splits, which share no picture."""

    name: str
    description: str
    train: Split
    dev: Split
    test: Split
    folder: Path | None = None  # where ready-made image features are looked for
    left_out: tuple[tuple[str, str], ...] = ()  # what, and why

    @property
    def splits(self) -> dict[str, Split]:
        """The splits by name."""
        return {"train": self.train, "dev": self.dev, "test": self.test}

    def sizes(self) -> pd.DataFrame:
        """The number of pictures and of utterances in each split."""
        rows = [(name, len(s.pictures), len(s.lines)) for name, s in self.splits.items()]
        return pd.DataFrame(rows, columns=["split", "pictures", "utterances"])


def narrate(
    pictures: Sequence[Picture],
    captions: Sequence[Sequence[str]],
    *,
    voices: Sequence[str] = VOICES,
    rates: Sequence[float] = RATES,
) -> Split:
    """Give each caption of each picture a voice and a rate, at random but always the same."""
    require(voices and rates, "voices and rates must each hold at least one value")
    speakers = [(choose("voice", voice, VOICES), float(rate)) for voice in voices for rate in rates]
    texts = [text for group in captions for text in group]
    draws = np.random.default_rng(0).random(len(texts))
    lines = [Line(t, *speakers[int(u * len(speakers))]) for t, u in zip(texts, draws, strict=True)]
    picture_of = np.repeat(np.arange(len(pictures)), [len(group) for group in captions])
    return Split(tuple(pictures), tuple(lines), picture_of)
