"""The state of a chain, in the form that compiled code can use.

Position p lies between units p - 1 and p. A word is the span between two positions, and an empty
span stands for the edge of an utterance.
"""

import math
from typing import NamedTuple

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
from firstwords.segmentation.models import Bigram, Model

TOTALS = np.dtype(
    [
        ("random", "u8"),  # the generator's counter
        ("draws", "f8"),  # of all words from the lexicon
        ("tokens", "i8"),
        ("finals", "i8"),  # tokens that end an utterance
        ("words", "i8"),  # slots in use
        ("pairs", "i8"),
        ("wanted", "i8"),  # slots that the next move may need
        ("free", "i8"),  # the first unused customer
        ("journal", "i8"),  # entries in use
    ]
)
CUSTOMER = np.dtype([("before", "i4"), ("opened", "i4")])
_BASE = np.uint64(0xD1342543DE82EF95)
LOG_HALF = math.log(0.5)  # the bigram model's base probability of an utterance's end


class State(NamedTuple):
    """The text, the model's settings, and all that the moves change."""

    edges: np.ndarray  # the positions where utterances meet, from 0 to the end
    hashes: np.ndarray  # of the units before each position
    powers: np.ndarray  # of the hash's base
    log_units: np.ndarray  # sum of log P(unit) (1 - p#) before each position
    log_word: float  # what each word adds to that to give log P0
    alpha0: float
    alpha1: float
    rho: float
    log_boost: float
    bigram: bool
    exact: bool  # whether the bigram model backs off to tables, and not to types
    cuts: np.ndarray  # whether each position is a word boundary
    words: np.ndarray
    pairs: np.ndarray
    customers: np.ndarray  # a stack for each pair: whether each of its tokens opened a table
    journal: np.ndarray  # the same of customers who have just left and may come back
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
    bigram = isinstance(model, Bigram)
    tokens = 2 * size + 1 if bigram else 1  # the most there can be, utterance ends included
    customers = np.zeros(tokens, CUSTOMER)
    customers["before"] = np.arange(1, tokens + 1)
    totals = np.zeros(1, TOTALS)
    totals["random"] = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    hashes = np.zeros(len(units) + 1, np.uint64)
    _hash(units, hashes)
    longest = max(int((corpus.ends - corpus.starts).max()), len(extra))
    return State(
        edges=np.append(0, corpus.ends).astype(np.int64),
        hashes=hashes,
        powers=_BASE ** np.arange(longest + 1, dtype=np.uint64),
        log_units=np.append(0, np.cumsum(log_unit[units])),
        log_word=math.log(model.p_stop / (1 - model.p_stop)) + LOG_HALF * bigram,
        alpha0=float(model.alpha0),
        alpha1=float(getattr(model, "alpha1", 0)),
        rho=float(getattr(model, "rho", 0)),
        log_boost=0.0,
        bigram=bigram,
        exact=getattr(model, "backoff", "tables") == "tables",
        cuts=np.append(True, corpus.final),
        words=np.zeros(256, WORD),
        pairs=np.zeros(256, PAIR),
        customers=customers,
        journal=np.zeros(2 * tokens, np.bool_),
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
    totals["wanted"] = wanted
    return fits(state.words, totals["words"], wanted, WORD_SLACK) and (
        not state.bigram or fits(state.pairs, totals["pairs"], wanted, PAIR_SLACK)
    )


def with_room(state: State) -> State:
    """Drop the words and pairs that have gone out of use, and fit the tables to what is left."""
    totals, words = state.totals, state.words
    live = (words["draws"] > 0) | (words["count"] + words["known"] > 0)
    totals["words"], wanted = np.count_nonzero(live), int(totals["wanted"][0])
    state = state._replace(words=compacted(words, live, wanted, WORD_SLACK))
    if state.bigram:
        live = state.pairs["count"] > 0
        totals["pairs"] = np.count_nonzero(live)
        state = state._replace(pairs=compacted(state.pairs, live, wanted, PAIR_SLACK))
    return state
