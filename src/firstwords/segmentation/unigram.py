"""The unigram model: each token draws a word from the lexicon, and may end its utterance."""

import math

from firstwords.segmentation.compiled import inlined
from firstwords.segmentation.lexicon import LOG_RAREST, draw, enter, look_up, predict, weight
from firstwords.segmentation.state import State, key, log_base


@inlined
def _count(state: State, start: int, end: int, final: bool, times: int) -> None:
    draw(state, enter(state, start, end), times)
    state.totals[0]["tokens"] += times
    state.totals[0]["finals"] += times * final


@inlined
def p_ending(state: State, final: bool) -> float:
    """The probability that the next token does (`final`) or does not end its utterance."""
    tokens, finals = state.totals[0]["tokens"], state.totals[0]["finals"]
    return ((finals if final else tokens - finals) + state.rho / 2) / (tokens + state.rho)


@inlined
def seat(state: State, start: int, end: int, final: bool, arriving: bool) -> tuple[float, float]:
    """Add a token or remove it. Returns its probability given all the others, as x·exp(e)."""
    if not arriving:
        _count(state, start, end, final, -1)
    x, e = predict(state, look_up(state, start, end), start, end)
    x *= p_ending(state, final)
    if arriving:
        _count(state, start, end, final, 1)
    return x, e


@inlined
def flip_odds(state: State, left: int, site: int, right: int, final: bool, scale: float) -> float:
    """The odds in favour of flipping a site, without changing any count; infinite if unsure.

    `scale` is exp(log_word). Very long words, and a word beside itself, are left to `seat`.
    """
    twins = key(state, left, site) == key(state, site, right)
    if twins or log_base(state, left, right) < LOG_RAREST:
        return math.inf
    totals, split = state.totals[0], state.cuts[site]
    tokens, draws = totals["tokens"] - 1 - split, totals["draws"] - 1 - split
    inner = tokens - (totals["finals"] - final)  # other tokens that do not end an utterance
    # P(second word's ending) is P(the whole word's), but for the count that the first word adds.
    one = weight(state, look_up(state, left, right), 1 - split)
    one *= (draws + 1 + state.alpha0) * (tokens + 1 + state.rho)
    two = weight(state, look_up(state, left, site), split)
    two *= weight(state, look_up(state, site, right), split)
    two *= scale * (inner + (not final) + state.rho / 2)
    return one / two if split else two / one
