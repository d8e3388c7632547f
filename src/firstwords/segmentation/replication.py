"""The experiments of "Using Context to Improve Word Segmentation", and their controls."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from firstwords.corpora.phonemes import Segmentation, from_words
from firstwords.corpora.transcripts import Transcript
from firstwords.errors import require
from firstwords.segmentation.chains import Chain, Job, run_all
from firstwords.segmentation.experiments import (
    Outcome,
    Trial,
    final_scores,
    measures,
    run,
    summarise,
)
from firstwords.segmentation.models import Bigram, Model, Unigram
from firstwords.segmentation.sampler import Schedule, log_probability, schedule

THINNING = 10
PAPERS_UNIGRAM = Unigram(phonemes="empirical")


def seeds(first: int, count: int) -> range:
    """The seeds of some chains."""
    require(first >= 0 and count >= 1, "seed must be 0 or more, and there must be a chain to run")
    return range(first, first + count)


def compare_samplers(
    text: Transcript, models: Mapping[str, Model], sweeps: Mapping[str, int], chains: range
) -> list[Outcome]:
    """Run each model with each sampler for its number of sweeps, tracing the log probability."""
    return run(
        [
            Trial(
                {"model": name, "sampler": sampler},
                Job(text.corpus, model, schedule(sampler, count), seed, samples=100, traced=True),
                text.gold,
            )
            for name, model in models.items()
            for sampler, count in sweeps.items()
            for seed in chains
        ]
    )


@dataclass(frozen=True)
class Excerpts:
    """The first utterances of a corpus, at several sizes, each with the seeds to run it with."""

    parts: Sequence[tuple[Transcript, range]]

    def trials(self, model: Model, plan: Schedule, /, **conditions: object) -> list[Trial]:
        """A trial for each excerpt and seed."""
        return [
            Trial(
                {"utterances": len(text.corpus.ends), **conditions},
                Job(text.corpus, model, plan, seed),
                text.gold,
            )
            for text, chains in self.parts
            for seed in chains
        ]


def excerpts(text: Transcript, sizes: Sequence[int], chains: range, whole_chains: int) -> Excerpts:
    """Cut a corpus to each size. Size 0, the whole of it, gets at most `whole_chains` chains."""
    require(sizes and whole_chains >= 1, "give at least one size, and at least one chain")
    parts = [(text.first(size), chains if size else chains[:whole_chains]) for size in sizes]
    return Excerpts(list({len(part.corpus.ends): (part, s) for part, s in parts}.values()))


def papers_schedule(sweeps: int) -> Schedule:
    """Section 5.2: the first eleventh of the run is burn-in, and is annealed."""
    require(sweeps >= 110, f"the paper's schedule needs at least 110 sweeps, not {sweeps}")
    return Schedule(("site",), sweeps, annealed=sweeps // 11)


def papers_runs(parts: Excerpts, sweeps: int) -> list[Outcome]:
    """The runs behind the paper's table 1, with every tenth state kept."""
    trials = parts.trials(PAPERS_UNIGRAM, papers_schedule(sweeps))
    return run([replace(t, job=replace(t.job, samples=sweeps // THINNING)) for t in trials])


def sample_scores(outcomes: Sequence[Outcome]) -> list[pd.DataFrame]:
    """For each chain, the measures of every state that was kept, indexed by sweep."""
    return [
        pd.DataFrame(
            [measures(chain.sample(i), trial.gold) for i in range(len(chain.sweeps))], chain.sweeps
        )
        for trial, chain in outcomes
    ]


def estimators(outcomes: Sequence[Outcome], scores: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """What burn-in, thinning and averaging do to the scores."""

    def results() -> Iterator[tuple[dict[str, object], dict[str, float]]]:
        for (trial, chain), table in zip(outcomes, scores, strict=True):
            kept = table[table.index > trial.job.plan.annealed]
            vote = Segmentation(chain.corpus, chain.probabilities > 0.5)
            for name, measured in {
                "mean of samples": kept.mean(),
                "thinned ten times more": kept.iloc[::-10].mean(),
                "burn-in left in": table.mean(),
                "last sample": table.iloc[-1],
                "vote of samples": measures(vote, trial.gold),
            }.items():
                yield {**trial.conditions, "estimate": name}, dict(measured)

    return summarise(results())


def score_traces(outcomes: Sequence[Outcome], scores: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The measures at about fifty points along the runs."""
    return summarise(
        ({**trial.conditions, "sweep": sweep}, dict(row))
        for (trial, _), table in zip(outcomes, scores, strict=True)
        for sweep, row in table.iloc[:: max(1, len(table) // 50)].iterrows()
    )


def vary(parts: Excerpts, sweeps: int, **settings: Sequence[float]) -> pd.DataFrame:
    """Section 6.2: change one setting of the paper's unigram model at a time."""
    trials = []
    for name, values in settings.items():
        for value in values:
            model = replace(PAPERS_UNIGRAM, **{name: float(value)})  # type: ignore[arg-type]
            trials += parts.trials(model, schedule("block", sweeps), parameter=name, setting=value)
    return final_scores(run(trials))


def phoneme_distributions(parts: Excerpts, sweeps: int) -> pd.DataFrame:
    """Section 5.5: uniform against empirical phonemes."""
    trials = []
    for phonemes in ("uniform", "empirical"):
        model = Unigram(phonemes=phonemes)
        trials += parts.trials(model, schedule("block", sweeps), phonemes=phonemes)
    return final_scores(run(trials))


def against_the_truth(papers: Sequence[Outcome], parts: Excerpts, sweeps: int) -> pd.DataFrame:
    """Section 6.3: how the paper's model rates its runs, the block sampler's, and the gold."""
    trials = parts.trials(PAPERS_UNIGRAM, schedule("block", sweeps))
    results = []
    for (trial, site), (_, block) in zip(papers, run(trials), strict=True):
        states = {"site sampler": site.segmentation, "block sampler": block.segmentation}
        for name, state in (states | {"true words": trial.gold}).items():
            if state:
                cost = {"−log P": -log_probability(state, PAPERS_UNIGRAM)}
                results.append(
                    ({**trial.conditions, "state": name}, cost | measures(state, trial.gold))
                )
    return summarise(results)


def flipped(gold: Segmentation, k: int, seed: int) -> np.ndarray:
    """The gold boundaries after k flips at random sites. A site may be flipped back."""
    require(k >= 0, f"flips must be 0 or more, not {k}")
    sites, boundaries = np.flatnonzero(~gold.corpus.final), gold.boundaries.copy()
    if len(sites):
        times = np.random.default_rng(seed).multinomial(k, np.full(len(sites), 1 / len(sites)))
        boundaries[sites] ^= times % 2 == 1
    return boundaries


def nice_starts(parts: Excerpts, sweeps: int, flips: Sequence[int]) -> pd.DataFrame:
    """Section 6.4: start near the gold, and do not anneal, which would wipe the start out.

    This is the one experiment whose learner is shown gold boundaries.
    """
    trials = [
        replace(trial, job=replace(trial.job, initial=flipped(trial.gold, k, trial.job.seed)))
        for k in flips
        for trial in parts.trials(PAPERS_UNIGRAM, Schedule(("site",), sweeps, 0), flips=k)
        if trial.gold
    ]
    return final_scores(run(trials))


def bigram_runs(papers: Sequence[Outcome], parts: Excerpts, sweeps: int) -> list[Outcome]:
    """Section 6.6 in numbers: the paper's unigram runs, then the same with each bigram back-off."""
    trials = []
    for backoff in ("tables", "types"):
        model = Bigram(phonemes="empirical", backoff=backoff)
        trials += parts.trials(model, papers_schedule(sweeps), model=f"bigram, {backoff}")
    unigram = [(replace(t, conditions={**t.conditions, "model": "unigram"}), c) for t, c in papers]
    return unigram + run(trials)


def shuffled(gold: Segmentation, seed: int) -> Segmentation:
    """The same words dealt at random into utterances of as many words, so none predicts another."""
    words = gold.words()
    deck = (words[index] for index in np.random.default_rng(seed).permutation(len(words)))
    return from_words(list(islice(deck, len(line))) for line in gold.utterances())


def shuffled_control(gold: Segmentation, model: Model, sweeps: int, chains: range) -> pd.DataFrame:
    """A model's scores on a corpus with its word order destroyed."""
    corpora, plan = [shuffled(gold, seed) for seed in chains], schedule("block", sweeps)
    trials = [
        Trial({"order": "shuffled"}, Job(text.corpus, model, plan, seed), text)
        for seed, text in zip(chains, corpora, strict=True)
    ]
    return final_scores(run(trials))


def backoff_distances(sweeps: int, seed: int) -> pd.DataFrame:
    """How far type back-off lies from the exact model, in total variation, on tiny corpora.

    A second chain of the exact model shows how much of a distance is noise.
    """
    plan, rows = Schedule(("site",), sweeps, 0), []
    for model in (Bigram(), Bigram(alpha0=20, p_stop=0.5)):
        for lines in (["aaaa"], ["abab", "ab"], ["ab"] * 4):
            job = Job(
                from_words([line] for line in lines).corpus, model, plan, seed, samples=sweeps
            )
            types = replace(job, model=replace(model, backoff="types"))
            exact, *others = run_all([job, types, replace(job, seed=seed + 1)])
            which = {"α₀, p#": f"{model.alpha0:g}, {model.p_stop:g}", "corpus": " / ".join(lines)}
            distances = (_distance(exact, other) for other in others)
            rows.append((which, dict(zip(["type back-off", "noise"], distances, strict=True))))
    return summarise(rows)


def _distance(a: Chain, b: Chain) -> float:
    visits = Counter(map(bytes, a.packed))
    visits.subtract(map(bytes, b.packed))
    return sum(map(abs, visits.values())) / (2 * len(a.packed))
