"""The paper's move: Gibbs sampling of one possible boundary at a time."""

import math

import numpy as np

from firstwords.segmentation import bigram, unigram
from firstwords.segmentation.compiled import inlined, kernel
from firstwords.segmentation.lexicon import look_up
from firstwords.segmentation.state import State, has_room, next_cut, uniform
from firstwords.segmentation.stretches import DO, UNDO, flip

_ROUGH = 0.06  # A float's bits give its log2 to within 0.0861, and so its log to within this.


@kernel
def sweep_sites(state: State, first: int, beta: float, scratch: np.ndarray) -> int:
    """Resample each site in turn, with its two hypotheses raised to the power `beta` = 1/γ."""
    scale = math.exp(state.log_word)
    for utterance in range(first, len(state.edges) - 1):
        start, end = state.edges[utterance], state.edges[utterance + 1]
        if not has_room(state, 3 * (end - start)):
            return utterance
        resample_sites(state, start, end, beta, scale, scratch)
    return -1


@inlined
def resample_sites(
    state: State, start: int, end: int, beta: float, scale: float, scratch: np.ndarray
) -> None:
    """Resample the sites of one utterance. `scale` is exp(log_word).

    A site flips if its log odds beat a logistic random number. Quick weights and rough logarithms
    nearly always show that they cannot (or, for the unigram model, must). Only the other sites, and
    all of a wider model's, pay for the exact sum. The outcome is as if all had.
    """
    before = left = right = after = start
    for site in range(start + 1, end):
        if right <= site:
            right = next_cut(state, site)
            # The unigram model asks only whether a word follows, and not which.
            after = next_cut(state, right) if state.order > 1 and right < end else end
        if not state.plain:
            one = two = 0.0
        elif state.order == 2:
            one, two = bigram.weights(state, before, left, site, right, after, scale)
        else:
            one, two = unigram.weights(state, left, site, right, right == end, scale)
        tilt = bias(state, left, site, right) if state.biased else 0.0
        chance = uniform(state)
        # How far the log odds of a flip lie above the random number, to within 2 × _ROUGH.
        rough = _rough_log_ratio(two, one) * (1 - 2 * int(state.cuts[np.uint64(site)]))
        lead = beta * (rough + tilt) - _rough_log_ratio(chance, 1 - chance)
        if one == 0 or lead > -2 * _ROUGH:
            if lead > 2 * _ROUGH and one > 0 and state.order == 1:
                unigram.flip(state, left, site, right)
            else:
                span = before, left, right, after
                state.totals[0]["journal"] = 0
                log_odds = flip(state, span, site, DO, scratch) + tilt
                if beta * log_odds <= math.log(chance / (1 - chance)):
                    flip(state, span, site, UNDO, scratch)
        if state.cuts[np.uint64(site)]:
            before, left = left, site


@inlined
def bias(state: State, left: int, site: int, right: int) -> float:
    """What the evidence and the boost add to the log odds of a flip. Equal boosts cancel."""
    for_cut = state.evidence[np.uint64(site)]
    if state.log_boost:
        one = look_up(state, left, right)["known"]
        two = look_up(state, left, site)["known"] & look_up(state, site, right)["known"]
        if one != two:
            for_cut += state.log_boost if two else -state.log_boost
    return -for_cut if state.cuts[site] else for_cut


@inlined
def _rough_log_ratio(a: float, b: float) -> float:
    """log(a / b) to within `_ROUGH`, from the bits of a and b."""
    bits = np.float64(a).view(np.int64) - np.float64(b).view(np.int64)
    return float(bits) * (math.log(2) / 2**52)
