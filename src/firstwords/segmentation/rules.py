"""How an incremental learner scores the next word, and what it counts once it has chosen.

NGS and MBDP-1 keep their counts in the samplers' own tables: a word's tokens as its `draws`, and
bigrams and trigrams as `pairs`.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from firstwords.segmentation.compiled import inlined
from firstwords.segmentation.counts import ngram, pair_key
from firstwords.segmentation.lexicon import draw, enter, look_up, predict
from firstwords.segmentation.ngrams import enter_ngram, follow
from firstwords.segmentation.state import State
from firstwords.segmentation.unigram import p_ending

BAYES, NGS, MBDP = range(3)
_LOG_SIX_OVER_PI_SQUARED = math.log(6 / math.pi**2)


class Rule(NamedTuple):
    """A kind of learner, with what NGS and MBDP-1 count beside the tables."""

    kind: int
    order: int  # the words in its longest n-gram
    units: np.ndarray  # of the text
    letters: np.ndarray  # 1 + how often each unit is in the lexicon; then a word's end; then all
    types: np.ndarray  # by order: how many different n-grams there are
    tokens: np.ndarray  # and how many in all


@inlined
def prepare(state: State, rule: Rule, start: int, end: int) -> None:
    """Spell an utterance's units with the lexicon's own frequencies, where the rule asks it."""
    if rule.kind != BAYES:
        state.log_units[start] = 0
        for place in range(start, end):
            share = rule.letters[rule.units[place]] / rule.letters[-1]
            state.log_units[place + 1] = state.log_units[place] + math.log(share)


@inlined
def log_word(
    state: State, rule: Rule, before: Any, pair: Any, depth: int, word: Any, span: tuple[int, int]
) -> float:
    """log P(a word | the word `before` it, and the `pair` that ends with that one).

    `depth` counts the words of the utterance before it.
    """
    if rule.kind == BAYES:
        x, e = predict(state, word, span[0], span[1])
        if state.order > 1:
            x = follow(state.levels[1], before, ngram(state.pairs, before["key"], word["key"]), x)
        elif depth:
            x *= p_ending(state, False)  # The word before was not the last after all.
        return math.log(x) + e
    if rule.kind == MBDP:
        return _mbdp(state, rule, word, span)
    escape = 1.0
    for order in range(min(rule.order, depth + 1), 1, -1):
        context, times = (
            (pair["key"], pair["draws"]) if order == 3 else (before["key"], before["draws"])
        )
        seen = ngram(state.pairs, context, word["key"])["draws"] if times and word["draws"] else 0
        novelty = _novelty(rule, order)
        if seen:
            return math.log(escape * (1 - novelty) * seen / times)
        escape *= novelty
    if word["draws"]:
        return math.log(escape * word["draws"] / (rule.types[1] + rule.tokens[1]))
    return math.log(escape * _novelty(rule, 1)) + _log_spelling(state, rule, span)


@inlined
def log_ending(state: State, rule: Rule, last: Any, end: int) -> float:
    """log P(the utterance ends after its `last` word), where that depends on the word."""
    if rule.kind != BAYES or state.order == 1:
        return 0.0
    edge = look_up(state, end, end)
    return log_word(state, rule, last, state.pairs[0], 1, edge, (end, end))


@inlined
def _novelty(rule: Rule, order: int) -> float:
    """The chance of an n-gram that has not been met: types / (types + tokens)."""
    types = rule.types[order]
    return types / (types + rule.tokens[order]) if types else 1.0


@inlined
def _log_spelling(state: State, rule: Rule, span: tuple[int, int]) -> float:
    """Each unit by its share in the lexicon, then the word's end, given that it is not empty."""
    stop, units = rule.letters[-2], state.log_units[span[1]] - state.log_units[span[0]]
    return units + math.log(stop / (rule.letters[-1] - stop))


@inlined
def _mbdp(state: State, rule: Rule, word: Any, span: tuple[int, int]) -> float:
    """Brent's relative probability. Its counts include this token, and the utterances' ends."""
    tokens = rule.tokens[1] + rule.tokens[0] + 1
    if word["draws"]:
        times = word["draws"] + 1
        return math.log(times / tokens * ((times - 1) / times) ** 2)
    types = rule.types[1] + 2
    share = types / tokens * ((types - 1) / types) ** 2
    return _LOG_SIX_OVER_PI_SQUARED + math.log(share) + _log_spelling(state, rule, span)


@inlined
def count(state: State, rule: Rule, edges: np.ndarray) -> None:
    """NGS or MBDP-1 takes in an utterance whose words lie between these positions."""
    rule.tokens[0] += 1
    before = pair = np.uint64(0)
    for depth in range(len(edges) - 1):
        word = enter(state, edges[depth], edges[depth + 1])
        if not word["draws"]:
            for place in range(edges[depth], edges[depth + 1]):
                rule.letters[rule.units[place]] += 1
            rule.letters[-2] += 1
            rule.letters[-1] += 1 + edges[depth + 1] - edges[depth]
        rule.types[1] += word["draws"] == 0
        rule.tokens[1] += 1
        draw(state, word, 1)
        for order in range(2, min(rule.order, depth + 1) + 1):
            context = pair if order == 3 else before
            entry = enter_ngram(state, context, word["key"])
            rule.types[order] += entry["draws"] == 0
            rule.tokens[order] += 1
            entry["draws"] += 1
        before, pair = word["key"], pair_key(before, word["key"])
