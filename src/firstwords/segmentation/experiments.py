"""Many chains in, one tidy table out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from firstwords import intervals
from firstwords.corpora.phonemes import Segmentation
from firstwords.segmentation.chains import Chain, Job, run_all
from firstwords.segmentation.scores import NINE, score

Conditions = Mapping[str, Any]


@dataclass(frozen=True)
class Trial:
    """A chain to run, the conditions to file it under, and the gold that only the scorer sees."""

    conditions: Conditions
    job: Job
    gold: Segmentation | None


Outcome = tuple[Trial, Chain]


def run(trials: Sequence[Trial]) -> list[Outcome]:
    """Run all the trials' chains, in parallel and through the store."""
    return list(zip(trials, run_all([trial.job for trial in trials]), strict=True))


def measures(found: Segmentation, gold: Segmentation | None) -> dict[str, float]:
    """The nine scores in percent, if there is a gold; and two measures that need none."""
    scores = score(found, gold) if gold else {}
    nine = {short: 100 * scores[name] for short, name in NINE.items() if scores}
    tokens = int(found.boundaries.sum())
    return nine | {
        "word length": len(found.corpus.units) / tokens,
        "words an utterance": tokens / len(found.corpus.ends),
    }


def token_f(found: Segmentation, gold: Segmentation) -> float:
    """Token F in percent."""
    return measures(found, gold)["F"]


def summarise(results: Iterable[tuple[Conditions, Mapping[str, float]]]) -> pd.DataFrame:
    """The mean, lowest and highest of each measure over the results that share their conditions."""
    groups: dict[tuple[tuple[str, Any], ...], list[float]] = {}
    for conditions, measured in results:
        for name, value in measured.items():
            groups.setdefault((*conditions.items(), ("measure", name)), []).append(value)
    return pd.DataFrame(dict(which) | intervals.spread(values) for which, values in groups.items())


def final_scores(outcomes: Iterable[Outcome]) -> pd.DataFrame:
    """Score the last state of each chain."""
    return summarise(
        (trial.conditions, measures(chain.segmentation, trial.gold)) for trial, chain in outcomes
    )
