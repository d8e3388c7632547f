"""Whether each layer's activations tell phones, syllables and words apart."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from firstwords import intervals, store
from firstwords.analysis.battery import Labelled, Probes, battery, footprint, shuffled
from firstwords.analysis.hearing import Hearing
from firstwords.analysis.listeners import LOG_MEL, Listener
from firstwords.analysis.scripts import Script
from firstwords.corpora.aligned import UNITS
from firstwords.parallel import in_parallel
from firstwords.store import Arrays, Stored

MEMORY = 5 * 2**29  # bytes for all the probes at work together, unless that leaves fewer than two


@dataclass(frozen=True, eq=False)
class Selectivity:
    """The battery on some tokens of a script, as `sample_tokens` gives them.

    Each method gives a tidy table for one listener, or for none, what chance gives: the log-mel
    input with its labels shuffled. The three tables are computed together.
    """

    script: Script
    tokens: pd.DataFrame
    probes: Probes

    def scores(self, listener: Listener | None) -> pd.DataFrame:
        """Each `measure` for each `layer` and `unit`. Chance for a UAR is given exactly."""
        scores = self._table("scores", listener)
        if not listener:
            exact = scores["measure"].str.fullmatch("(svm|knn|node)(_control)?")
            luck = 1 / scores["unit"].map(self.tokens.groupby("unit")["rank"].nunique())
            scores.loc[exact, ["value", "low", "high"]] = (
                luck[exact].to_numpy()[:, None].repeat(3, 1)
            )
        return scores

    def confusions(self, listener: Listener | None) -> pd.DataFrame:
        """The share of each `said` type's held-out tokens that the SVM took for each `heard`."""
        return self._table("confusions", listener).assign(low=np.nan, high=np.nan)

    def maps(self, listener: Listener | None) -> pd.DataFrame:
        """Where each type's mean lies, `x` and `y`, on the two main axes of a layer's types."""
        return self._table("maps", listener)

    def _table(self, name: str, listener: Listener | None) -> pd.DataFrame:
        texts = {name: self.tokens[name].to_numpy(str) for name in ("unit", "label")}
        columns = {name: self.tokens[name].to_numpy() for name in self.tokens} | texts
        hearing = Hearing(listener or LOG_MEL, self.script)
        arrays = _selectivity(hearing, columns, self.probes, by_chance=not listener)
        return pd.DataFrame(store.under(name, arrays))


@Stored
def _selectivity(hearing: Hearing, columns: Arrays, probes: Probes, *, by_chance: bool) -> Arrays:
    everything = pd.DataFrame(columns)
    units = {unit: everything[columns["unit"] == unit] for unit in (*UNITS, "content word")}
    units = {unit: own for unit, own in units.items() if len(own)}
    types = {unit: own.drop_duplicates("rank").sort_values("rank") for unit, own in units.items()}
    rows, layers = np.unique(columns["row"]), hearing.layers

    def jobs() -> Iterator[tuple[np.ndarray, Labelled, Probes]]:
        for layer in layers:
            means = hearing.token_means(layer, rows)
            for unit, own in units.items():
                fields = own["rank"], own["sentence"], own["held_out"], types[unit]["frequency"]
                tokens = Labelled(*(field.to_numpy() for field in fields))
                tokens = shuffled(tokens, probes.seed + 1) if by_chance else tokens
                yield means[np.searchsorted(rows, own["row"])], tokens, probes

    hearing.complete()
    workers = max(2, MEMORY // footprint(max(map(len, units.values())), hearing.nodes))
    places = [{"layer": layer, "unit": unit} for layer in layers for unit in units]
    tables: dict[str, list[dict[str, Any]]] = {"scores": [], "confusions": [], "maps": []}
    done = in_parallel(battery, jobs(), "probing", total=len(places), most=workers, threads=True)
    # Set here too, since threads that each set and restore the filters can undo one another's.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        results = list(done)
    for found, place in zip(results, places, strict=True):
        labels, counts = types[str(place["unit"])]["label"].tolist(), found["confusions"]
        tables["scores"] += [place | {"measure": m} | row for m, row in found["scores"].items()]
        tables["maps"] += [
            place | {"label": label, "x": x, "y": y}
            for label, (x, y) in zip(labels, found["map"], strict=True)
        ]
        asked = counts.sum(axis=1)
        tables["confusions"] += [
            place
            | {
                "said": labels[i],
                "heard": labels[j],
                "value": counts[i, j] / asked[i],
                "n": asked[i],
            }
            for i, j in np.argwhere(counts)
        ]
    return {
        f"{name}/{column}": values
        for name, table in tables.items()
        for column, values in intervals.columns(table).items()
    }
