"""An adaptor grammar's two moves: a new analysis of an utterance, or of a table's label.

Both are drawn by forward filtering under the counts of everything else, and then corrected by
Metropolis-Hastings. A new label changes all its table's tokens at once.
"""

import math
from typing import Any

import numpy as np

from firstwords.segmentation import forest
from firstwords.segmentation.automaton import (
    CLOSE,
    LEAP,
    MORE,
    NONE,
    OPEN,
    TOP,
    UNIT,
)
from firstwords.segmentation.compiled import NO, YES, inlined, int64, kernel
from firstwords.segmentation.forest import CHOOSES, Forest, chance, dish, hint, is_joint, prepend
from firstwords.segmentation.restaurant import odds, pick
from firstwords.segmentation.state import State, has_room, key, uniform

WIDEST = 200  # units that one move can reach over
_LIFT = 8.0  # Each unit is weighted by this, which keeps long strings within floating point.


@kernel
def first_analyses(state: State, first: int, work: Forest, leaps: int, piece: int) -> int:
    """Analyse each utterance, with leaps at the levels whose bits are set.

    It is taken a window at a time, or if `piece` is not 0, in random pieces of up to that length.
    """
    part = len(state.levels)
    for utterance in range(first, len(state.edges) - 1):
        begin, end = state.edges[utterance], state.edges[utterance + 1]
        if not has_room(state, part * (end - begin)):
            return utterance
        last, start = work.heads[utterance], begin
        while start < end:
            stop = min(start + 1 + (int(uniform(state) * piece) if piece else work.window), end)
            while _filter(state, work, part, (start, stop), (start, stop), leaps) < 1e-280:
                stop = (start + stop + 1) // 2
            head, length = _sample(state, work, part, (start, stop), leaps)
            if start > begin:
                head = work.new[length] = prepend(work, CHOOSES, MORE, head)
                length += 1
            state.totals[0]["log_p"] += forest.count(state, work, work.new[:length], True)
            last, start = _attach(work, last, head), stop
    return -1


@inlined
def _attach(work: Forest, last: int, head: int) -> int:
    """Hang a list on a step, and return its last step."""
    work.steps[last]["next"] = head
    while work.steps[last]["next"]:
        last = work.steps[last]["next"]
    return last


@kernel
def sweep_parses(state: State, first: int, _beta: float, work: Forest) -> int:
    """Resample each utterance from a position on; in a long one, what meets each window."""
    for utterance in range(np.searchsorted(state.edges, first + 1) - 1, len(state.edges) - 1):
        begin, end, window = state.edges[utterance], state.edges[utterance + 1], work.window
        before, start, part = work.heads[utterance], begin, len(state.levels)
        shift = int(uniform(state) * window) if end - begin > window + 1 else 0
        for low in range(max(begin, first) - shift, max(end - 1, begin + 1), window):
            if not has_room(state, len(state.levels) * min(end - begin, WIDEST)):
                return max(low, begin)
            joints = low, low + window
            before, start, last, stop = _between(work, before, start, joints)
            after, work.steps[last]["next"] = work.steps[last]["next"], 0
            head = int64(work.steps[before]["next"])
            head = _resample(state, work, part, head, (start, stop), joints)
            work.steps[_attach(work, before, head)]["next"] = after
    return -1


@inlined
def _between(
    work: Forest, before: int, start: int, joints: tuple[int, int]
) -> tuple[int, int, int, int]:
    """Walk on from a step and its position to the top constituents that meet a window.

    They may be joined afresh after `joints[0]` and up to `joints[1]`. Returns the step before them
    and where they start, their last step and where they stop.
    """
    last, stop = before, start
    while work.steps[last]["next"]:
        index = work.steps[last]["next"]
        if is_joint(work.steps[index]):
            if stop > joints[1]:
                break
            if stop <= joints[0]:
                before, start = index, stop
        last, stop = index, stop + forest.width(work, work.steps[index])
    return before, start, last, stop


