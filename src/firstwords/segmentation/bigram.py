"""The bigram model: a restaurant for each word's followers, whose tables draw from the lexicon.

The probabilities depend on the seating only through the number of tables. So each pair of words
keeps a stack that says of each of its customers, in order of arrival, whether it opened a table.
Customers are exchangeable, so the one who leaves can always be taken to be the last.
"""

from typing import Any

from firstwords.segmentation.compiled import inlined, kernel
from firstwords.segmentation.counts import find, pair_key
from firstwords.segmentation.lexicon import LOG_RAREST, draw, enter, look_up, predict, weight
from firstwords.segmentation.state import State, key, log_base, uniform


@inlined
def pair_of(state: State, first: Any, second: Any) -> Any:
    """A pair's entry, from those of its words. It is all zeros if the pair is not in the table."""
    return state.pairs[find(state.pairs, pair_key(first["key"], second["key"]))]


@inlined
def _leave(state: State, context: Any, word: Any, pair: Any) -> bool:
    totals, index = state.totals[0], pair["last"]
    customer = state.customers[index]
    pair["last"], customer["before"], totals["free"] = customer["before"], totals["free"], index
    pair["count"] -= 1
    context["count"] -= 1
    draw(state, word, -customer["opened"])
    return bool(customer["opened"])


@inlined
def _arrive(state: State, context: Any, word: Any, pair: Any, opens: bool) -> None:
    totals = state.totals[0]
    totals["pairs"] += not pair["key"]
    pair["key"], pair["word"] = pair_key(context["key"], word["key"]), word["key"]
    index = totals["free"]
    customer = state.customers[index]
    totals["free"], customer["before"], pair["last"] = customer["before"], pair["last"], index
    customer["opened"] = opens
    pair["count"] += 1
    context["count"] += 1
    draw(state, word, opens)


@inlined
def follow(state: State, context: Any, pair: Any, p_word: float) -> float:
    """P(word | context) = (count of the pair + α1 P(word)) / (count of the context + α1)."""
    return (pair["count"] + state.alpha1 * p_word) / (context["count"] + state.alpha1)


@inlined
def seat(
    state: State, before: int, start: int, end: int, arriving: bool, undoing: bool
) -> tuple[float, float]:
    """Add a token or remove it. Returns its probability given all the others, as x·exp(e)."""
    totals, context, word = state.totals[0], enter(state, before, start), enter(state, start, end)
    pair = pair_of(state, context, word)
    if not arriving:
        state.journal[totals["journal"]] = _leave(state, context, word, pair)
        totals["journal"] += not undoing
    x, e = predict(state, word, start, end)  # e is 0 unless the word, and so the pair, is new
    new_table, old_table = state.alpha1 * x, pair["count"]
    probability = follow(state, context, pair, x)
    if arriving:
        if undoing:
            totals["journal"] -= 1
            opens = state.journal[totals["journal"]]
        else:
            opens = uniform(state) * (old_table + new_table) >= old_table
            opens = opens if state.exact else old_table == 0
        _arrive(state, context, word, pair, opens)
    return probability, e


@kernel
def reseat(state: State) -> None:
    """Resample for every customer but each pair's first whether it opened a table."""
    for pair in state.pairs:
        if pair["count"] > 1:
            word, index = state.words[find(state.words, pair["word"])], pair["last"]
            fresh = state.alpha0 / word["rarity"]
            for earlier in range(pair["count"] - 1, 0, -1):
                customer = state.customers[index]
                new_table = state.alpha1 * (word["draws"] - customer["opened"] + fresh)
                old_table = earlier * (state.totals[0]["draws"] - customer["opened"] + state.alpha0)
                opens = uniform(state) * (old_table + new_table) >= old_table
                if opens != customer["opened"]:
                    draw(state, word, opens - customer["opened"])
                    customer["opened"] = opens
                index = customer["before"]


@inlined
def _numerator(state: State, context: Any, word: Any, own: int, backoff: float) -> float:
    """That of P(word | context) / P0(word), less `own` of the pair's customers and tables."""
    seen = pair_of(state, context, word)["count"] - own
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
    w3, split, alpha1 = look_up(state, site, right), int(state.cuts[site]), state.alpha1
    draws = state.totals[0]["draws"]
    least, most = alpha1 / (draws + state.alpha0), alpha1 / (max(draws - 3, 0.0) + state.alpha0)
    backoff1, backoff2 = (most, least) if split else (least, most)
    one = _numerator(state, wl, w1, 1 - split, backoff1)
    one *= _numerator(state, w1, wr, 1 - split, backoff1)
    one *= (w2["count"] - split + alpha1) * (w3["count"] - split + alpha1)
    two = _numerator(state, wl, w2, split, backoff2) * _numerator(state, w2, w3, split, backoff2)
    two *= _numerator(state, w3, wr, split, backoff2) * scale * (w1["count"] - 1 + split + alpha1)
    return one, two
