"""Trained models beside their untrained twins."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from firstwords.equality import EqualByValue
from firstwords.errors import choose, require
from firstwords.grounding.encoders import ENCODERS
from firstwords.grounding.learner import untrained
from firstwords.grounding.model import GroundedModel
from firstwords.grounding.pairs import Pairs
from firstwords.grounding.recipes import Recipe
from firstwords.grounding.retrieval import DIRECTIONS
from firstwords.grounding.training import fit
from firstwords.store import Arrays, under
from firstwords.tables import stack


@dataclass(frozen=True, eq=False)
class Run(EqualByValue):
    """One encoder and seed: the model after training and before, and the course between."""

    encoder: str
    seed: int
    recipe: Recipe
    trained: GroundedModel
    untrained: GroundedModel
    loss: np.ndarray  # the mean of each epoch
    seconds: np.ndarray  # spent by the end of each epoch, with its scoring
    dev_ranks: Mapping[str, np.ndarray]  # by direction, (epochs + 1, queries)


def from_record(encoder: str, recipe: Recipe, seed: int, record: Arrays) -> Run:
    """Rebuild a run from what `learn` gave. The untrained twin is made again from the seed."""
    weights = under("weights", record)
    after, before = (untrained(encoder, len(weights["image_mean"]), recipe, seed) for _ in range(2))
    after.load_weights(weights)
    before.image_mean, before.image_sd = after.image_mean.clone(), after.image_sd.clone()
    ranks = {direction: record[f"ranks/{direction}"] for direction in DIRECTIONS}
    return Run(encoder, seed, recipe, after, before, record["loss"], record["seconds"], ranks)


def train(
    pairs: Mapping[str, Pairs], encoders: Sequence[str], recipe: Recipe, *, seeds: Iterable[int]
) -> list[Run]:
    """Train each encoder from each seed, or take it from the store. The test split is not seen."""
    names = dict.fromkeys(choose("encoder", name, ENCODERS) for name in encoders)
    jobs = [(name, seed) for seed in seeds for name in names]
    require(jobs, "there is nothing to train: give at least one encoder and one run")
    require(all(seed >= 0 for _, seed in jobs), "seed must be 0 or more")
    return [
        from_record(encoder, recipe, seed, fit(encoder, pairs["train"], pairs["dev"], recipe, seed))
        for encoder, seed in jobs
    ]


def compare(runs: Sequence[Run], measure: Callable[[GroundedModel], pd.DataFrame]) -> pd.DataFrame:
    """Stack a measure's tables for every model, under `encoder`, `seed` and `model`."""
    tables = {
        (run.encoder, run.seed, name): measure(model)
        for run in runs
        for name, model in {"trained": run.trained, "untrained": run.untrained}.items()
    }
    return stack(tables, "encoder", "seed", "model")