@kernel
def sweep_labels(state: State, first: int, _beta: float, work: Forest) -> int:
    """Resample the labels, from the top level down. A lone customer's changes with its parent."""
    each = state.tables.shape[1]
    for level in range(first // each, len(state.levels)):
        for table in range(max(first - level * each, 1), state.tables[level, 0]["size"] + 1):
            label = work.labels[level, table]
            if state.tables[level, table]["size"] > 1:
                span = int64(label["start"]), int64(label["end"])
                if not has_room(state, len(state.levels) * (span[1] - span[0])):
                    return level * each + table
                label["steps"] = _resample(state, work, level, label["steps"], span, span)
    return -1


@kernel
def _resample(
    state: State,
    work: Forest,
    part: int,
    head: int,
    span: tuple[int, int],
    joints: tuple[int, int],
) -> int:
    """Offer another analysis of a span in the place of one, and return the one that stands."""
    if span[1] - span[0] > WIDEST:
        return head
    length, closed, log_old = forest.take_out(state, work, head)
    old, leaps = work.old[:length], int64(-1)
    frozen_old, opening = forest.log_frozen(state, work, old)
    # No proposal seats two customers at a table that it opens, so none could lead back to one.
    if opening == closed and 0 < _filter(state, work, part, span, joints, leaps) < math.inf:
        offer, length = _sample(state, work, part, span, leaps)
        new = work.new[:length]
        frozen_new, _ = forest.log_frozen(state, work, new)
        log_new = forest.count(state, work, new, YES)
        if math.log(uniform(state)) < log_new - frozen_new - log_old + frozen_old:
            state.totals[0]["log_p"] += log_new - log_old
            forest.discard(state, work, old)
            return offer
        forest.count(state, work, new, NO)
        forest.discard(state, work, new)
    forest.count(state, work, old, YES)
    return head


@inlined
def _leap(state: State, level: int, name: np.uint64) -> float:
    """The probability of joining one of the tables that serve a string."""
    old, _, total = odds(state.levels[level], state.levels[level], dish(state, level, name))
    return old / total


@kernel
def _filter(
    state: State,
    work: Forest,
    part: int,
    span: tuple[int, int],
    joints: tuple[int, int],
    leaps: int,
) -> float:
    """Sum the weights of the paths to each state at each position, and return that of them all."""
    links, spans, weights = work.grammar.links, work.grammar.spans[part], work.weights
    for at in range(spans[0], spans[-1]):
        weights[at] = _weigh(state, work, links[at])
    (start, end), top = span, part == len(state.levels)
    leaps &= -1 if top else -2 << part
    for j in range(end - start + 1):
        here, position, lift = work.forward[j], start + j, 1.0
        here[: work.grammar.sizes[part]] = 0.0
        here[0] = j == 0
        for i in range(j - 1, -1, -1):
            name, lift, there = key(state, start + i, position), lift * _LIFT, work.forward[i]
            bits = work.hints[hint(work, name)] & leaps
            while bits:
                level, bits = _lowest(bits), bits & (bits - 1)
                weight = _leap(state, level, name) * lift
                for at in range(spans[level + 2], spans[level + 3]):
                    here[links[at]["target"]] += there[links[at]["source"]] * weights[at] * weight
        for at in range(spans[1], spans[2] if j else spans[1]):
            weight = chance(work, links[at]["what"] + work.units[position - 1]) * _LIFT
            here[links[at]["target"]] += (
                work.forward[j - 1, links[at]["source"]] * weights[at] * weight
            )
        barred = top and not joints[0] < position <= joints[1] and position < end
        for at in range(spans[0], spans[1]):
            if barred and links[at]["source"] == TOP:
                here[TOP] = 0.0
            here[links[at]["target"]] += here[links[at]["source"]] * weights[at]
    return work.forward[end - start, 1]


@inlined
def _lowest(bits: int) -> int:
    """The place of the lowest set bit, read from a float's exponent."""
    return int(np.float64(bits & -bits).view(np.int64) >> 52) - 1023


@inlined
def _weigh(state: State, work: Forest, link: Any) -> float:
    """The probability of a link's choices and new tables."""
    weight = 1.0
    for at in range(link["first"], link["last"]):
        arc = work.grammar.arcs[np.uint64(at)]
        weight *= chance(work, arc["choice"])
        if arc["kind"] == OPEN:
            _, new, total = odds(
                state.levels[arc["what"]], state.levels[arc["what"]], state.pairs[0]
            )
            weight *= new / total
    return weight


@kernel
def _sample(
    state: State, work: Forest, part: int, span: tuple[int, int], leaps: int
) -> tuple[int, int]:
    """Draw a path backwards. Lists its steps in `work.new`; returns its head and their number."""
    (start, end), node, head, length, depth = span, 1, 0, 0, 0
    while node or end > start:
        index, before = _way_in(state, work, part, node, (start, end), leaps)
        link = work.grammar.links[index]
        for arc in work.grammar.arcs[link["first"] : link["last"]]:
            level, made = arc["what"], 0
            if arc["kind"] == CLOSE:
                work.stack[depth], work.stack[depth + 1], head, depth = head, end, 0, depth + 2
            elif arc["kind"] == OPEN:
                made = forest.lay_table(state, work, level, end, work.stack[depth - 1], head)
                head, depth = work.stack[depth - 2], depth - 2
            elif arc["kind"] == LEAP:
                entry, cache = dish(state, level, key(state, before, end)), state.levels[level]
                point = uniform(state) * odds(cache, cache, entry)[0]
                made, end = pick(state.tables[level], entry, cache["discount"], point), before
            elif arc["kind"] == UNIT:
                level, made, end = CHOOSES, arc["what"] + work.units[before], before
            if made:
                head = work.new[length] = prepend(work, level, made, head)
                length += 1
            if arc["choice"] != NONE:
                head = work.new[length] = prepend(work, CHOOSES, arc["choice"], head)
                length += 1
        node = int64(link["source"])
    return head, length


@inlined
def _way_in(
    state: State, work: Forest, part: int, node: int, span: tuple[int, int], leaps: int
) -> tuple[int, int]:
    """Draw a link into a state at the end of a span, and the position that it comes from."""
    grammar, (start, end), chosen = work.grammar, span, (0, 0)
    left = uniform(state) * work.forward[end - start, node]
    for index in grammar.inward[grammar.firsts[part, node] : grammar.firsts[part, node + 1]]:
        link, lift = grammar.links[index], 1.0
        nearest = end - (link["kind"] >= UNIT)
        for before in range(nearest, max(start, nearest * (link["kind"] != LEAP)) - 1, -1):
            weight = work.forward[before - start, link["source"]] * work.weights[index]
            if link["kind"] == UNIT:
                weight *= chance(work, link["what"] + work.units[before]) * _LIFT
            elif link["kind"] == LEAP:
                name, lift = key(state, before, end), lift * _LIFT
                hinted = weight > 0 and (work.hints[hint(work, name)] & leaps) >> link["what"] & 1
                weight = weight * (_leap(state, link["what"], name) * lift) if hinted else 0.0
            if weight > 0:
                chosen, left = (index, before), left - weight
                if left < 0:
                    return chosen
    return chosen
