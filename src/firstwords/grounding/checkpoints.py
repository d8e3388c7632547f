"""Checkpoints: a learner's state, how far it has come, and its record so far."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from firstwords import store
from firstwords.errors import require
from firstwords.grounding.learner import Learner
from firstwords.store import Arrays, under


@dataclass(frozen=True)
class Checkpoint:
    """A file for one run. `data` is a digest of which utterances it has, and how long they are."""

    file: Path
    data: str

    def write(self, learner: Learner, step: int, record: Arrays) -> None:
        """Replace the file, once this many steps are taken."""
        kept = {f"record/{name}": value for name, value in record.items()}
        where = {"step": np.array(step), "data": np.array(self.data)}
        store.write(self.file, learner.state() | kept | where)

    def resume(self, learner: Learner) -> tuple[int, Arrays]:
        """Put the learner as it was, and give its steps and record. With no file, it has none."""
        if not (saved := store.read(self.file)):
            return 0, {}
        ours, theirs = learner.model.image_mean.cpu().numpy(), saved["latest/image_mean"]
        slack = 0.05 * float(learner.model.image_sd)  # for features from another device
        alike = ours.shape == theirs.shape and np.allclose(ours, theirs, atol=slack)
        require(
            saved["data"] == self.data and alike,
            f"{self.file} was made from other data: bring them back, or delete it to start again",
        )
        learner.restore(saved)
        return int(saved["step"]), under("record", saved)
