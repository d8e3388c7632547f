"""Several chains as one run: settling what they share, and decoding them together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from firstwords.corpora.phonemes import Segmentation
from firstwords.errors import require
from firstwords.parallel import in_parallel
from firstwords.segmentation.chains import Chain, Job, Watch, run_chain
from firstwords.segmentation.consensus import consensus
from firstwords.segmentation.grammar import SIDES, Grammar

SAMPLES = 75  # kept of each chain, of which the last third vote


@dataclass(frozen=True)
class Ensemble:
    """The chains of a run, with the jobs that they were given."""

    jobs: list[Job]
    chains: list[Chain]
    evidence: dict[str, float]  # the trial's log probability for each side of function words
    segmentation: Segmentation


def _run(jobs: Sequence[Job], watch: Watch) -> list[Chain]:
    if len(jobs) == 1:
        return [run_chain(jobs[0], watch)]
    return list(in_parallel(run_chain, [(job,) for job in jobs], "sampling", threads=True))


def _trial(job: Job, grammar: Grammar, watch: Watch) -> dict[str, float]:
    """Run a short chain for each side. Their start and their number of choices are alike."""
    plan = replace(job.plan, sweeps=-(-job.plan.sweeps // 4))
    jobs = [replace(job, model=replace(grammar, function_words=s), plan=plan) for s in SIDES]
    return {side: float(c.log_p[-1]) for side, c in zip(SIDES, _run(jobs, watch), strict=True)}


def ensemble(job: Job, chains: int, watch: Watch = iter) -> Ensemble:
    """Run so many chains of a job on every core, and decode them by minimum Bayes risk.

    With 0, one chain's last state is taken. No two seeds share a chain.
    """
    require(job.seed >= 0, f"seed must be 0 or more, not {job.seed}")
    models, evidence = [job.model] * max(chains, 1), {}
    if isinstance(grammar := job.model, Grammar):
        if grammar.function_words == "learned":
            evidence = _trial(job, grammar.fitted(job.corpus, 1), watch)
            grammar = replace(grammar, function_words=max(SIDES, key=evidence.__getitem__))
        shapes = [grammar.fitted(job.corpus, number) for number in (0, 1)]
        models = [shapes[number % 2] for number in range(len(models))]
    jobs = [
        replace(job, model=model, seed=job.seed * len(models) + number, samples=SAMPLES)
        for number, model in enumerate(models)
    ]
    done = _run(jobs, watch)
    late = np.vstack([chain.packed[3 * chain.sweeps > 2 * job.plan.sweeps] for chain in done])
    return Ensemble(jobs, done, evidence, consensus(job.corpus, late if chains else late[-1:]))
