"""The experiments of "Using Context to Improve Word Segmentation", run as the paper ran them.

The scorecard judges the paper by these runs. Unless a run's name says otherwise, it has the paper's
sampler, schedule, phoneme distribution and first 100 utterances, and its score is the mean over
every tenth state after the burn-in. Each chain is kept apart, so that a mean can have an interval.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from firstwords import intervals
from firstwords.corpora.phonemes import Segmentation, from_words
from firstwords.corpora.transcripts import Transcript
from firstwords.segmentation import prior_words
from firstwords.segmentation.chains import Job, run_chain
from firstwords.segmentation.diagnostics import KINDS, token_kinds
from firstwords.segmentation.experiments import measures
from firstwords.segmentation.models import Bigram, Unigram, Vocabulary
from firstwords.segmentation.replication import PAPERS_UNIGRAM, THINNING, flipped, papers_schedule
from firstwords.segmentation.sampler import log_probability, schedule
from firstwords.store import Arrays, Stored

TOY, EXCERPT = 10, 100  # the two numbers of utterances that the paper uses
BOOSTS = (10.0, 1000.0, math.inf)  # The paper does not say which b its figure has.
FEW_WORDS = 10  # the size of vocabulary at which the paper finds a dip


@dataclass(frozen=True)
class Effort:
    """How long and how often to run. The sweeps are the paper's and those of Goldwater et al."""

    sweeps: int = 11_000
    goldwater_sweeps: int = 20_000
    chains: int = 10
    slow_chains: int = 5  # for the runs on the whole corpus, other than that of table 1
    vocabularies: int = 30


class Run(NamedTuple):
    """A named chain. With `scored`, only that many utterances from the start count."""

    name: str
    job: Job
    gold: Segmentation
    scored: int = 0


def _gold(text: Transcript) -> Segmentation:
    assert text.gold is not None, "the paper's claims are about a corpus with true boundaries"
    return text.gold


