"""Flipping all the sites of one type together, after Liang, Jordan & Klein (2010).

A frequent word cannot be split a token at a time: each token is held in place by all the others.
This move proposes, for a string and a point in it, to part it wherever it is one word and to join
it wherever it is those two. The strings and their places are fixed beforehand and the move undoes
itself, so the proposal is symmetric.
"""

import math
from typing import NamedTuple

import numpy as np

from firstwords.segmentation.compiled import inlined, kernel
from firstwords.segmentation.state import State, has_room, next_cut, previous_cut, uniform
from firstwords.segmentation.stretches import flip

LONGEST = 16  # units. A longer string seldom recurs often enough to hold itself in place.


class Repeats(NamedTuple):
    """The strings that recur in the corpus, and work space."""

    lengths: np.ndarray  # of each string
    offsets: np.ndarray  # string i occurs at starts[offsets[i] : offsets[i + 1]]
    starts: np.ndarray
    aligned: np.ndarray  # the places where the string at hand is one word or two
    points: np.ndarray  # where each of those is parted, or 0
    chosen: np.ndarray
    scratch: np.ndarray


def repeats(state: State) -> Repeats:
    """Find every string that occurs twice or more within utterances."""
    size = state.edges[-1]
    room = np.repeat(state.edges[1:], np.diff(state.edges)) - np.arange(size)
    lengths: list[int] = []
    counts, starts = [], []
    places = np.arange(size)
    for length in range(2, min(LONGEST, len(state.powers) - 1) + 1):
        places = places[room[places] >= length]
        keys = state.hashes[places + length] - state.hashes[places] * state.powers[length]
        order = np.argsort(keys, kind="stable")
        _, count = np.unique(keys[order], return_counts=True)
        places = places[order][np.repeat(count > 1, count)]  # Only their extensions can recur.
        starts.append(places.astype(np.int32))
        counts += count[count > 1].tolist()
        lengths += [length] * (len(counts) - len(lengths))
    aligned, points, chosen = np.zeros((3, max(counts, default=1)), np.int64)
    return Repeats(
        np.array(lengths, np.int64),
        np.cumsum([0, *counts]),
        np.concatenate([np.zeros(0, np.int32), *starts]),
        aligned,
        points,
        chosen,
        np.zeros(9, np.int64),
    )


@kernel
def sweep_types(state: State, first: int, beta: float, work: Repeats) -> int:
    """For each recurring string, and each point in it, propose to flip all its sites."""
    for string in range(first, len(work.lengths)):
        length = work.lengths[string]
        starts = work.starts[work.offsets[string] : work.offsets[string + 1]]
        found = _align(state, work, starts, length)
        if found < 2:
            continue
        if not has_room(state, 3 * found * length):
            return string
        for point in range(1, length):
            count = 0
            for index in range(found):
                work.chosen[count] = index
                count += work.points[index] == 0 or work.points[index] == point
            # A wider model, being dearer, tries frequent types less often. A flip keeps `count`.
            if count > 1 and (state.plain or uniform(state) ** 2 * count < 4):
                _propose(state, work, work.chosen[:count], point, length, beta)
    return -1


@inlined
def _align(state: State, work: Repeats, starts: np.ndarray, length: int) -> int:
    """List the places where a string is exactly one word or two, and return their number.

    Of places that overlap, as in "aaa", only the first is ever looked at.
    """
    found, free = 0, 0
    for start in starts:
        if start >= free:
            free = start + length
            if state.cuts[start] & state.cuts[free]:
                cut = next_cut(state, start)
                if cut == free or next_cut(state, cut) == free:
                    work.aligned[found], work.points[found] = start, (cut - start) % length
                    found += 1
    return found


@inlined
def _propose(
    state: State, work: Repeats, chosen: np.ndarray, point: int, length: int, beta: float
) -> None:
    # The sites are taken in either direction, so that a move's reverse is as likely as itself.
    ascending, log_odds = uniform(state) < 0.5, 0.0
    state.totals[0]["journal"] = 0
    for undoing in (False, True):
        for step in range(len(chosen)):
            left = work.aligned[chosen[step if ascending != undoing else len(chosen) - 1 - step]]
            right = left + length
            before = left if state.is_edge[left] else previous_cut(state, left)
            after = right if state.is_edge[right] else next_cut(state, right)
            span = before, left, right, after
            log_odds += flip(state, span, left + point, undoing, work.scratch)
        # Barker's rule, unlike Metropolis's, does not swap two equally good states for ever.
        if not undoing and uniform(state) * (1 + math.exp(-beta * log_odds)) < 1:
            for index in chosen:
                work.points[index] = point - work.points[index]
            return
