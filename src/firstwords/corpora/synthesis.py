"""Captions spoken by flite and kept in the store, a shard at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firstwords.corpora.flite import say
from firstwords.store import Arrays, Stored

SHARD = 125  # utterances; an interrupted run loses at most a shard a core


@dataclass(frozen=True)
class Line:
    """A caption, with the voice that says it and how fast."""

    text: str
    voice: str
    rate: float


def shards(lines: Sequence[Line]) -> list[tuple[Sequence[Line]]]:
    """Cut lines into the arguments of successive calls of `speech`."""
    return [(lines[start : start + SHARD],) for start in range(0, len(lines), SHARD)]


@Stored
def speech(lines: Sequence[Line]) -> Arrays:
    """Speak one shard.

    `samples` holds the audio end to end, and `lengths` the number of samples of each line. The
    other arrays are the columns of a table with a row for each phone, syllable and word.
    """
    audio, spans = zip(*(say(line.text, line.voice, line.rate) for line in lines), strict=True)
    rows = [(index, *span) for index, utterance in enumerate(spans) for span in utterance]
    columns = map(np.array, zip(*rows, strict=True))
    return {
        "samples": np.concatenate(audio),
        "lengths": np.array([len(samples) for samples in audio]),
        **dict(zip(["utterance", "unit", "label", "start", "end"], columns, strict=True)),
    }
