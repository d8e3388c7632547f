"""Decoding every sound once, before any costly work can stumble on one."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile

from firstwords.store import Arrays, Stored

_SHARD = 250


def durations(files: Sequence[Path]) -> dict[Path, float]:
    """The seconds of sound in each file: 0 if it is missing, empty or damaged."""
    present = [file for file in files if file.is_file() and os.access(file, os.R_OK)]
    shards = [(present[at : at + _SHARD],) for at in range(0, len(present), _SHARD)]
    seconds = [each for shard in _durations.map(shards, "checking") for each in shard["seconds"]]
    return dict.fromkeys(files, 0.0) | dict(zip(present, map(float, seconds), strict=True))


@Stored
def _durations(files: Sequence[Path]) -> Arrays:
    return {"seconds": np.array([_duration(file) for file in files])}


def _duration(file: Path) -> float:
    """A header can promise more than its file holds, so what is decoded is counted."""
    frames = 0
    try:
        with soundfile.SoundFile(file) as sound:
            while len(block := sound.read(2**18, "float32")):
                if not np.isfinite(block).all():
                    return 0.0
                frames += len(block)
            return float(frames / sound.samplerate)
    except soundfile.SoundFileError:
        return 0.0
