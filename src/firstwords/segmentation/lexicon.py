"""The restaurant of words, which every n-gram model draws from in the end."""

import math
from typing import Any

import numpy as np

from firstwords.segmentation import restaurant
from firstwords.segmentation.compiled import inlined
from firstwords.segmentation.counts import SPREAD, find
from firstwords.segmentation.state import State, key, log_base

# Below this log P0, products of rarities could overflow, and only logarithms are used.
LOG_RAREST = -200.0


@inlined
def look_up(state: State, start: int, end: int) -> Any:
    """A word's entry, to be read only. It is all zeros if the word is not in the table."""
    return state.words[find(state.words, key(state, start, end))]


@inlined
def enter(state: State, start: int, end: int, level: int = 0) -> Any:
    """A word's entry in the lexicon at some level, made if there was none."""
    name = key(state, start, end) + SPREAD * np.uint64(level)
    word = state.words[find(state.words, name)]
    if not word["key"]:
        word["key"], word["length"], word["level"] = name, end - start, level
        word["rarity"] = math.exp(min(-log_base(state, start, end), 600.0))
        state.totals[0]["words"] += 1
    return word


@inlined
def draw(state: State, word: Any, times: float, level: int = 0) -> None:
    """Count a draw of the word from a lexicon that keeps no tables, or with -1 take one back."""
    word["draws"] += times
    state.levels[level]["served"] += times


@inlined
def visit(state: State, word: Any, level: int, arriving: bool, undoing: bool) -> None:
    """Count a draw of the word or take one back, at a table if the lexicon keeps them."""
    if not state.seated:
        draw(state, word, 1.0 if arriving else -1.0, level)
    elif arriving:
        restaurant.arrive(state, level, state.levels[level], word, 1 / word["rarity"], undoing)
    else:
        restaurant.leave(state, level, state.levels[level], word, undoing)


@inlined
def predict(state: State, word: Any, start: int, end: int, level: int = 0) -> tuple[float, float]:
    """P(word) = (draws of it + α0 P0(word)) / (all draws + α0), as (x, e) for x·exp(e).

    That is with no discount. A new word's P0 stays in the exponent, so that it cannot underflow.
    """
    lexicon = state.levels[level]
    draws, alpha0, total = restaurant.odds(lexicon, lexicon, word)
    if draws > 0:
        return (draws + alpha0 / word["rarity"]) / total, 0.0
    return alpha0 / total, log_base(state, start, end)


@inlined
def weight(state: State, word: Any, own: float) -> float:
    """With no discount, the numerator of P(word), less `own` of its draws, over P0(word).

    Rival segmentations spell the same units, so their P0s differ only by a constant a word.
    """
    return (word["draws"] - own) * word["rarity"] + state.levels[0]["strength"]
