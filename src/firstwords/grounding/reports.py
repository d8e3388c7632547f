"""The tables that describe trained models: their layers, learning curves and recall."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from firstwords import intervals
from firstwords.corpora.captions import Split
from firstwords.grounding.model import GroundedModel
from firstwords.grounding.pairs import Pairs, spoken_by
from firstwords.grounding.retrieval import chance
from firstwords.grounding.runs import Run, compare
from firstwords.grounding.training import search
from firstwords.store import Arrays, Stored


def architectures(runs: Sequence[Run]) -> pd.DataFrame:
    """The size, frame step and receptive field of every layer, read from the networks."""
    rows = [
        (encoder, number, layer.nodes, round(1000 * layer.step_seconds), layer.field_ms)
        for encoder, model in {run.encoder: run.trained for run in runs}.items()
        for number, layer in enumerate(model.encoder.layers[1:], start=1)
    ]
    return pd.DataFrame(rows, columns=["encoder", "layer", "nodes", "step_ms", "field_ms"])


def _recall(ranks: np.ndarray, direction: str, pairs: Pairs, k: int) -> intervals.Measurement:
    pictures = np.unique_inverse(pairs.picture_of)[1] if direction == "speech_to_image" else None
    return intervals.mean((ranks <= k).astype(float), pictures)


def learning_curves(runs: Sequence[Run], dev: Pairs) -> pd.DataFrame:
    """At each epoch, the training loss, the minutes spent and the development recall@10."""
    rows = []
    for run in runs:
        which = {"encoder": run.encoder, "seed": run.seed}
        for epoch, value in enumerate(run.loss, start=1):
            rows.append(which | {"measure": "loss", "epoch": epoch} | intervals.spread([value]))
        for direction, history in run.dev_ranks.items():
            for epoch, ranks in enumerate(history):
                found = _recall(ranks, direction, dev, 10)
                rows.append(which | {"measure": direction, "epoch": epoch} | found)
        for epoch, seconds in enumerate([0, *run.seconds]):
            spent = intervals.spread([seconds / 60])
            rows.append(which | {"measure": "minutes", "epoch": epoch} | spent)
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
        for direction, value in chance(pairs.picture_of, len(pairs.images), k).items()
    )
    return pd.concat([compare(runs, measure), by_chance], ignore_index=True)


def recall_by_voice(run: Run, pairs: Pairs, split: Split, unheard: str) -> pd.DataFrame:
    """Recall@10 from speech to image among all pictures, for one voice and for the others."""
    found, apart = _ranks(run.trained, pairs)["speech_to_image"], spoken_by(split, unheard)
    return pd.DataFrame(
        {"encoder": run.encoder, "seed": run.seed, "voices": name}
        | _recall(found[mask], "speech_to_image", pairs.only(mask), 10)
        for name, mask in {"heard": ~apart, f"unheard ({unheard})": apart}.items()
        if mask.any()
    )


def race(runs: Mapping[str, Sequence[Run]], dev: Pairs) -> pd.DataFrame:
    """The learning curves of some runs of each recipe, by its name."""
    curves = [learning_curves(some, dev).assign(recipe=name) for name, some in runs.items()]
    return pd.concat(curves, ignore_index=True)


def time_to_match(table: pd.DataFrame) -> tuple[float, pd.Series]:
    """From a `race`: the paper recipe's best recall@10, and each recipe's minutes to reach it."""
    wide = table.pivot_table("value", ["recipe", "epoch"], "measure")
    goal = wide.loc["paper", "speech_to_image"].max()
    minutes = wide["minutes"].where(wide["speech_to_image"] >= goal, np.inf)
    return goal, minutes.groupby("recipe").min()
