"""Several chains as one run: settling what they share, and decoding them together."""

from dataclasses import dataclass, replace

import numpy as np

from firstwords.corpora.phonemes import Segmentation
from firstwords.errors import require
from firstwords.segmentation.chains import Chain, Job, Watch, choose_side, run_in_threads
from firstwords.segmentation.consensus import consensus
from firstwords.segmentation.grammar import Grammar

SAMPLES = 75  # kept of each chain, of which the last third vote


@dataclass(frozen=True)
class Ensemble:
    """The chains of a run, with the jobs that they were given."""

    jobs: list[Job]
    chains: list[Chain]
    evidence: dict[str, float]  # the trial's log probability for each side of function words
    segmentation: Segmentation


def ensemble(job: Job, chains: int, watch: Watch = iter) -> Ensemble:
    """Run so many chains of a job on every core, and decode them by minimum Bayes risk.

    With 0, one chain's last state is taken. No two seeds share a chain.
    """
    require(job.seed >= 0, f"seed must be 0 or more, not {job.seed}")
    models = [job.model] * max(chains, 1)
    evidence: dict[str, float] = {}
    if isinstance(job.model, Grammar):
        grammar, evidence = choose_side(job, job.model, watch)
        shapes = [grammar.fitted(job.corpus, number) for number in (0, 1)]
        models = [shapes[number % 2] for number in range(len(models))]
    jobs = [
        replace(job, model=model, seed=job.seed * len(models) + number, samples=SAMPLES)
        for number, model in enumerate(models)
    ]
    done = run_in_threads(jobs, watch)
    late = np.vstack([chain.packed[3 * chain.sweeps > 2 * job.plan.sweeps] for chain in done])
    return Ensemble(jobs, done, evidence, consensus(job.corpus, late if chains else late[-1:]))
