"""Where an utterance's sound comes from: a stretch of a file, or a line that flite has spoken."""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy  # Its parts load on first use, and `signal` is slow to.
import soundfile

from firstwords.corpora.flite import SAMPLE_RATE
from firstwords.corpora.synthesis import Line, speech
from firstwords.errors import InputError, require


@dataclass(frozen=True)
class Recording:
    """`seconds` of an audio file from `start`. `content` is the digest of the file."""

    file: Path
    content: str
    start: float
    seconds: float

    @property
    def fingerprint(self) -> object:
        return [self.content, self.start, self.seconds]

    def samples(self) -> np.ndarray:
        """The sound between -1 and 1, mixed down to one channel at 16 kHz."""
        try:
            with soundfile.SoundFile(self.file) as sound:
                rate = sound.samplerate
                sound.seek(round(self.start * rate))
                channels = sound.read(round(self.seconds * rate), "float32", always_2d=True)
        except soundfile.SoundFileError as error:
            raise InputError(f"{self.file} is damaged: replace or remove it") from error
        require(
            len(channels) and np.isfinite(channels).all(),
            f"{self.file} is cut short or has samples that are no numbers: replace or remove it",
        )
        return scipy.signal.resample_poly(channels.mean(axis=1), SAMPLE_RATE, rate)


@dataclass(frozen=True)
class Spoken:
    """One line of a shard of synthetic speech."""

    shard: tuple[Line, ...]
    index: int
    seconds: float

    @property
    def fingerprint(self) -> object:
        return self.shard[self.index]

    def samples(self) -> np.ndarray:
        """The sound between -1 and 1, at 16 kHz."""
        return _spoken(self.shard)[self.index] / np.float32(2**15)


@functools.lru_cache(1)
def _spoken(lines: tuple[Line, ...]) -> list[np.ndarray]:
    shard = speech(lines)
    return np.split(shard["samples"], np.cumsum(shard["lengths"]))


Clip = Recording | Spoken