def _papers_run(name: str, text: Transcript, sweeps: int, seed: int, **changes: object) -> Run:
    """Sections 5.2 and 5.5: the paper's own run of its unigram model, with some changes."""
    plan = papers_schedule(sweeps)
    job = Job(text.corpus, PAPERS_UNIGRAM, plan, seed, samples=sweeps // THINNING)
    return Run(name, replace(job, **changes), _gold(text))  # type: ignore[arg-type]


def _on_the_whole_corpus(text: Transcript, effort: Effort, seed: int) -> Iterator[Run]:
    """What the paper quotes from Goldwater et al., who score the last state of a chain."""
    gold, plan = _gold(text), schedule("site", effort.goldwater_sweeps)
    yield Run("Goldwater's unigram", Job(text.corpus, Unigram(), plan, seed), gold)
    if seed < effort.slow_chains:
        yield Run("Goldwater's bigram", Job(text.corpus, Bigram(), plan, seed), gold)
        yield _papers_run("whole corpus", text, effort.sweeps, seed)
        yield _papers_run(
            "whole corpus, from the truth", text, effort.sweeps, seed, initial=gold.boundaries
        )


def _on_the_excerpt(text: Transcript, sweeps: int, seed: int) -> Iterator[Run]:
    unigram = _papers_run("unigram", text, sweeps, seed)
    yield unigram
    yield unigram._replace(name="unigram, scored on the toy corpus", scored=TOY)
    yield _papers_run("ten times the sweeps", text, 10 * sweeps, seed, samples=unigram.job.samples)
    yield _papers_run("no annealing", text, sweeps, seed, plan=replace(unigram.job.plan, hottest=1))
    yield _papers_run("uniform phonemes", text, sweeps, seed, model=Unigram(phonemes="uniform"))
    bigram = Bigram(phonemes="empirical", backoff="types")
    yield _papers_run("bigram", text, sweeps, seed, model=bigram)


def _on_the_toy_corpus(text: Transcript, sweeps: int, seed: int) -> Iterator[Run]:
    toy = _papers_run("toy", text, sweeps, seed)
    yield toy
    for alpha0 in (5.0, 100.0, 500.0):
        model = replace(PAPERS_UNIGRAM, alpha0=alpha0)
        yield _papers_run(f"toy, alpha0 = {alpha0:g}", text, sweeps, seed, model=model)
    for p_stop in (0.1, 0.9):
        model = replace(PAPERS_UNIGRAM, p_stop=p_stop)
        yield _papers_run(f"toy, p_stop = {p_stop:g}", text, sweeps, seed, model=model)
    # Section 6.4 hands its start to "our sampling procedure". In case that meant no annealing,
    # which would keep more of the start, both are run.
    plans = {"annealed": toy.job.plan, "not annealed": replace(toy.job.plan, hottest=1)}
    for flips in (1, 1000, 100_000):
        start = flipped(toy.gold, flips, seed)
        for how, plan in plans.items():
            name = f"toy, {flips} flips, {how}"
            yield _papers_run(name, text, sweeps, seed, initial=start, plan=plan)


def _with_known_words(text: Transcript, sweeps: int, seed: int) -> Iterator[Run]:
    """Section 6.5. The seed draws the vocabulary as well as the chain."""
    order = prior_words.learning_order(_gold(text), seed)
    few, unknown = order[:FEW_WORDS], order[FEW_WORDS:]
    contractions = prior_words.contractions_of(few, text)
    vocabularies = {
        "few words": few,
        "few words and their contractions": few + contractions,
        "few words and as many others": few + prior_words.look_alikes(contractions, unknown, text),
        "all words": order,
    }
    yield _papers_run("no words", text, sweeps, seed)
    for boost in BOOSTS:
        for name, words in vocabularies.items():
            known = Vocabulary(tuple(words), boost=boost)
            yield _papers_run(f"{name}, b = {boost:g}", text, sweeps, seed, vocabulary=known)


def _first(segmentation: Segmentation, utterances: int) -> Segmentation:
    return from_words(segmentation.utterances()[:utterances]) if utterances else segmentation


@Stored
def _chain_scores(job: Job, gold: Segmentation, scored: int) -> Arrays:
    """The mean of each measure over the states after the burn-in, or else of the last state."""
    chain, truth, rows = run_chain(job), _first(gold, scored), []
    after_burn_in = (chain.sweeps > job.plan.annealed) | (chain.sweeps == job.plan.sweeps)
    for index in np.flatnonzero(after_burn_in).tolist():
        found = _first(chain.sample(index), scored)
        split = token_kinds(found, truth) == KINDS.index("part of a word")
        rows.append(measures(found, truth) | {"parts of words": 100 * split.mean()})
    means = {name: values.mean() for name, values in intervals.columns(rows).items()}
    means["true word length"] = measures(truth, None)["word length"]
    if isinstance(job.model, Unigram):  # Only its probability is exact.
        means["log P"] = log_probability(chain.segmentation, job.model)
        means["true log P"] = log_probability(gold, job.model)
    return {name: np.array(value) for name, value in means.items()}


def chain_scores(text: Transcript, effort: Effort) -> pd.DataFrame:
    """Run every experiment. There is a row for each `run`, `seed` and `measure`."""
    toy, excerpt, runs = text.first(TOY), text.first(EXCERPT), list[Run]()
    for seed in range(effort.chains):
        runs += _on_the_whole_corpus(text, effort, seed)
        runs += _on_the_excerpt(excerpt, effort.sweeps, seed)
        runs += _on_the_toy_corpus(toy, effort.sweeps, seed)
    for seed in range(effort.vocabularies):
        runs += _with_known_words(excerpt, effort.sweeps, seed)
    results = _chain_scores.map([(run.job, run.gold, run.scored) for run in runs], "sampling")
    return pd.DataFrame(
        {"run": run.name, "seed": run.job.seed, "measure": name, "value": float(value), "n": 1}
        for run, scores in zip(runs, results, strict=True)
        for name, value in scores.items()
    )
