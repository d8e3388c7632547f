"""Small runs for the figures that a reader can play with."""

import itertools
from collections.abc import Sequence

from firstwords.corpora.phonemes import Corpus, Segmentation
from firstwords.segmentation.chains import Job, run_all
from firstwords.segmentation.models import Model, Unigram
from firstwords.segmentation.sampler import random_segmentation, schedule, sweeps

STEPS = 40


def gibbs_steps(corpus: Corpus, model: Model, seed: int) -> dict[str, Segmentation]:
    """The random start and each state of a short annealed one-site chain, under a title."""
    start, plan = random_segmentation(corpus, seed), schedule("site", STEPS)
    return {"random start": start} | {
        f"sweep {n}, 1/γ = {plan.beta(n):.1f}": Segmentation(corpus, cuts.copy())
        for n, cuts in enumerate(sweeps(start, model, plan, seed), start=1)
    }


def over_grid(
    corpus: Corpus, alphas: Sequence[float], stops: Sequence[float], sweeps: int, seed: int
) -> dict[tuple[float, float], Segmentation]:
    """The unigram learner's last state under the block sampler, for each α0 with each p#."""
    points, plan = list(itertools.product(alphas, stops)), schedule("block", sweeps)
    chains = run_all([Job(corpus, Unigram(*point), plan, seed) for point in points])
    return {point: chain.segmentation for point, chain in zip(points, chains, strict=True)}
