"""An adaptor grammar's analyses of a corpus, and their counts.

An analysis is a linked list of steps. A step either makes a choice, or is a customer at a table of
some category. Each table has a label, which is a string with an analysis of its own, so that one
analysis serves all the tokens at the table.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from firstwords.segmentation.automaton import MORE, Automaton
from firstwords.segmentation.compiled import inlined, kernel
from firstwords.segmentation.counts import ngram
from firstwords.segmentation.ngrams import enter_ngram
from firstwords.segmentation.restaurant import give_back, odds, rise, sit, take
from firstwords.segmentation.state import State, key, times

CHOOSES = -1  # the level of a step that makes a choice
STEP = np.dtype([("level", "i4"), ("index", "i4"), ("next", "i4")])
LABEL = np.dtype([("key", "u8"), ("start", "i4"), ("end", "i4"), ("steps", "i8")])


class Forest(NamedTuple):
    """The analyses, and work space."""

    grammar: Automaton
    units: np.ndarray
    window: int  # sites of a long utterance that are resampled at once
    steps: np.ndarray  # a pool. A step's `index` is that of its choice or its table.
    heads: np.ndarray  # for each utterance, a step that stands before its analysis
    labels: np.ndarray  # [level, table]
    hints: np.ndarray  # by a string's key, a bit for each level that may be serving it
    old: np.ndarray  # the steps that a move takes out
    new: np.ndarray  # and those that it puts in
    stack: np.ndarray
    weights: np.ndarray  # of the links
    forward: np.ndarray  # [position, state]


@inlined
def dish(state: State, level: int, name: np.uint64) -> Any:
    """A category's entry for a string. It is all zeros if there is none."""
    return ngram(state.pairs, np.uint64(level + 1), name)


@inlined
def hint(work: Forest, name: np.uint64) -> np.uint64:
    """Where a string's hints are."""
    return (name >> np.uint64(36)) & np.uint64(len(work.hints) - 1)


@inlined
def chance(work: Forest, choice: int) -> float:
    """The probability of a choice, given those that are counted."""
    made = work.grammar.choices[np.uint64(choice)]
    return made["weight"] / work.grammar.groups[np.uint64(made["group"])]


@inlined
def prepend(work: Forest, level: int, index: int, rest: int) -> int:
    """Put a new step before a list."""
    head = take(work.steps)
    work.steps[head]["level"], work.steps[head]["index"] = level, index
    work.steps[head]["next"] = rest
    return head


@inlined
def lay_table(state: State, work: Forest, level: int, start: int, end: int, steps: int) -> int:
    """A table that is labelled and not yet open."""
    table = take(state.tables[level])
    label = work.labels[level, table]
    label["key"], label["steps"] = key(state, start, end), steps
    label["start"], label["end"] = start, end
    return table


@inlined
def _probability(state: State, work: Forest, step: Any) -> float:
    """That of a step given all that is counted, without the steps that label a new table."""
    if step["level"] == CHOOSES:
        return chance(work, step["index"])
    level, size = state.levels[step["level"]], state.tables[step["level"], step["index"]]["size"]
    _, new, total = odds(level, level, state.pairs[0])
    return (size - level["discount"] if size else new) / total


@inlined
def _count(state: State, work: Forest, step: Any, arriving: bool) -> bool:
    """Count a step or take it back. Returns whether a table opened or closed."""
    level, index, grammar = step["level"], step["index"], work.grammar
    if level == CHOOSES:
        grammar.choices[index]["weight"] += 2 * arriving - 1
        grammar.groups[grammar.choices[index]["group"]] += 2 * arriving - 1
        return False
    name = work.labels[level, index]["key"]
    entry = enter_ngram(state, np.uint64(level + 1), name)
    if not arriving:
        return rise(state.tables[level], state.levels[level], entry, index)
    work.hints[hint(work, name)] |= 1 << level
    return sit(state.tables[level], state.levels[level], entry, index)


@inlined
def _list(work: Forest, head: int, out: np.ndarray, length: int) -> int:
    while head:
        out[length], head, length = head, work.steps[head]["next"], length + 1
    return length


@kernel
def take_out(state: State, work: Forest, head: int) -> tuple[int, int, float]:
    """Uncount an analysis, with the labels of the tables that this closes.

    Lists the steps in `work.old`. Returns their number, the tables closed, and their log P.
    """
    done, closed, length, product = 0, 0, _list(work, head, work.old, 0), (1.0, 0.0)
    while done < length:
        step = work.steps[work.old[done]]
        if _count(state, work, step, False):
            label = work.labels[step["level"], step["index"]]
            length, closed = _list(work, label["steps"], work.old, length), closed + 1
        done, product = done + 1, times(product, _probability(state, work, step))
    return length, closed, product[1] + math.log(product[0])


@kernel
def count(state: State, work: Forest, steps: np.ndarray, arriving: bool) -> float:
    """Count steps or take them back. For those that arrive, returns their log probability."""
    product = (1.0, 0.0)
    for index in steps:
        if arriving:
            product = times(product, _probability(state, work, work.steps[index]))
        _count(state, work, work.steps[index], arriving)
    return product[1] + math.log(product[0])


@kernel
def log_frozen(state: State, work: Forest, steps: np.ndarray) -> tuple[float, int]:
    """The log probability of steps that do not see each other, and how many go to a new table."""
    product, opening = (1.0, 0.0), 0
    for index in steps:
        step = work.steps[index]
        product = times(product, _probability(state, work, step))
        opening += step["level"] >= 0 and not state.tables[step["level"], step["index"]]["size"]
    return product[1] + math.log(product[0]), opening


@kernel
def discard(state: State, work: Forest, steps: np.ndarray) -> None:
    """Return uncounted steps to their pool, and their empty tables."""
    for index in steps:
        level, table = work.steps[index]["level"], work.steps[index]["index"]
        if level != CHOOSES and not state.tables[level, table]["size"]:
            give_back(state.tables[level], table)
        give_back(work.steps, index)


@inlined
def width(work: Forest, step: Any) -> int:
    """How many units a step reads."""
    if step["level"] == CHOOSES:
        return int(work.grammar.choices[step["index"]]["unit"])
    label = work.labels[step["level"], step["index"]]
    return label["end"] - label["start"]


@inlined
def is_joint(step: Any) -> bool:
    """Whether a step stands between two of an utterance's top constituents."""
    return step["level"] == CHOOSES and step["index"] == MORE


@kernel
def mark_words(state: State, work: Forest) -> None:
    """Write the word boundaries that the analyses imply."""
    state.cuts[:] = False
    position, stack = 0, work.stack
    for head in work.heads:
        state.cuts[position], stack[0], depth = True, work.steps[head]["next"], 0
        while depth >= 0:
            if not stack[depth]:
                depth -= 1
                continue
            step = work.steps[stack[depth]]
            stack[depth], level = step["next"], step["level"]
            if level == CHOOSES or work.grammar.is_word[level]:
                position += width(work, step)
                state.cuts[position] |= level != CHOOSES or is_joint(step)
            else:
                depth += 1
                stack[depth] = work.labels[level, step["index"]]["steps"]
    state.cuts[position] = True


@kernel
def refresh_hints(state: State, work: Forest) -> None:
    """Forget the hints of strings that are no longer served."""
    work.hints[:] = 0
    for level in range(len(state.levels)):
        for table in range(1, state.tables[level, 0]["size"] + 1):
            if state.tables[level, table]["size"]:
                work.hints[hint(work, work.labels[level, table]["key"])] |= 1 << level
