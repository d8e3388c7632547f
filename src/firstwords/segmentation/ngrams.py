"""Words in context: a restaurant for each context, whose tables draw from a context one shorter."""

from typing import Any

import numpy as np

from firstwords.segmentation.compiled import inlined
from firstwords.segmentation.counts import ngram, pair_key
from firstwords.segmentation.lexicon import enter, predict, visit
from firstwords.segmentation.restaurant import arrive, leave, odds
from firstwords.segmentation.state import State

Span = tuple[int, int]


@inlined
def enter_ngram(state: State, context: np.uint64, word: np.uint64) -> Any:
    """The entry of a word after a word or a pair, made if there was none."""
    entry = ngram(state.pairs, context, word)
    state.totals[0]["pairs"] += not entry["key"]
    entry["key"] = pair_key(context, word)
    return entry


@inlined
def follow(level: Any, context: Any, entry: Any, shorter: float) -> float:
    """P(word | context), from the word's probability in a context one word `shorter`."""
    old, new, total = odds(level, context, entry)
    return (old + new * shorter) / total


@inlined
def seat(
    state: State, level: int, far: np.uint64, near: Span, span: Span, arriving: bool, undoing: bool
) -> tuple[float, float]:
    """Add a token or remove it. Returns its probability given all the others, as x·exp(e).

    `level` is that of its lexicon. Its context is the word `near`, and in a trigram `far` as well.
    """
    context, word = enter(state, near[0], near[1], level), enter(state, span[0], span[1], level)
    pair = history = triple = enter_ngram(state, context["key"], word["key"])
    short = state.order < 3
    if not short:
        history = enter_ngram(state, far, context["key"])
        triple = enter_ngram(state, history["key"], word["key"])
    # Only a table that opens or closes is felt one level down.
    if not arriving and (short or leave(state, 2, history, triple, undoing)):  # noqa: SIM102
        if leave(state, level + 1, context, pair, undoing):
            visit(state, word, level, arriving, undoing)
    alone, e = predict(state, word, span[0], span[1], level)  # e is 0 unless the word is new
    after_one = follow(state.levels[level + 1], context, pair, alone)
    x = after_one if short else follow(state.levels[2], history, triple, after_one)
    if arriving and (short or arrive(state, 2, history, triple, after_one, undoing)):  # noqa: SIM102
        if arrive(state, level + 1, context, pair, alone, undoing):
            visit(state, word, level, arriving, undoing)
    return x, e
