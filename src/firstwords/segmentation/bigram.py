"""Two short cuts that Goldwater's bigram model allows, having no discount and nothing to infer.

Its probabilities depend on the seating only through the number of tables. So a pair of words keeps
no tables, but a stack that says of each customer, in order of arrival, whether it opened one.
Customers are exchangeable, so the one who leaves can always be taken to be the last. And a site has
quick weights, which nearly always spare it the exact sum.
"""

from typing import Any

import numpy as np

from firstwords.segmentation.compiled import inlined, kernel
from firstwords.segmentation.counts import find, ngram
from firstwords.segmentation.lexicon import LOG_RAREST, draw, enter, look_up, predict, weight
from firstwords.segmentation.ngrams import Span, enter_ngram, follow
from firstwords.segmentation.restaurant import give_back, take
from firstwords.segmentation.state import State, key, log_base, times, uniform


@inlined
def _push(state: State, context: Any, word: Any, pair: Any, opens: bool) -> None:
    index = np.uint64(take(state.customers))
    customer = state.customers[index]
    customer["opened"], customer["next"], pair["root"] = opens, pair["root"], index
    pair["word"] = word["key"]
    pair["draws"] += 1
    context["served"] += 1
    draw(state, word, opens)


@inlined
def _pop(state: State, context: Any, word: Any, pair: Any) -> bool:
    index = np.uint64(pair["root"])
    customer = state.customers[index]
    opened, pair["root"] = customer["opened"], customer["next"]
    give_back(state.customers, index)
    pair["draws"] -= 1
    context["served"] -= 1
    draw(state, word, -opened)
    return bool(opened)


@inlined
def seat(state: State, stretch: np.ndarray, arriving: bool, undoing: bool) -> tuple[float, float]:
    """Add or remove a stretch, as `stretches.seat` does. Each word is looked up only once."""
    product, last = (1.0, 0.0), len(stretch) - 2
    at = 0 if arriving else last
    near = enter(state, stretch[at], stretch[at + 1])
    for step in range(1, last + 1):
        at = step if arriving else last - step
        far, place = enter(state, stretch[at], stretch[at + 1]), at + (not arriving)
        context, word = (near, far) if arriving else (far, near)
        span = stretch[place], stretch[place + 1]
        x, e = _seat_token(state, context, word, span, arriving, undoing)
        product, near = times((product[0], product[1] + e), x), far
    return product


@inlined
def _seat_token(
    state: State, context: Any, word: Any, span: Span, arriving: bool, undoing: bool
) -> tuple[float, float]:
    totals, pair = state.totals[0], enter_ngram(state, context["key"], word["key"])
    if not arriving:
        state.journal[np.uint64(totals["journal"]), 0] = _pop(state, context, word, pair)
        totals["journal"] += not undoing
    x, e = predict(state, word, span[0], span[1])  # e is 0 unless the word, and so the pair, is new
    probability = follow(state.levels[1], context, pair, x)
    if arriving:
        if undoing:
            totals["journal"] -= 1
            opens = state.journal[np.uint64(totals["journal"]), 0] > 0
        else:
            old, new = pair["draws"], state.levels[1]["strength"] * x
            opens = uniform(state) * (old + new) >= old
            opens = opens if state.exact else old == 0
        _push(state, context, word, pair, opens)
    return probability, e


@kernel
def restack(state: State) -> None:
    """Resample for every customer but each pair's first whether it opened a table."""
    lexicon, alpha1 = state.levels[0], state.levels[1]["strength"]
    for pair in state.pairs:
        if pair["draws"] > 1:
            word, index = state.words[find(state.words, pair["word"])], pair["root"]
            fresh = lexicon["strength"] / word["rarity"]
            for earlier in range(pair["draws"] - 1, 0, -1):
                customer = state.customers[index]
                new_table = alpha1 * (word["draws"] - customer["opened"] + fresh)
                old_table = earlier * (lexicon["served"] - customer["opened"] + lexicon["strength"])
                opens = uniform(state) * (old_table + new_table) >= old_table
                if opens != customer["opened"]:
                    draw(state, word, opens - customer["opened"])
                    customer["opened"] = opens
                index = customer["next"]


@inlined
def _numerator(state: State, context: Any, word: Any, own: int, backoff: float) -> float:
    """That of P(word | context) / P0(word), less `own` of the pair's customers and tables."""
    seen = ngram(state.pairs, context["key"], word["key"])["draws"] - own
    return seen * word["rarity"] + backoff * weight(state, word, own)


@inlined
def weights(
    state: State, before: int, left: int, site: int, right: int, after: int, scale: float
) -> tuple[float, float]:
    """Weights of one word and of two at a site, worked out without changing any count.

    They depend on the seating, so each doubt is settled in favour of a flip: every old token had
    a table of its own, and no new one opens any. `scale` is exp(log_word). Very long words, and a
    word near itself, are left to `seat`: for them both weights are 0.
    """
    k1, k2, k3 = key(state, left, right), key(state, left, site), key(state, site, right)
    kl, kr = key(state, before, left), key(state, right, after)
    repeats = min(k2 ^ k3, k1 ^ kl, k2 ^ kl, k3 ^ kl, k1 ^ kr, k2 ^ kr, k3 ^ kr) == 0
    if repeats or log_base(state, left, after) < LOG_RAREST:
        return 0.0, 0.0
    wl, wr = look_up(state, before, left), look_up(state, right, after)
    w1, w2 = look_up(state, left, right), look_up(state, left, site)
    w3, split, draws = look_up(state, site, right), int(state.cuts[site]), state.levels[0]["served"]
    alpha0, alpha1 = state.levels[0]["strength"], state.levels[1]["strength"]
    least, most = alpha1 / (draws + alpha0), alpha1 / (max(draws - 3, 0.0) + alpha0)
    backoff1, backoff2 = (most, least) if split else (least, most)
    one = _numerator(state, wl, w1, 1 - split, backoff1)
    one *= _numerator(state, w1, wr, 1 - split, backoff1)
    one *= (w2["served"] - split + alpha1) * (w3["served"] - split + alpha1)
    two = _numerator(state, wl, w2, split, backoff2) * _numerator(state, w2, w3, split, backoff2)
    two *= _numerator(state, w3, wr, split, backoff2) * scale * (w1["served"] - 1 + split + alpha1)
    return one, two
