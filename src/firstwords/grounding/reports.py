"""The tables that describe trained models: their layers, learning curves and recall."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from firstwords import intervals
from firstwords.corpora.captions import Split
from firstwords.grounding.model import GroundedModel
from firstwords.grounding.pairs import Pairs, by_voice
from firstwords.grounding.retrieval import chance
from firstwords.grounding.runs import Run, compare
from firstwords.grounding.training import search
from firstwords.store import Arrays, Stored

KS = (1, 5, 10)


def architectures(runs: Sequence[Run]) -> pd.DataFrame:
    """The size, frame step and receptive field of every layer, read from the networks."""
    rows = [
        (encoder, number, layer.nodes, round(1000 * layer.step_seconds), layer.field_ms)
        for encoder, model in {run.encoder: run.trained for run in runs}.items()
        for number, layer in enumerate(model.encoder.layers[1:], start=1)
    ]
    return pd.DataFrame(rows, columns=["encoder", "layer", "nodes", "step_ms", "field_ms"])


def _recall(ranks: np.ndarray, direction: str, pairs: Pairs, k: int) -> intervals.Measurement:
    """Recall@k with its interval. Queries that tend to succeed or fail together are one group."""
    if direction == "speech_to_image":
        groups = pairs.picture_of
    else:  # Pictures with one label find much the same utterances.
        groups = pairs.label_of[np.isin(pairs.label_of, pairs.label_of[pairs.picture_of])]
    return intervals.share(ranks <= k, np.unique_inverse(groups)[1])


def learning_curves(runs: Sequence[Run], dev: Pairs) -> pd.DataFrame:
    """At each epoch, the training loss, the minutes spent and the development recall@`dev.k`."""
    rows = []
    for run in runs:
        which = {"encoder": run.encoder, "seed": run.seed}
        for epoch, value in enumerate(run.loss, start=1):
            rows.append(which | {"measure": "loss", "epoch": epoch} | intervals.spread([value]))
        for direction, history in run.dev_ranks.items():
            for epoch, ranks in enumerate(history):
                found = _recall(ranks, direction, dev, dev.k)
                rows.append(which | {"measure": direction, "epoch": epoch} | found)
        for epoch, seconds in enumerate([0, *run.seconds]):
            spent = intervals.spread([seconds / 60])
            rows.append(which | {"measure": "minutes", "epoch": epoch} | spent)
    return pd.DataFrame(rows)


@Stored
def _ranks(model: GroundedModel, pairs: Pairs) -> Arrays:
    return search(model, pairs)


def recall_of(model: GroundedModel, pairs: Pairs, ks: Sequence[int] = KS) -> pd.DataFrame:
    """One model's recall@k both ways within a whole split."""
    return pd.DataFrame(
        {"direction": direction, "k": k} | _recall(ranks, direction, pairs, k)
        for direction, ranks in _ranks(model, pairs).items()
        for k in ks
    )


def recall_by_chance(pairs: Pairs, ks: Sequence[int] = KS) -> pd.DataFrame:
    """The same table for a random ranking."""
    return pd.DataFrame(
        {"direction": direction, "k": k} | intervals.spread([value])
        for k in ks
        for direction, value in chance(pairs.picture_of, len(pairs.images), k, pairs.labels).items()
    )


def recalls(runs: Sequence[Run], pairs: Pairs, ks: Sequence[int] = KS) -> pd.DataFrame:
    """Recall@k both ways within a whole split, for trained and untrained models and by chance."""
    models = compare(runs, lambda model: recall_of(model, pairs, ks))
    by_chance = recall_by_chance(pairs, ks).assign(model="chance")
    return pd.concat([models, by_chance], ignore_index=True)


def recall_by_voice(run: Run, pairs: Pairs, split: Split, unheard: str) -> pd.DataFrame:
    """Recall@10 from speech to image among all pictures, for one voice and for the others."""
    names = {"heard": "heard", "unheard": f"unheard ({unheard})"}
    return pd.DataFrame(
        {"encoder": run.encoder, "seed": run.seed, "voices": names[voices]}
        | _recall(_ranks(run.trained, part)["speech_to_image"], "speech_to_image", part, 10)
        for voices, part in by_voice(pairs, split, unheard).items()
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
