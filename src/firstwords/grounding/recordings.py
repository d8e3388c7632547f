"""Log-mel features of audio files, stored a shard at a time."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from firstwords.corpora.audio import Recording
from firstwords.corpora.captions import LONGEST_RECORDING
from firstwords.corpora.synthesis import SHARD
from firstwords.grounding.logmel import packed_features
from firstwords.mapped import stored_rows
from firstwords.store import Arrays, Stored


@Stored
def _recording_features(files: Sequence[Path]) -> Arrays:
    return packed_features(Recording(file, "", 0, LONGEST_RECORDING).samples() for file in files)


def recording_features(files: Sequence[Path]) -> Sequence[np.ndarray]:
    """Each file's log-mel frames, which stay in the store."""
    shards = [(files[start : start + SHARD],) for start in range(0, len(files), SHARD)]
    return stored_rows(_recording_features, shards, "listening")
