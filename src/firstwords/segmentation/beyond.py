"""Experiments on the models that go beyond the bigram."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from firstwords import evidence
from firstwords.corpora.transcripts import Transcript
from firstwords.segmentation.experiments import measures
from firstwords.segmentation.grammar import Grammar
from firstwords.segmentation.incremental import as_heard, seeds_for
from firstwords.segmentation.methods import CHAINS, Method, named_method

# Each wider model, and what it has to beat.
PREDICTIONS = [
    ("trigram", "bigram, ideal"),
    ("trigram, inferred", "bigram, inferred"),
    ("bidirectional", "bigram, ideal"),
    ("bidirectional", "forward twice"),
]
RIVAL = "bigram, inferred, consensus"


def wider(sweeps: int | None = None) -> dict[str, Method]:
    """The models that `PREDICTIONS` names, each scored by its last state."""
    settings: dict[str, tuple[str, dict[str, Any]]] = {
        "bigram, ideal": ("bigram", {}),
        "trigram": ("trigram", {}),
        "bidirectional": ("bidirectional", {}),
        "forward twice": ("bidirectional", {"direction": "forward"}),
        "bigram, inferred": ("bigram", {"inferred": True}),
        "trigram, inferred": ("trigram", {"inferred": True}),
    }
    return {
        label: named_method(model, sweeps=sweeps, **changes)
        for label, (model, changes) in settings.items()
    }


def rival(sweeps: int = 100, chains: int = CHAINS) -> Method:
    """The bigram model with the best model's advantages: inference, and a consensus of chains."""
    return named_method("bigram", sweeps=sweeps, chains=chains, inferred=True)


def ablations(whole: Grammar, sweeps: int | None = None) -> dict[str, Method]:
    """A grammar with two chains, and the same less one assumption at a time."""
    other = "right" if whole.function_words == "left" else "left"
    changes: dict[str, dict[str, Any]] = {
        "everything": {},
        "function words on the other side": {"function_words": other},
        "no function words": {"function_words": "none"},
        "one level of phrases": {"collocations": 1},
        "no phrases or function words": {"collocations": 0},
        "only stems and endings": {"shape": "stems"},
        "only remembered syllables": {"shape": "syllables"},
        "only onsets, nuclei and codas": {"shape": "clusters"},
        "word edges not apart": {"edges": False},
        "no syllables": {"shape": "none"},
    }
    if whole.shape == "given":  # Syllables have no parts to take away.
        changes = {name: each for name, each in changes.items() if not {"shape", "edges"} & {*each}}
    two = named_method("best", sweeps=sweeps, chains=2)
    methods = {name: replace(two, model=replace(whole, **each)) for name, each in changes.items()}
    return methods | {"one chain's last state": replace(two, model=whole, chains=0)}


def by_seed(text: Transcript, methods: Mapping[str, Method], seeds: Sequence[int]) -> pd.DataFrame:
    """A row for each measure of each method's run with each seed.

    A method that draws nothing at random is run with the first seed only.
    """
    used = [seed for method in methods.values() for seed in seeds_for(method, seeds)]
    runs = zip(as_heard(text.corpus, methods, seeds), used, strict=True)
    return pd.DataFrame(
        {"corpus": "this run", "learner": name, "seed": seed, "measure": measure, "value": value}
        for (name, found), seed in runs
        for measure, value in measures(found, text.gold).items()
    )


def paired(runs: pd.DataFrame, pairs: list[tuple[str, str]]) -> pd.DataFrame:
    """Each model's gain on its rival, seed by seed, with a 95% t interval and a verdict.

    `runs` has a `value` for each `corpus`, `learner` and `seed`.
    """
    rows = []
    for corpus, own in runs.groupby("corpus", sort=False):
        values = own.pivot_table("value", "seed", "learner")
        for model, other in pairs:
            gains = (values[model] - values[other]).dropna()
            gain = evidence.mean_of_runs(gains)
            which = {"corpus": corpus, "model": model, "against": other}
            judged = {"verdict": evidence.direction(gain), **gain._asdict(), "n": len(gains)}
            rows.append(which | judged)
    return pd.DataFrame(rows)
