"""The state of a chain, in the form that compiled code can use.

Position p lies between units p - 1 and p. A word is the span between two positions, and an empty
span stands for the edge of an utterance.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from firstwords.corpora.phonemes import Corpus
from firstwords.segmentation.compiled import inlined, kernel
from firstwords.segmentation.counts import (
    PAIR,
    PAIR_SLACK,
    SPREAD,
    WORD,
    WORD_SLACK,
    compacted,
    fits,
)
from firstwords.segmentation.models import Model, is_plain

TOTALS = np.dtype(
    [
        ("random", "u8"),  # the generator's counter
        ("log_p", "f8"),  # of the whole state, which only a grammar keeps up
        ("tokens", "i8"),
        ("finals", "i8"),  # tokens that end an utterance
        ("words", "i8"),  # slots in use
        ("pairs", "i8"),
        ("wanted", "i8"),  # slots that the next move may need
        ("journal", "i8"),  # rows in use
    ]
)
# A level that has only one house, as a lexicon has, is that house too.
LEVEL = np.dtype([("strength", "f8"), ("discount", "f8"), ("served", "f8"), ("open", "i8")])
# `next` is a table's parent, or the next unused one. The last two are summed over its subtree.
TABLE = np.dtype([(name, "i4") for name in ("size", "next", "left", "right", "draws", "tables")])
CUSTOMER = np.dtype([("opened", "i4"), ("next", "i4")])
_BASE = np.uint64(0xD1342543DE82EF95)
LOG_HALF = math.log(0.5)  # the bigram model's base probability of an utterance's end


class State(NamedTuple):
    """The text, the model's settings, and all that the moves change."""

    edges: np.ndarray  # the positions where utterances meet, from 0 to the end
    is_edge: np.ndarray  # whether each position is one of those
    hashes: np.ndarray  # of the units before each position
    powers: np.ndarray  # of the hash's base
    log_units: np.ndarray  # sum of log P(unit) (1 - p#) before each position
    log_word: float  # what each word adds to that to give log P0
    rho: float
    log_boost: float
    biased: bool  # whether there is a boost or any evidence
    order: int  # the words in the longest n-gram
    second: int  # in a product, 1 if the second model reads forwards and -1 if backwards; else 0
    plain: bool  # whether it is one of Goldwater's two models, whose sites have quick weights
    seated: bool  # whether the lexicon keeps tables, which a fixed Dirichlet process does without
    exact: bool  # whether the bigram model backs off to tables, and not to types
    cuts: np.ndarray  # whether each position is a word boundary
    evidence: np.ndarray  # what a boundary at each position adds to the log probability
    words: np.ndarray
    pairs: np.ndarray  # and triples
    levels: np.ndarray  # the lexicon, then each longer n-gram; then the same of a second model
    tables: np.ndarray  # a pool for each level
    customers: np.ndarray  # the pool that the plain bigram model has instead
    journal: np.ndarray  # for each token that has just come or gone, its table at each level
    totals: np.ndarray  # one record


def empty_state(
    corpus: Corpus, model: Model, seed: int, extra: np.ndarray, shares: np.ndarray | None = None
) -> State:
    """A state with nothing counted. The `extra` units follow the corpus, in no utterance.

    `shares` are the units' probabilities in a new word, if they are not to come from this corpus.
    """
    size, units = len(corpus.units), np.append(corpus.units, extra).astype(np.int64)
    frequency = np.maximum(np.bincount(corpus.units, minlength=len(corpus.alphabet)), 1)
    weight = frequency if model.phonemes == "empirical" else np.ones(len(frequency))
    log_unit = np.log((weight / weight.sum() if shares is None else shares) * (1 - model.p_stop))
    second = {"forward": 1, "backward": -1, "": 0}[getattr(model, "direction", "")]
    strengths = [getattr(model, f"alpha{n}") for n in range(model.order)] * (1 + abs(second))
    levels = np.array([(strength, model.discount, 0, 0) for strength in strengths], LEVEL)
    tokens = 2 * size + 4  # the most there can be, utterance ends included
    totals = np.zeros(1, TOTALS)
    totals["random"] = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    hashes = np.zeros(len(units) + 1, np.uint64)
    _hash(units, hashes)
    longest = max(int((corpus.ends - corpus.starts).max()), len(extra))
    return State(
        edges=np.append(0, corpus.ends).astype(np.int64),
        is_edge=np.append(True, corpus.final),
        hashes=hashes,
        powers=_BASE ** np.arange(longest + 1, dtype=np.uint64),
        log_units=np.append(0, np.cumsum(log_unit[units])),
        log_word=math.log(model.p_stop / (1 - model.p_stop)) + LOG_HALF * (model.order > 1),
        rho=float(getattr(model, "rho", 0)),
        log_boost=0.0,
        biased=False,
        order=model.order,
        second=second,
        plain=is_plain(model),
        seated=bool(model.discount or model.inferred),
        exact=getattr(model, "backoff", "tables") == "tables",
        cuts=np.append(True, corpus.final),
        evidence=np.zeros(size + 1),
        words=np.zeros(256, WORD),
        pairs=np.zeros(256, PAIR),
        levels=levels,
        tables=np.zeros((len(levels), tokens), TABLE),  # Zeros take no memory until written.
        customers=np.zeros(tokens, CUSTOMER),
        journal=np.zeros((2 * len(levels) * tokens, len(levels)), np.int32),
        totals=totals,
    )


