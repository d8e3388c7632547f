"""Checkpoints: a learner's state, how far it has come, and its record so far."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from firstwords import store
from firstwords.errors import InputError, require
from firstwords.grounding.learner import Learner
from firstwords.store import Arrays, under


def read(file: Path) -> Arrays | None:
    """What a checkpoint holds. None if it is missing or damaged."""
    saved = store.read(file)
    if not saved or not {"step", "data", "latest/image_mean"} <= saved.keys():
        return None
    numbers = [array for array in saved.values() if array.dtype.kind == "f"]
    return saved if all(np.isfinite(array).all() for array in numbers) else None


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
        """Put the learner as it was, and give its steps and record. With no file, it has none.

        A damaged file counts as none, like any entry of the store. `train` refuses one earlier.
        """
        if not (saved := read(self.file)):
            return 0, {}
        ours, theirs = learner.model.image_mean.cpu().numpy(), saved["latest/image_mean"]
        slack = 0.05 * float(learner.model.image_sd)  # for features from another device
        alike = ours.shape == theirs.shape and np.allclose(ours, theirs, atol=slack)
        require(
            saved["data"] == self.data and alike,
            f"{self.file} was made from other data: bring them back, or delete it to start again",
        )
        try:
            learner.restore(saved)
        except RuntimeError as error:  # Weights are missing, or have the wrong shapes.
            raise InputError(f"{self.file} is damaged: delete it to start again") from error
        return int(saved["step"]), under("record", saved)
