"""The Chinese restaurant process over words, which both models draw from."""

import math
from typing import Any

from firstwords.segmentation.compiled import inlined
from firstwords.segmentation.counts import find
from firstwords.segmentation.state import State, key, log_base

# Below this log P0, products of rarities could overflow, and only logarithms are used.
LOG_RAREST = -200.0


@inlined
def look_up(state: State, start: int, end: int) -> Any:
    """A word's entry, to be read only. It is all zeros if the word is not in the table."""
    return state.words[find(state.words, key(state, start, end))]


@inlined
def enter(state: State, start: int, end: int) -> Any:
    """A word's entry, made if there was none."""
    word = look_up(state, start, end)
    if not word["key"]:
        word["key"] = key(state, start, end)
        word["rarity"] = math.exp(min(-log_base(state, start, end), 600.0))
        state.totals[0]["words"] += 1
    return word


@inlined
def draw(state: State, word: Any, times: float) -> None:
    """Count a draw of the word from the lexicon, or with -1 take one back."""
    word["draws"] += times
    state.totals[0]["draws"] += times


@inlined
def predict(state: State, word: Any, start: int, end: int) -> tuple[float, float]:
    """P(word) = (draws of it + α0 P0(word)) / (all draws + α0), as (x, e) for x·exp(e).

    A new word's P0 stays in the exponent, so that it cannot underflow.
    """
    total = state.totals[0]["draws"] + state.alpha0
    if word["draws"] > 0:
        return (word["draws"] + state.alpha0 / word["rarity"]) / total, 0.0
    return state.alpha0 / total, log_base(state, start, end)


@inlined
def weight(state: State, word: Any, own: float) -> float:
    """The numerator of P(word), less `own` of its draws, over P0(word).

    Rival segmentations spell the same units, so their P0s differ only by a constant a word.
    """
    return (word["draws"] - own) * word["rarity"] + state.alpha0
