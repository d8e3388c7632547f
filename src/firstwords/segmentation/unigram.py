"""The unigram model: each token draws a word from the lexicon, and may end its utterance."""

import numpy as np

from firstwords.segmentation.compiled import inlined
from firstwords.segmentation.lexicon import LOG_RAREST, draw, enter, look_up, predict, visit, weight
from firstwords.segmentation.state import State, key, log_base


@inlined
def p_ending(state: State, final: bool) -> float:
    """The probability that the next token does (`final`) or does not end its utterance."""
    tokens, finals = state.totals[0]["tokens"], state.totals[0]["finals"]
    return ((finals if final else tokens - finals) + state.rho / 2) / (tokens + state.rho)


@inlined
def seat(
    state: State, start: int, end: int, final: bool, arriving: bool, undoing: bool
) -> tuple[float, float]:
    """Add a token or remove it. Returns its probability given all the others, as x·exp(e)."""
    totals, word = state.totals[0], enter(state, start, end)
    if not arriving:
        visit(state, word, 0, arriving, undoing)
        totals["tokens"], totals["finals"] = totals["tokens"] - 1, totals["finals"] - final
    x, e = predict(state, word, start, end)
    x *= p_ending(state, final)
    if arriving:
        visit(state, word, 0, arriving, undoing)
        totals["tokens"], totals["finals"] = totals["tokens"] + 1, totals["finals"] + final
    return x, e


@inlined
def weights(
    state: State, left: int, site: int, right: int, final: bool, scale: float
) -> tuple[float, float]:
    """The weights of one word and of two at a site, worked out without changing any count.

    `scale` is exp(log_word). Very long words, and a word beside itself, are left to `seat`: for
    them both weights are 0.
    """
    twins = key(state, left, site) == key(state, site, right)
    if twins or log_base(state, left, right) < LOG_RAREST:
        return 0.0, 0.0
    totals, split = state.totals[0], int(state.cuts[np.uint64(site)])
    tokens, lexicon = totals["tokens"] - 1 - split, state.levels[0]
    inner = tokens - (totals["finals"] - final)  # other tokens that do not end an utterance
    # P(second word's ending) is P(the whole word's), but for the count that the first word adds.
    one = weight(state, look_up(state, left, right), 1 - split)
    one *= (lexicon["served"] - split + lexicon["strength"]) * (tokens + 1 + state.rho)
    two = weight(state, look_up(state, left, site), split)
    two *= weight(state, look_up(state, site, right), split)
    return one, two * scale * (inner + (not final) + state.rho / 2)


@inlined
def flip(state: State, left: int, site: int, right: int) -> None:
    """Flip a site, for a caller that has no use for its probability."""
    more = 1 - 2 * int(state.cuts[site])
    state.cuts[site] = more > 0
    draw(state, enter(state, left, right), -more)
    draw(state, enter(state, left, site), more)
    draw(state, enter(state, site, right), more)
    state.totals[0]["tokens"] += more
