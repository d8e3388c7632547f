"""Segmenting one utterance under counts that stay as they are: the best path, or a random one.

Paths that end at one position are merged unless the learner could tell their last words apart. All
that end in a new word merge, so there are only a few at each position whatever the order.
"""

import math
from typing import NamedTuple

import numpy as np

from firstwords.segmentation.compiled import inlined, kernel
from firstwords.segmentation.counts import find, pair_key
from firstwords.segmentation.rules import Rule, log_ending, log_word, prepare
from firstwords.segmentation.state import State, key, uniform

LONGEST = 64  # units in a word
PATH = np.dtype(
    [
        ("log_p", "f8"),
        ("before", "i8"),  # the path that it extends
        ("end", "i8"),
        ("word", "u8"),  # the slot of its last word
        ("pair", "u8"),  # that of its last two
        ("depth", "i8"),  # its words, counted as far as the learner looks back
        ("context", "u8"),  # the same for paths that the learner cannot tell apart
    ]
)


class Trellis(NamedTuple):
    """Work space. The paths that end j units into the utterance start at `firsts[j]`."""

    paths: np.ndarray
    firsts: np.ndarray
    edges: np.ndarray  # the positions between the chosen words


def trellis(longest: int, room: int = 8) -> Trellis:
    """Work space for utterances of up to so many units, with `room` for so many paths a unit."""
    paths = np.zeros(room * (longest + 1) + 2 * LONGEST**2, PATH)
    return Trellis(paths, np.zeros(longest + 2, np.int64), np.zeros(longest + 1, np.int64))


@kernel
def decode(state: State, rule: Rule, work: Trellis, start: int, end: int, sampled: bool) -> int:
    """Write a segmentation's positions at the end of `work.edges`, and return where they begin.

    It is -1 if the work space is too small.
    """
    prepare(state, rule, start, end)
    paths, firsts = work.paths, work.firsts
    first = paths[0]
    first["log_p"], first["end"], first["depth"] = 0.0, start, 0
    first["word"] = find(state.words, key(state, start, start))
    firsts[0], firsts[1] = 0, 1
    for j in range(1, end - start + 1):
        used = firsts[j]
        if used + LONGEST**2 + 2 * LONGEST > len(paths):
            return -1
        for i in range(max(0, j - LONGEST), j):
            slot = find(state.words, key(state, start + i, start + j))
            for source in range(firsts[i], firsts[i + 1]):
                used = _extend(state, rule, work, source, slot, start + j, firsts[j], used, sampled)
        firsts[j + 1] = used
    last, total = firsts[end - start], -math.inf
    for index in range(firsts[end - start], firsts[end - start + 1]):
        ending = log_ending(state, rule, state.words[paths[index]["word"]], end)
        total, wins = _merge(state, total, paths[index]["log_p"] + ending, sampled)
        last = index if wins else last
    place = len(work.edges)
    while True:
        place -= 1
        work.edges[place] = paths[last]["end"]
        if last == 0:
            return place
        last = paths[last]["before"]


@inlined
def _extend(
    state: State,
    rule: Rule,
    work: Trellis,
    source: int,
    slot: np.uint64,
    end: int,
    first: int,
    used: int,
    sampled: bool,
) -> int:
    """Add a word to a path, among those from `first` that end there. Return the paths in use."""
    old, word = work.paths[source], state.words[slot]
    before, two, span = state.words[old["word"]], state.pairs[old["pair"]], (old["end"], end)
    log_p = old["log_p"] + log_word(state, rule, before, two, old["depth"], word, span)
    pair, depth = old["pair"], 1 + (rule.order > 2 and old["depth"] > 0)
    context = word["key"] if rule.order > 1 else np.uint64(0)  # 0 for any word that is new
    if rule.order > 2:
        pair = find(state.pairs, pair_key(before["key"], word["key"]))
        context = (state.pairs[pair]["key"] or context) + np.uint64(depth)
    index = first
    while index < used and work.paths[index]["context"] != context:
        index += 1
    new = work.paths[index]
    new["log_p"], wins = _merge(state, new["log_p"] if index < used else -math.inf, log_p, sampled)
    if wins or index == used:
        new["before"], new["end"], new["depth"] = source, end, depth
        new["word"], new["pair"], new["context"] = slot, pair, context
    return max(used, index + 1)


@inlined
def _merge(state: State, kept: float, offered: float, sampled: bool) -> tuple[float, bool]:
    """The log weight of two paths as one, and whether the offered one is to stand for both."""
    if not sampled or kept == -math.inf:
        return max(kept, offered), offered > kept + 1e-9  # A tie goes to the longer last word.
    total = max(kept, offered) + math.log1p(math.exp(-abs(kept - offered)))
    return total, uniform(state) < math.exp(offered - total)
