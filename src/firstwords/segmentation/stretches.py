"""Taking a stretch of words out of the counts and putting another in: what every move does.

A stretch is an array of positions. Its first and last spans are the words on either side (empty
at an utterance's edge), and the spans between them are its own words.
"""

import math

import numpy as np

from firstwords.segmentation import bigram, ngrams, unigram
from firstwords.segmentation.compiled import NO, YES, inlined, kernel
from firstwords.segmentation.state import State, has_room, key, next_cut, previous_cut, times

ARRIVE = UNDO = YES
LEAVE = DO = NO


@inlined
def _tokens(state: State, stretch: np.ndarray) -> int:
    """How many tokens' probabilities a stretch's own words have a part in."""
    own, follows = len(stretch) - 3, stretch[-2] < stretch[-1]
    if state.order == 1:
        return own
    return (own + 1) * (1 + abs(state.second)) + (state.order == 3 and follows)


@inlined
def _seat_token(
    state: State, stretch: np.ndarray, index: int, arriving: bool, undoing: bool
) -> tuple[float, float]:
    """Add one of those tokens or remove it, with a row of the journal."""
    totals, pairs, level = state.totals[0], len(stretch) - 2, 0
    totals["journal"] -= undoing
    if state.order == 1:
        start, end, final = stretch[index + 1], stretch[index + 2], index + 2 == pairs
        x, e = unigram.seat(state, start, end, final and end == stretch[-1], arriving, undoing)
    else:
        if state.second and index >= pairs:
            index, level = index - pairs, 2
        a, b, far = stretch[index], stretch[index + 1], np.uint64(0)
        # A trigram reaches a word past either end of the stretch.
        c = stretch[index + 2] if index < pairs else b if state.is_edge[b] else next_cut(state, b)
        if state.order == 3:
            z = a if state.is_edge[a] else stretch[index - 1] if index else previous_cut(state, a)
            far = key(state, z, a)
        context, word = ((b, c), (a, b)) if level and state.second < 0 else ((a, b), (b, c))
        x, e = ngrams.seat(state, level, far, context, word, arriving, undoing)
    totals["journal"] += not undoing
    return x, e


@inlined
def seat(state: State, stretch: np.ndarray, arriving: bool, undoing: bool) -> float:
    """Add a stretch from left to right, or remove it from right to left.

    Returns its log probability given the rest, each token seeing the counts of those before it.
    Calls that are undone in reverse order, with `undoing`, leave the seating as it was.
    """
    x, e = _seat(state, stretch, arriving, undoing)
    return e + math.log(x)


@inlined
def _seat(state: State, stretch: np.ndarray, arriving: bool, undoing: bool) -> tuple[float, float]:
    if state.plain and state.order == 2:
        return bigram.seat(state, stretch, arriving, undoing)
    product, exponent, tokens = 1.0, 0.0, _tokens(state, stretch)
    for step in range(tokens):
        index = step if arriving else tokens - 1 - step
        x, e = _seat_token(state, stretch, index, arriving, undoing)
        product, exponent = times((product, exponent + e), x)
    return product, exponent


@inlined
def flip(
    state: State, span: tuple[int, int, int, int], site: int, undoing: bool, scratch: np.ndarray
) -> float:
    """Flip one site and return the log odds of the new state against the old.

    `span` is the stretch with the site's words joined. `scratch` holds nine positions.
    """
    before, left, right, after = span
    joined, parted = scratch[:4], scratch[4:9]
    joined[0], joined[1], joined[2], joined[3] = span
    parted[0], parted[1], parted[2], parted[3], parted[4] = before, left, site, right, after
    split = state.cuts[site]
    state.cuts[site] = not split
    old = _seat(state, parted if split else joined, LEAVE, undoing)
    new = _seat(state, joined if split else parted, ARRIVE, undoing)
    return new[1] - old[1] + math.log(new[0] / old[0])


@inlined
def outline(state: State, before: int, left: int, right: int, after: int, out: np.ndarray) -> int:
    """Write the stretch that now lies between two word boundaries, and return its length."""
    out[0], out[1], length = before, left, 2
    while out[length - 1] < right:
        out[length] = next_cut(state, out[length - 1])
        length += 1
    out[length] = after
    return length + 1


@kernel
def seat_corpus(state: State, first: int, scratch: np.ndarray, log_p: np.ndarray) -> int:
    """Count the utterances in order, and write the log probability of each given the earlier."""
    for utterance in range(first, len(state.edges) - 1):
        start, end = state.edges[utterance], state.edges[utterance + 1]
        if not has_room(state, end - start + 2):
            return utterance
        stretch = scratch[: outline(state, start, start, end, end, scratch)]
        state.totals[0]["journal"] = 0
        log_p[utterance] = seat(state, stretch, ARRIVE, DO)
    return -1


@kernel
def reseat(state: State, scratch: np.ndarray) -> None:
    """Have each token in turn leave its table and choose one afresh."""
    for utterance in range(len(state.edges) - 1):
        start, end = state.edges[utterance], state.edges[utterance + 1]
        stretch = scratch[: outline(state, start, start, end, end, scratch)]
        for step in range(2 * _tokens(state, stretch)):
            state.totals[0]["journal"] = 0
            _seat_token(state, stretch, step // 2, step % 2 == 1, DO)
