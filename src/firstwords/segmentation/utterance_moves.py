"""Resampling a whole utterance: forward filtering, then a Metropolis-Hastings correction.

The proposal freezes the counts of the rest of the corpus, which makes it a chain that dynamic
programming can sample. The correction restores what the utterance's words tell of each other, and
what a trigram or a second model adds to the first bigram model.
An utterance of more than `WINDOW` sites is taken a window at a time, so memory stays constant.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from firstwords.segmentation.compiled import inlined, kernel
from firstwords.segmentation.counts import find, ngram
from firstwords.segmentation.restaurant import odds
from firstwords.segmentation.state import State, has_room, key, next_cut, previous_cut, uniform
from firstwords.segmentation.stretches import ARRIVE, DO, LEAVE, UNDO, outline, seat
from firstwords.segmentation.unigram import p_ending

WINDOW = 60


class Lattice(NamedTuple):
    """Work space. Nodes are the window's sites, and on each side a word's two boundaries.

    Entry [j, i] of a matrix is about the word from node i to node j.
    """

    nodes: np.ndarray  # positions
    slots: np.ndarray  # of the word in the table
    entering: np.ndarray  # the proposal's factor for the word, if it is new in its context
    leaving: np.ndarray  # the factor that it gives the next word, as its context
    forward: np.ndarray  # the summed weight of the paths that end with it, `leaving` included
    old: np.ndarray  # a stretch
    new: np.ndarray


def lattice(window: int = WINDOW) -> Lattice:
    """Make the work space."""
    size = window + 4
    nodes, old, new = np.zeros((3, size), np.int64)
    entering, leaving, forward = np.zeros((3, size, size))
    return Lattice(nodes, np.zeros((size, size), np.uint64), entering, leaving, forward, old, new)


@kernel
def sweep_utterances(state: State, first: int, beta: float, work: Lattice) -> int:
    """Propose a new segmentation of each utterance in turn."""
    window = len(work.nodes) - 4
    for utterance in range(first, len(state.edges) - 1):
        start, end = state.edges[utterance], state.edges[utterance + 1]
        if not has_room(state, 2 * (end - start) + 2):
            return utterance
        for site in range(start + 1, end, window):
            sites = min(window, end - site)
            left, right = previous_cut(state, site), next_cut(state, site + sites - 1)
            work.nodes[0] = previous_cut(state, left) if left > start else left
            work.nodes[1], work.nodes[sites + 2] = left, right
            work.nodes[sites + 3] = next_cut(state, right) if right < end else right
            for offset in range(sites):
                work.nodes[2 + offset] = site + offset
            _resample(state, work, sites + 3, beta)
    return -1


@inlined
def _resample(state: State, work: Lattice, last: int, beta: float) -> None:
    nodes = work.nodes
    old = work.old[: outline(state, nodes[0], nodes[1], nodes[last - 1], nodes[last], work.old)]
    state.totals[0]["journal"] = 0
    log_old = seat(state, old, LEAVE, DO)
    power = beta * (1 + abs(state.second))  # The first model of a product stands in for both.
    _filter(state, work, last, power)
    if 0 < work.forward[last, last - 1] < math.inf:
        new = work.new[_sample(state, work, last, power) :]
        same = len(new) == len(old)
        for index in range(len(new) if same else 0):
            same &= new[index] == old[index]
        if not same:
            log_odds = _log_proposal(state, work, last, old, power)
            log_odds -= _log_proposal(state, work, last, new, power)
            log_odds += beta * (seat(state, new, ARRIVE, DO) - log_old)
            if math.log(uniform(state)) < log_odds:
                for position in old[2:-2]:
                    state.cuts[position] = False
                for position in new[2:-2]:
                    state.cuts[position] = True
                return
            seat(state, new, LEAVE, UNDO)
    seat(state, old, ARRIVE, UNDO)


@inlined
def _temper(x: float, beta: float) -> float:
    return x if beta == 1 else x * x if beta == 2 else x**beta


@inlined
def _weight(state: State, word: Any) -> float:
    """P(word) / P0(word), by the lexicon alone."""
    old, new, total = odds(state.levels[0], state.levels[0], word)
    return (old * word["rarity"] + new) / total


@inlined
def _link(state: State, work: Lattice, h: int, i: int, j: int, beta: float) -> float:
    """How much likelier word (i, j) is for having been seen after word (h, i)."""
    context, word = state.words[work.slots[i, h]], state.words[work.slots[j, i]]
    if context["served"] == 0:  # as it always is in the unigram model
        return 1.0
    old, new, _ = odds(state.levels[1], context, ngram(state.pairs, context["key"], word["key"]))
    if old == 0:
        return 1.0
    return _temper(1 + old * word["rarity"] / (new * _weight(state, word)), beta)


@kernel
def _filter(state: State, work: Lattice, last: int, beta: float) -> None:
    """Fill the lattice. Factors that every path shares are left out."""
    each = math.exp(state.log_word) * (1.0 if state.order > 1 else p_ending(state, False))
    _, new, total = odds(state.levels[0], state.levels[0], state.words[0])
    unseen = _temper(each * new / total, beta)
    for i in range(last):
        lowest, reaching = (0 if i == 1 else 1), 0.0 if i else 1.0
        for h in range(lowest, i):
            reaching += work.forward[i, h]
        for j in range(i + 1, i + 2 if i in (0, last - 1) else last):
            work.slots[j, i] = find(state.words, key(state, work.nodes[i], work.nodes[j]))
            word, paths = state.words[work.slots[j, i]], reaching
            entering, leaving = unseen, 1.0
            if word["draws"] > 0:
                entering = _temper(each * _weight(state, word), beta)
                for h in range(lowest, i if state.order > 1 else 0):
                    paths += work.forward[i, h] * (_link(state, work, h, i, j, beta) - 1)
            if word["served"] > 0:
                _, new, total = odds(state.levels[1], word, word)
                leaving = _temper(new / total, beta)
            work.entering[j, i], work.leaving[j, i] = entering, leaving
            work.forward[j, i] = paths * entering * leaving


@inlined
def _sample(state: State, work: Lattice, last: int, beta: float) -> int:
    """Draw a path backwards into the end of `work.new`, and return where it starts."""
    j, i, place = last, last - 1, len(work.new) - 2
    work.new[place], work.new[place + 1] = work.nodes[i], work.nodes[j]
    while i > 0:
        chosen, total = 0, 0.0
        for h in range(1, i):  # Each in turn replaces the choice by its share of the total so far.
            share = work.forward[i, h] * _link(state, work, h, i, j, beta)
            total += share
            if uniform(state) * total >= total - share:
                chosen = h
        j, i, place = i, chosen, place - 1
        work.new[place] = work.nodes[i]
    return place


@kernel
def _log_proposal(
    state: State, work: Lattice, last: int, stretch: np.ndarray, beta: float
) -> float:
    total, h, i = 0.0, 0, 1
    for index in range(2, len(stretch)):
        inner = index < len(stretch) - 2
        j = stretch[index] - work.nodes[2] + 2 if inner else last - (len(stretch) - 1 - index)
        total += math.log(work.entering[j, i] * work.leaving[j, i])
        total += math.log(_link(state, work, h, i, j, beta))
        h, i = i, j
    return total
