"""Decoding every sound and picture once, before any costly work can stumble on one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from firstwords.corpora.files import is_readable
from firstwords.corpora.pictures import pixels
from firstwords.errors import InputError
from firstwords.store import Arrays, Stored

_SHARD = 250


def _each(check: Stored[...], files: Sequence[Path], absent: Any) -> dict[Path, Any]:
    present = list(filter(is_readable, dict.fromkeys(files)))
    shards = [(present[at : at + _SHARD],) for at in range(0, len(present), _SHARD)]
    found = [each for shard in check.map(shards, "checking") for each in shard["found"].tolist()]
    return dict.fromkeys(files, absent) | dict(zip(present, found, strict=True))


def durations(files: Sequence[Path]) -> dict[Path, float]:
    """The seconds of sound in each file: 0 if it is missing, empty or damaged."""
    return _each(_durations, files, 0.0)


def picture_faults(files: Sequence[Path]) -> dict[Path, str]:
    """What is wrong with each picture, if anything is."""
    return _each(_picture_faults, files, "its picture is missing")


@Stored
def _picture_faults(files: Sequence[Path]) -> Arrays:
    return {"found": np.array([_picture_fault(file) for file in files])}


def _picture_fault(file: Path) -> str:
    try:
        pixels(file)
    except InputError as error:
        return str(error).removeprefix(f"{file}: ").partition(";")[0]
    return ""


@Stored
def _durations(files: Sequence[Path]) -> Arrays:
    return {"found": np.array([_duration(file) for file in files])}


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