@kernel
def _hash(units: np.ndarray, hashes: np.ndarray) -> None:
    for position, unit in enumerate(units):
        hashes[position + 1] = hashes[position] * _BASE + _scramble(np.uint64(unit + 1) * SPREAD)


@inlined
def key(state: State, start: int, end: int) -> np.uint64:
    """A word's key, in constant time however long it is."""
    hashes, power = state.hashes, state.powers[np.uint64(end - start)]
    return hashes[np.uint64(end)] - hashes[np.uint64(start)] * power + SPREAD


@inlined
def log_base(state: State, start: int, end: int) -> float:
    """log P0 of a word: p# (1 - p#)^(length - 1) times the probability of each of its units."""
    units = state.log_units[np.uint64(end)] - state.log_units[np.uint64(start)]
    return units + state.log_word if end > start else LOG_HALF


@inlined
def times(product: tuple[float, float], factor: float) -> tuple[float, float]:
    """Multiply a probability that is held as x·exp(e), with few logarithms and no underflow."""
    x, e = product[0] * factor, product[1]
    while x < 1e-150 and x:  # An `if` would have the compiler take the logarithm every time.
        x, e = 1.0, e + math.log(x)
    return x, e


@inlined
def next_cut(state: State, position: int) -> int:
    """The first word boundary after a position."""
    position += 1
    while not state.cuts[np.uint64(position)]:
        position += 1
    return position


@inlined
def previous_cut(state: State, position: int) -> int:
    """The last word boundary before a position."""
    position -= 1
    while not state.cuts[np.uint64(position)]:
        position -= 1
    return position


@inlined
def _scramble(bits: np.uint64) -> np.uint64:
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@inlined
def uniform(state: State) -> float:
    """A random number strictly between 0 and 1 (SplitMix64)."""
    state.totals[0]["random"] += SPREAD
    return float(np.int64(_scramble(state.totals[0]["random"]) >> np.uint64(12)) + 0.5) * 2.0**-52


@inlined
def has_room(state: State, wanted: int) -> bool:
    """Whether a move may add this many keys. If not, a kernel returns and is called again."""
    totals = state.totals[0]
    totals["wanted"] = wanted = wanted if state.plain else 4 * wanted
    return fits(state.words, totals["words"], wanted, WORD_SLACK) and (
        state.order == 1 or fits(state.pairs, totals["pairs"], wanted, PAIR_SLACK)
    )


def with_room(state: State) -> State:
    """Drop the words and pairs that have gone out of use, and fit the tables to what is left."""
    totals, words = state.totals, state.words
    live = (words["draws"] > 0) | (words["served"] + words["known"] > 0)
    totals["words"], wanted = np.count_nonzero(live), int(totals["wanted"][0])
    state = state._replace(words=compacted(words, live, wanted, WORD_SLACK))
    if state.order > 1:
        live = state.pairs["draws"] + state.pairs["served"] > 0
        totals["pairs"] = np.count_nonzero(live)
        state = state._replace(pairs=compacted(state.pairs, live, wanted, PAIR_SLACK))
    return state


def complete(sweep: Callable[..., int], state: State, *arguments: Any) -> State:
    """Run a kernel to its end, making room in the tables whenever it stops for some."""
    position = 0
    while (position := sweep(state, position, *arguments)) >= 0:
        state = with_room(state)
    return state
