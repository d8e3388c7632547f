"""The recorded comparison of every model on every corpus, and the best model's ablation."""

import time
from collections.abc import Iterator

import pandas as pd

from benchmarks.learners import QUICK
from benchmarks.timing import Row
from firstwords import tables
from firstwords.corpora.catalogue import LANGUAGES, transcript
from firstwords.corpora.transcripts import Transcript
from firstwords.parallel import in_parallel
from firstwords.segmentation import beyond, incremental
from firstwords.segmentation.experiments import measures, summarise
from firstwords.segmentation.grammar import Grammar
from firstwords.segmentation.methods import Method, named_method
from firstwords.segmentation.vowels import infer_vowels

Run = tuple[dict[str, str], tuple[Method, Transcript, int]]


def _timed(method: Method, text: Transcript, seed: int) -> dict[str, float]:
    method.segment(text.first(50).corpus)  # compiles
    start = time.process_time()
    found = method.segment(text.corpus, seed=seed)
    return {"seconds": time.process_time() - start} | measures(found, text.gold)


def _methods(text: Transcript) -> dict[str, Method]:
    """Told the vowels that it would infer, the best model makes the same run: that is left out."""
    best = {beyond.RIVAL: beyond.rival(), "best": named_method("best")}
    if text.vowels != infer_vowels(text.corpus):
        best["best, told the vowels"] = named_method("best", vowels=text.vowels)
    return QUICK | incremental.ideal() | beyond.wider() | best


def _record(runs: list[Run]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The scores over seeds, and each seed's token F."""
    done = list(in_parallel(_timed, [call for _, call in runs], "learning"))
    each = [
        which | {"seed": call[-1], "measure": "F", "value": scores["F"], "n": 1}
        for (which, call), scores in zip(runs, done, strict=True)
    ]
    return summarise(zip((which for which, _ in runs), done, strict=True)), pd.DataFrame(each)


def models() -> Iterator[Row]:
    """Write `tables/comparison/`, from five seeds with a run on each core."""
    texts = [transcript(name) for name in ("brent", *LANGUAGES)]
    table, seeds = _record(
        [
            ({"corpus": text.name, "learner": name}, (method, text, seed))
            for text in texts
            for name, method in _methods(text).items()
            for seed in incremental.seeds_for(method, range(5))
        ]
    )
    tables.save("comparison", models=table, seeds=seeds[~seeds["learner"].isin(QUICK)])
    for row in tables.select(table, corpus="brent", measure="seconds").itertuples():
        yield Row(f"{row.learner}: Brent", row.value, None, "s")


def ablation() -> Iterator[Row]:
    """Write `tables/comparison/ablation.csv`, from three seeds on Brent."""
    text = transcript("brent")
    methods = beyond.ablations(Grammar(function_words="left"))
    table, _ = _record(
        [
            ({"corpus": text.name, "learner": name}, (method, text, seed))
            for name, method in methods.items()
            for seed in range(3)
        ]
    )
    tables.save("comparison", ablation=table)
    for row in tables.select(table, measure="seconds").itertuples():
        yield Row(row.learner, row.value, None, "s")
