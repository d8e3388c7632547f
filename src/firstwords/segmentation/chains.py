"""A corpus in, a chain of segmentations out: singly, or many at once through joblib."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from firstwords.corpora.phonemes import Corpus, Segmentation
from firstwords.equality import EqualByValue
from firstwords.errors import require
from firstwords.parallel import in_parallel
from firstwords.segmentation.grammar import SIDES, Grammar
from firstwords.segmentation.hyperparameters import p_stop
from firstwords.segmentation.known_words import require_some_to_occur
from firstwords.segmentation.models import Bigram, Model, Vocabulary
from firstwords.segmentation.sampler import (
    Schedule,
    log_probability,
    random_segmentation,
    schedule,
    states,
)
from firstwords.store import Arrays, Stored

Watch = Callable[[Iterator[Any]], Iterable[Any]]
_USUAL = schedule()  # stands for the usual schedule of whichever model a job has


@dataclass(frozen=True, eq=False)
class Job(EqualByValue):
    """All that decides a chain. It is given a corpus, which has no gold boundaries to see."""

    corpus: Corpus
    model: Model | Grammar = field(default_factory=Bigram)
    plan: Schedule = _USUAL
    seed: int = 0
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    initial: np.ndarray | None = None  # boundaries to start from, in place of random ones
    samples: int = 1  # how many states to keep, evenly spaced and ending with the last
    traced: bool = False  # whether to work out the log probability of each
    evidence: np.ndarray | None = None  # log odds from outside, for a boundary after each unit

    def __post_init__(self) -> None:
        require_corpus(self.corpus)
        require(
            isinstance(self.model, Model | Grammar),
            f"a chain needs a model such as Bigram() or Grammar(), not {self.model!r}: "
            "named_method gives the other learners",
        )
        if self.plan is _USUAL:
            object.__setattr__(self, "plan", schedule(model=self.model))


def require_corpus(corpus: object) -> None:
    """Refuse a transcript, a segmentation or a list of lines where a corpus is wanted."""
    require(
        isinstance(corpus, Corpus),
        f"a learner needs a Corpus, not a {type(corpus).__name__}: give a transcript's .corpus",
    )


@dataclass(frozen=True, eq=False)
class Chain(EqualByValue):
    """What a run leaves behind."""

    corpus: Corpus
    probabilities: np.ndarray  # of a boundary after each unit, over the sweeps at temperature 1
    sweeps: np.ndarray  # after which each sample was kept
    packed: np.ndarray  # the samples, eight boundaries to a byte
    log_p: np.ndarray  # of each sample, if the job was traced or its model is a grammar
    levels: np.ndarray  # rows of each level's last strength and discount
    p_stop: np.ndarray  # an n-gram model's last p#

    def sample(self, index: int) -> Segmentation:
        """One of the states that were kept."""
        bits = np.unpackbits(self.packed[index], count=len(self.corpus.units))
        return Segmentation(self.corpus, bits.astype(bool))

    @property
    def segmentation(self) -> Segmentation:
        """The last state, which is what Goldwater et al. score."""
        return self.sample(-1)


def _run(job: Job, watch: Watch = iter) -> Arrays:
    if isinstance(job.model, Grammar):
        require(job.initial is None, "a grammar makes its own start: leave out initial")
        grammar, _ = choose_side(job, job.model, watch)
        if grammar.shape == "both" or grammar.vowels is None:
            grammar = grammar.fitted(job.corpus, 0)
        job = replace(job, model=grammar)
    initial, plan = random_segmentation(job.corpus, job.seed), job.plan
    if job.initial is not None:
        require(job.initial.shape == job.corpus.units.shape, "initial must match the corpus")
        initial = Segmentation(job.corpus, job.initial)
    kept = {-(-plan.sweeps * n // job.samples) for n in range(1, job.samples + 1)}
    packed, log_p, votes, voters = [], [], np.zeros(len(job.corpus.units), np.int32), 0
    chain = states(initial, job.model, plan, job.seed, job.vocabulary, job.evidence)
    for sweep, state in enumerate(watch(chain), start=1):
        boundaries = state.cuts[1:]
        if plan.beta(sweep) == 1:
            votes += boundaries
            voters += 1
        if sweep in kept:
            packed.append(np.packbits(boundaries))
            if isinstance(job.model, Grammar):
                log_p.append(state.totals["log_p"].item())
            elif job.traced:
                log_p.append(log_probability(Segmentation(job.corpus, boundaries), job.model))
    return {
        "probabilities": (votes / voters).astype(np.float32),
        "sweeps": np.array(sorted(kept)),
        "packed": np.array(packed),
        "log_p": np.array(log_p),
        "levels": np.column_stack([state.levels["strength"], state.levels["discount"]]),
        "p_stop": np.array(p_stop(state)),
    }


def choose_side(job: Job, grammar: Grammar, watch: Watch) -> tuple[Grammar, dict[str, float]]:
    """The grammar with the side of its function words settled, and each side's log probability.

    If the side is to be learned, a short chain is run for each. Their start and their number of
    choices are alike.
    """
    if grammar.function_words != "learned":
        return grammar, {}
    fitted = grammar.fitted(job.corpus, 1)
    plan = replace(job.plan, sweeps=-(-job.plan.sweeps // 4), annealed=job.plan.annealed // 4)
    jobs = [replace(job, model=replace(fitted, function_words=s), plan=plan) for s in SIDES]
    chains = run_in_threads(jobs, watch)
    log_p = {side: float(chain.log_p[-1]) for side, chain in zip(SIDES, chains, strict=True)}
    return replace(grammar, function_words=max(SIDES, key=log_p.__getitem__)), log_p


def segment(
    corpus: Corpus,
    model: Model | Grammar | None = None,
    *,
    sampler: str = "block",
    sweeps: int | None = None,
    seed: int = 0,
    vocabulary: Vocabulary | None = None,
    evidence: np.ndarray | None = None,
    watch: Watch = iter,
) -> Chain:
    """Run one chain, by default of the bigram model. Nothing is stored.

    `evidence` adds to the log odds of a boundary after each unit, and needs the `site` sampler.
    `watch` wraps the sweeps as they come, as `tqdm` does. A `Grammar` is one chain here too, and
    `Method(Grammar())` gives the consensus of several, which is more accurate.

    >>> from firstwords.corpora.phonemes import from_words
    >>> from firstwords.segmentation.models import Unigram
    >>> nouns, verbs = ["dogi", "kAt", "bUni"], ["ranz", "slips", "Jumpt"]
    >>> corpus = from_words([[n + v] for n in nouns for v in verbs]).corpus
    >>> segment(corpus, Unigram(alpha0=1)).segmentation.lines()[:2]
    ['dogi ranz', 'dogi slips']
    """
    plan = schedule(sampler, sweeps, model)
    job = Job(corpus, model or Bigram(), plan, seed, vocabulary or Vocabulary(), evidence=evidence)
    require_some_to_occur(job.vocabulary, corpus)
    return run_chain(job, watch)


def run_chain(job: Job, watch: Watch = iter) -> Chain:
    """Run a job here and now, without the store."""
    return Chain(job.corpus, **_run(job, watch))


def run_in_threads(jobs: Sequence[Job], watch: Watch = iter) -> list[Chain]:
    """Run jobs on every core, without the store. Only a single job's sweeps are watched."""
    if len(jobs) == 1:
        return [run_chain(jobs[0], watch)]
    return list(in_parallel(run_chain, [(job,) for job in jobs], "sampling", threads=True))


@Stored
def _chain(job: Job) -> Arrays:
    return _run(job)


def run_all(jobs: Sequence[Job]) -> Iterator[Chain]:
    """Yield each job's chain, from the store or run in parallel by joblib's current backend.

    A chain depends on its job alone, and not on the number of workers.
    """
    results = _chain.map([(job,) for job in jobs], "sampling")
    return (Chain(job.corpus, **arrays) for job, arrays in zip(jobs, results, strict=True))
