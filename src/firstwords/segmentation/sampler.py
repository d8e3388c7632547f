"""The sampler's loop: an annealing schedule, and the moves that make up a sweep."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from firstwords.corpora.phonemes import Corpus, Segmentation
from firstwords.errors import choose, require
from firstwords.segmentation import adaptor
from firstwords.segmentation.baselines import tossed
from firstwords.segmentation.bigram import restack
from firstwords.segmentation.compiled import kernel
from firstwords.segmentation.grammar import Grammar
from firstwords.segmentation.hyperparameters import infer
from firstwords.segmentation.known_words import known_words
from firstwords.segmentation.lexicon import draw, enter
from firstwords.segmentation.models import Model, Vocabulary, is_plain
from firstwords.segmentation.site_moves import sweep_sites
from firstwords.segmentation.state import State, complete, empty_state, with_room
from firstwords.segmentation.stretches import reseat, seat_corpus
from firstwords.segmentation.type_moves import repeats, sweep_types
from firstwords.segmentation.utterance_moves import lattice, sweep_utterances

NO_VOCABULARY = Vocabulary()
ONE_SITE_ONLY = (
    "the paper's boost and type back-off are defined one site at a time: use the site sampler"
)
PLAIN_ONLY = "a vocabulary needs the unigram or bigram model, with no discount and nothing inferred"
# Each move's kernel, and what makes its work space.
MOVES: dict[str, tuple[Callable[..., int], Callable[[State], Any]]] = {
    "site": (sweep_sites, lambda _: np.zeros(9, np.int64)),
    "utterance": (sweep_utterances, lambda _: lattice()),
    "type": (sweep_types, repeats),
}


SAMPLERS = {"block": ("type", "utterance", "site"), "site": ("site",)}


@dataclass(frozen=True)
class Schedule:
    """Which moves a chain makes, for how long, and how it cools."""

    moves: tuple[str, ...]  # what one sweep does, in order
    sweeps: int
    annealed: int  # the sweeps over which 1/γ climbs to 1, in ten steps of which 1 is the last
    hottest: float = 0.1  # the first step

    def __post_init__(self) -> None:
        require(self.sweeps >= 1, f"sweeps must be at least 1, not {self.sweeps}")
        require(0 <= self.annealed <= self.sweeps, "annealed must lie between 0 and sweeps")
        require(0 < self.hottest <= 1, f"hottest must be above 0 and at most 1, not {self.hottest}")
        for move in self.moves:
            choose("move", move, MOVES)

    def beta(self, sweep: int) -> float:
        """1/γ, the power that probabilities are raised to, in a sweep counted from 1.

        >>> [round(schedule("site", 20).beta(sweep), 1) for sweep in (1, 2, 3, 18, 19)]
        [0.1, 0.1, 0.2, 0.9, 1.0]
        """
        steps_left = 10 * max(self.annealed - sweep, 0) // max(self.annealed, 1)
        return 1 - (1 - self.hottest) * steps_left / 9


def schedule(
    sampler: str = "block", sweeps: int | None = None, model: Model | Grammar | None = None
) -> Schedule:
    """The usual schedule of a sampler: for `site`, that of Goldwater et al. (2009).

    A grammar has moves of its own. A wider n-gram model's blocks go without the one-site move.
    """
    if isinstance(model, Grammar):
        require(sampler == "block", "the best model has only the block sampler: leave it out")
        return Schedule((), 150 if sweeps is None else sweeps, annealed=0)
    moves = SAMPLERS[choose("sampler", sampler, SAMPLERS)]
    if sampler == "site":
        sweeps = 20_000 if sweeps is None else sweeps
        return Schedule(moves, sweeps, annealed=sweeps)
    sweeps = 200 if sweeps is None else sweeps
    moves = moves if model is None or is_plain(model) else moves[:-1]
    return Schedule(moves, sweeps, annealed=sweeps // 2, hottest=0.5)


def states(
    initial: Segmentation,
    model: Model | Grammar,
    plan: Schedule,
    seed: int,
    vocabulary: Vocabulary = NO_VOCABULARY,
    evidence: np.ndarray | None = None,
) -> Iterator[State]:
    """Run a chain, and yield its state after each sweep. A grammar makes its own start.

    `evidence[i]` is what a boundary after unit i adds to a segmentation's log probability.
    """
    require(seed >= 0, f"seed must be 0 or more, not {seed}")
    require(is_plain(model) or not vocabulary.words, PLAIN_ONLY)
    if isinstance(model, Grammar):
        corpus = initial.corpus
        state, moves, tend = adaptor.prepare(corpus, model.rules(), model.classes(corpus), seed)
    else:
        state, moves, tend = _prepare(initial, model, plan, seed, vocabulary)
    if evidence is not None:
        require(plan.moves == ("site",), "evidence is weighed site by site: use the site sampler")
        fits = np.shape(evidence) == initial.corpus.units.shape and np.isfinite(evidence).all()
        require(fits, "evidence must hold one finite number for each unit of the corpus")
        state = state._replace(evidence=np.append(0.0, evidence), biased=True)
    for sweep in range(1, plan.sweeps + 1):
        for move, work in moves:
            state = complete(move, state, plan.beta(sweep), work)
        state = tend(state, sweep)
        if sweep % 32 == 0:  # As the chain cools, its tables shrink back into the cache.
            state = with_room(state)
        yield state


def _prepare(
    initial: Segmentation, model: Model, plan: Schedule, seed: int, vocabulary: Vocabulary
) -> adaptor.Prepared:
    state, _ = start(initial, model, seed, vocabulary)
    require(plan.moves == ("site",) or (state.exact and state.log_boost == 0), ONE_SITE_ONLY)
    scratch, random = np.zeros(len(state.powers) + 2, np.int64), np.random.default_rng([seed, 1])

    def tend(state: State, sweep: int) -> State:
        if not state.plain:
            reseat(state, scratch)
        elif state.order == 2 and state.exact and sweep % 4 == 0:
            restack(state)
        return infer(state, random) if model.inferred and plan.beta(sweep) == 1 else state

    return state, [(MOVES[move][0], MOVES[move][1](state)) for move in plan.moves], tend


def sweeps(
    initial: Segmentation,
    model: Model | Grammar,
    plan: Schedule,
    seed: int,
    vocabulary: Vocabulary = NO_VOCABULARY,
    evidence: np.ndarray | None = None,
) -> Iterator[np.ndarray]:
    """The boundaries of each of those states. Copy those that are to be kept."""
    return (state.cuts[1:] for state in states(initial, model, plan, seed, vocabulary, evidence))


def random_segmentation(corpus: Corpus, seed: int) -> Segmentation:
    """A boundary at each site with probability one half."""
    return tossed(corpus, 0.5, seed)


def log_probability(segmentation: Segmentation, model: Model) -> float:
    """The sum of each token's log probability given those before it, at temperature 1.

    For the unigram model this is exactly log P(segmentation). For the bigram model it depends on
    the seating, which is drawn along the way from a fixed seed: its exponential is an unbiased
    estimate of P(segmentation).
    """
    return start(segmentation, model, seed=0)[1]


def start(
    initial: Segmentation, model: Model, seed: int, vocabulary: Vocabulary = NO_VOCABULARY
) -> tuple[State, float]:
    """The state that holds a segmentation, and that segmentation's log probability."""
    state = primed_state(initial.corpus, model, seed, vocabulary)
    state.cuts[1:] |= initial.boundaries
    log_p = np.zeros(len(initial.corpus.ends))
    state = complete(seat_corpus, state, np.zeros(len(state.powers) + 2, np.int64), log_p)
    return state, float(log_p.sum())


def primed_state(corpus: Corpus, model: Model, seed: int, vocabulary: Vocabulary) -> State:
    """The state of a learner that knows its vocabulary and has heard nothing."""
    require(seed >= 0, f"seed must be 0 or more, not {seed}")
    words = known_words(vocabulary, corpus)
    index = {symbol: unit for unit, symbol in enumerate(corpus.alphabet)}
    spelt = [[index[symbol] for symbol in word] for word in words if index.keys() >= set(word)]
    state = empty_state(corpus, model, seed, np.array([unit for word in spelt for unit in word]))
    if words:
        state.totals["wanted"] = len(spelt)
        boost = math.log(vocabulary.boost)
        state = with_room(state)._replace(log_boost=boost, biased=boost > 0)
        _learn(state, np.cumsum([len(corpus.units), *map(len, spelt)]), float(vocabulary.count))
        state.levels["served"][0] = vocabulary.count * len(words)  # those it cannot spell included
    return state


@kernel
def _learn(state: State, edges: np.ndarray, count: float) -> None:
    for index in range(len(edges) - 1):
        word = enter(state, edges[index], edges[index + 1])
        word["known"] = 1
        draw(state, word, count)
