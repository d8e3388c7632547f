"""Every way to find words in sound, tuned on some speech and scored on other speech."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from firstwords import intervals
from firstwords.analysis.boundaries import anywhere
from firstwords.analysis.findings import against
from firstwords.analysis.listeners import LOG_MEL, Listener
from firstwords.analysis.subjects import Subject
from firstwords.corpora.aligned import AlignedSpeech
from firstwords.errors import require
from firstwords.joining.cues import FORMS, Cue
from firstwords.joining.earning import LEARNERS
from firstwords.joining.finders import Finder, Search
from firstwords.joining.layers import hear
from firstwords.joining.noise import error_rate
from firstwords.joining.scoring import Answers
from firstwords.joining.strings import has_tier
from firstwords.store import Arrays, Stored
from firstwords.tables import MEASUREMENT, pool, select, stack

PART_ONE, PEAKS, UNITS, JOINED = "Part I's peaks", "peaks, any two curves", "segmenter", "joined"
BIASES, WEIGHTS = (1, 0, -1, -2, -3), (0.5, 1, 2)


@dataclass(frozen=True)
class Grid:
    """The units that are tried, and how long a chain is."""

    kinds: Sequence[int] = (32, 64, 128)
    patience: Sequence[float] = (0.01, 0.025, 0.08)
    sweeps: int = 200

    def __post_init__(self) -> None:
        require(min(self.kinds) >= 2, f"kinds must be 2 or more, not {self.kinds}")
        require(min(self.patience) >= 0, f"patience must be 0 or more, not {self.patience}")


def _peak_finders(search: Search) -> dict[str, Finder]:
    def best(choices: Sequence[tuple[Cue, ...]]) -> Finder:
        return max(map(search.picker, choices), key=lambda tuned: tuned[0])[1]

    every = [Cue(place, form) for place in search.layers for form in FORMS]
    one = best([(cue,) for cue in every]).cues
    return {
        PART_ONE: best([(cue,) for cue in every if cue.in_part_one]),
        PEAKS: best([one, *((*one, cue) for cue in every if cue not in one)]),
    }


def _segmenters(
    search: Search, units: Mapping[str, Sequence[Any]], peaks: Finder, seed: int
) -> dict[str, Finder]:
    options = {**units, "model": list(LEARNERS), "bias": BIASES}
    start = Finder(**{name: values[len(values) // 2] for name, values in units.items()})
    alone = [search.tune(start, options, seed)]
    blocks = {name: values for name, values in options.items() if name != "bias"}
    alone.append(search.tune(replace(alone[0], sampler="block", bias=0), blocks, seed))
    joined = replace(alone[0], cues=peaks.cues, bias=-1)
    joined = search.tune(joined, {"weight": WEIGHTS, "bias": BIASES, **options}, seed)
    return {UNITS: search.best(alone, seed), JOINED: joined}


def _finders(
    search: Search, grid: Grid, seed: int, *, ceiling: bool
) -> dict[tuple[bool, str], Finder]:
    peaks = _peak_finders(search)
    units = {"units": list(search.layers), "patience": grid.patience, "kinds": grid.kinds}
    found = {False: peaks | _segmenters(search, units, peaks[PEAKS], seed)}
    if ceiling:
        found[True] = _segmenters(search, {"units": ["phonemes"]}, peaks[PEAKS], seed)
    return {(given, name): one for given, some in found.items() for name, one in some.items()}


def _rows(search: Search, finder: Finder, seed: int) -> Iterator[dict[str, Any]]:
    measured = search.answers.scores(search.find(finder, seed))
    if isinstance(finder.units, tuple) and has_tier(search.answers.speech, "phone"):
        strings = search.strings(finder.units, finder.kinds, finder.patience, seed)
        errors = error_rate(strings, search.answers.speech)
        measured["phoneme errors"] = intervals.spread([100 * errors])
    for measure, numbers in measured.items():
        yield {"settings": str(finder), "seed": seed, "measure": measure} | numbers


@Stored
def _contest(
    listeners: Sequence[tuple[str, Listener]],
    parts: Sequence[Answers],
    grid: Grid,
    seeds: Sequence[int],
    ceiling: bool,
) -> Arrays:
    def search(answers: Answers) -> Search:
        heard = {name: hear(each, answers.speech.clips) for name, each in listeners}
        layers = {(name, n): layer for name, some in heard.items() for n, layer in some.items()}
        return Search(answers, layers, grid.sweeps)

    finders = _finders(search(parts[0]), grid, seeds[0], ceiling=ceiling)
    test = search(parts[1])
    return intervals.columns(
        [
            {"given": given, "method": method} | row
            for seed in seeds
            for (given, method), finder in finders.items()
            for row in _rows(test, finder, seed)
        ]
    )


def contest(
    models: Sequence[Subject], dev: AlignedSpeech, test: AlignedSpeech, grid: Grid, seeds: range
) -> pd.DataFrame:
    """The scores of each `method` and `seed`, and the `settings` that `dev` chose for it.

    `input` is `trained`, `untrained`, `log-mel` or `true phonemes`. With the last, the joined model
    has the trained encoders' evidence. A seed draws the units and the chain.
    """
    parts = [Answers(dev), Answers(test)]
    inputs = {
        "trained": [(each.name, each.trained) for each in models],
        "untrained": [(each.name, each.untrained) for each in models],
        "log-mel": [("log-mel", LOG_MEL)],
    }
    tables = []
    for name, listeners in inputs.items():
        ceiling = name == "trained" and has_tier(dev, "phone") and has_tier(test, "phone")
        table = pd.DataFrame(_contest(listeners, parts, grid, list(seeds), ceiling))
        table.insert(0, "input", np.where(table.pop("given"), "true phonemes", name))
        tables.append(table)
    return pd.concat([*tables, pd.DataFrame(_by_chance(parts[1], seeds))], ignore_index=True)


def _by_chance(answers: Answers, seeds: range) -> Iterator[dict[str, Any]]:
    for seed in seeds:
        guesses = anywhere(answers.boundaries, np.random.default_rng(seed))
        which = {"input": "none", "method": "chance", "settings": "", "seed": seed}
        yield from (which | {"measure": k} | row for k, row in answers.scores(guesses).items())


def margins(scores: pd.DataFrame, measure: str = "BF") -> pd.DataFrame:
    """The joined model's lead over each other `method` of the same input, with a `verdict`.

    A method's interval spans those of its seeds, each of which comes from resampling utterances.
    """
    columns = ["input", "method", "seed", *MEASUREMENT]
    pooled = pool(select(scores, measure=measure)[columns])
    leads = {
        method: against(pooled, "method", JOINED, method)
        for method in pooled["method"].unique()
        if method != JOINED
    }
    rows = stack({k: v.drop(columns="method") for k, v in leads.items() if len(v)}, "method")
    gains = rows[["input", "method", "verdict", "gain", "gain_low", "gain_high", "n"]]
    return gains.rename(columns={"gain": "value", "gain_low": "low", "gain_high": "high"})
