"""Trained models beside their untrained twins, and the tables that describe them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch

from firstwords import intervals
from firstwords.errors import choose, require
from firstwords.grounding.encoders import ENCODERS
from firstwords.grounding.model import GroundedModel
from firstwords.grounding.pairs import Pairs
from firstwords.grounding.retrieval import DIRECTIONS, chance
from firstwords.grounding.training import Recipe, fit, search, untrained
from firstwords.store import Arrays, Stored


@dataclass(frozen=True)
class Run:
    """One encoder and seed: the model after training and before, and the course between."""

    encoder: str
    seed: int
    trained: GroundedModel
    untrained: GroundedModel
    loss: np.ndarray  # the mean of each epoch
    dev_ranks: Mapping[str, np.ndarray]  # by direction, (epochs + 1, queries)


def train(
    pairs: Mapping[str, Pairs], encoders: Sequence[str], recipe: Recipe, *, seeds: Iterable[int]
) -> list[Run]:
    """Train each encoder from each seed, or take it from the store. The test split is not seen."""
    names = dict.fromkeys(choose("encoder", name, ENCODERS) for name in encoders)
    jobs = [(name, seed) for seed in seeds for name in names]
    require(jobs, "there is nothing to train: give at least one encoder and one run")
    require(all(seed >= 0 for _, seed in jobs), "seed must be 0 or more")
    runs = []
    for encoder, seed in jobs:
        result = fit(encoder, pairs["train"], pairs["dev"], recipe, seed)
        after, before = (untrained(encoder, pairs["train"].images, recipe, seed) for _ in range(2))
        after.load_state_dict({k: torch.tensor(result[f"weights/{k}"]) for k in after.state_dict()})
        ranks = {direction: result[f"ranks/{direction}"] for direction in DIRECTIONS}
        runs.append(Run(encoder, seed, after, before, result["loss"], ranks))
    return runs


def compare(runs: Sequence[Run], measure: Callable[[GroundedModel], pd.DataFrame]) -> pd.DataFrame:
    """Stack a measure's tables for every model, under `encoder`, `seed` and `model`."""
    tables = {
        (run.encoder, run.seed, name): measure(model)
        for run in runs
        for name, model in {"trained": run.trained, "untrained": run.untrained}.items()
    }
    names = ["encoder", "seed", "model"]
    return pd.concat(tables, names=names).reset_index(names).reset_index(drop=True)


def architectures(runs: Sequence[Run]) -> pd.DataFrame:
    """The size, frame step and receptive field of every layer, read from the networks."""
    rows = [
        (encoder, number, layer.nodes, round(1000 * layer.step_seconds), layer.field_ms)
        for encoder, model in {run.encoder: run.trained for run in runs}.items()
        for number, layer in enumerate(model.encoder.layers[1:], start=1)
    ]
    return pd.DataFrame(rows, columns=["encoder", "layer", "nodes", "step_ms", "field_ms"])


def _recall(ranks: np.ndarray, direction: str, pairs: Pairs, k: int) -> intervals.Measurement:
    pictures = pairs.picture_of if direction == "speech_to_image" else None
    return intervals.mean((ranks <= k).astype(float), pictures)


def learning_curves(runs: Sequence[Run], dev: Pairs) -> pd.DataFrame:
    """The training loss and the development recall@10 at each epoch."""
    rows = []
    for run in runs:
        which = {"encoder": run.encoder, "seed": run.seed}
        for epoch, value in enumerate(run.loss, start=1):
            rows.append(which | {"measure": "loss", "epoch": epoch} | intervals.spread([value]))
        for direction, history in run.dev_ranks.items():
            for epoch, ranks in enumerate(history):
                found = _recall(ranks, direction, dev, 10)
                rows.append(which | {"measure": direction, "epoch": epoch} | found)
    return pd.DataFrame(rows)


@Stored
def _ranks(model: GroundedModel, pairs: Pairs) -> Arrays:
    return search(model, pairs)


def recalls(runs: Sequence[Run], pairs: Pairs, ks: Sequence[int] = (1, 5, 10)) -> pd.DataFrame:
    """Recall@k both ways within a whole split, for trained and untrained models and by chance."""

    def measure(model: GroundedModel) -> pd.DataFrame:
        return pd.DataFrame(
            {"direction": direction, "k": k} | _recall(ranks, direction, pairs, k)
            for direction, ranks in _ranks(model, pairs).items()
            for k in ks
        )

    by_chance = pd.DataFrame(
        {"model": "chance", "direction": direction, "k": k} | intervals.spread([value])
        for k in ks
        for direction, value in chance(pairs.picture_of, k).items()
    )
    return pd.concat([compare(runs, measure), by_chance], ignore_index=True)
