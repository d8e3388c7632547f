"""A grammar without recursion, unrolled into a finite automaton.

Its rules map a category to alternatives parted by `|`, each a row of names that may end in `?`
(optional) or `+` (repeated). Any name without a rule is a class of units. A *cached* category has
a restaurant, so that it can be read either afresh, between an OPEN and a CLOSE arc, or at one leap
as something that it has served before. Each choice that a rule leaves has a learned probability.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np

# An arc's kind. The first three read no unit.
PASS, OPEN, CLOSE, UNIT, LEAP = range(5)
# `what` is a category's level, or the choice of a class's first unit.
ARC = np.dtype([("kind", "i4"), ("choice", "i4"), ("what", "i4")])
# A run of arcs, last first. `kind` and `what` are those of the one that reads, if any does.
LINK = np.dtype(
    [
        ("source", "u2"),
        ("target", "u2"),
        ("kind", "i4"),
        ("what", "i4"),
        ("first", "u2"),
        ("last", "u2"),
    ]
)
TOP = 2  # the state in which each of an utterance's top constituents ends
CHOICE = np.dtype([("group", "i4"), ("unit", "?"), ("weight", "f8")], align=True)
NONE, MORE, STOP = range(3)  # No choice; and those between an utterance's top constituents.


@dataclass(frozen=True)
class Rules:
    """A grammar. An utterance is one or more of its first category."""

    rules: Mapping[str, str]
    cached: tuple[str, ...]  # from the top down
    words: tuple[str, ...]  # the cached categories whose edges are word boundaries
    priors: Mapping[str, tuple[float, ...]]  # of a category's alternatives, where they are not 1


class Automaton(NamedTuple):
    """The links, grouped for each part: one for each cached category's inside, then the utterance.

    A part's states are numbered from 0, where it begins; it ends in state 1.
    """

    arcs: np.ndarray
    links: np.ndarray  # of a part: those that read nothing, in order; then UNIT; then LEAP by level
    spans: np.ndarray  # for each part, where its links begin: silent, UNIT, each level's, and end
    sizes: np.ndarray  # each part's number of states
    inward: np.ndarray  # the links again, by part and target
    firsts: np.ndarray  # [part, state]: where in `inward` the links into that state begin
    choices: np.ndarray  # each one's prior weight, to which its count is added
    groups: np.ndarray  # the summed weight of the rivals in each group
    is_word: np.ndarray  # for each level


class _Link(NamedTuple):
    source: int
    target: int
    arcs: tuple[list[int], ...]

    @property
    def reading(self) -> tuple[int, int]:
        return next(((kind, what) for kind, _, what in self.arcs if kind >= UNIT), (PASS, 0))

    @property
    def section(self) -> int:
        kind, what = self.reading
        return 2 + what if kind == LEAP else int(kind == UNIT)


class _Builder:
    def __init__(self, grammar: Rules, classes: Mapping[str, np.ndarray]) -> None:
        self.grammar, self.classes = grammar, classes
        self.choices = [(0, False, 1.0), (1, False, 1.0), (1, False, 1.0)]
        self.named: dict[object, int] = {}
        self.arcs: list[tuple[int, int, int, int, int]] = []
        self.states = 2

    def group(self, name: object, priors: list[float], unit: bool = False) -> int:
        """The first of some rival choices, which every use of their rule shares."""
        if name not in self.named:
            self.named[name], number = len(self.choices), self.choices[-1][0] + 1
            self.choices += [(number, unit, prior) for prior in priors]
        return self.named[name]

    def state(self) -> int:
        self.states += 1
        return self.states - 1

    def category(self, name: str, source: int, target: int, choice: int) -> None:
        """Join two states by a category, with a choice to be made on the way in."""
        if name not in self.grammar.rules:
            first = self.group(name, self.classes[name].astype(float).tolist(), unit=True)
            self.arcs.append((source, target, UNIT, choice, first))
        elif name in self.grammar.cached:
            level, begin, end = self.grammar.cached.index(name), self.state(), self.state()
            self.arcs += [(source, target, LEAP, choice, level), (end, target, CLOSE, NONE, level)]
            self.arcs.append((source, begin, OPEN, choice, level))
            self.inside(name, begin, end)
        else:
            self.inside(name, self.passed(source, choice), target)

    def passed(self, source: int, choice: int) -> int:
        """A state that is reached by making a choice, if there is one."""
        if choice == NONE:
            return source
        self.arcs.append((source, self.state(), PASS, choice, 0))
        return self.states - 1

    def inside(self, name: str, begin: int, end: int) -> None:
        rows = [row.split() for row in self.grammar.rules[name].split("|")]
        priors = list(self.grammar.priors.get(name, [1.0] * len(rows)))
        for number, row in enumerate(rows):
            source, choice = begin, self.group(name, priors) + number if rows[1:] else NONE
            for place, item in enumerate(row):
                target = end if place == len(row) - 1 else self.state()
                self.item(item, (name, number, place), source, target, choice)
                source, choice = target, NONE

    def item(self, item: str, where: object, source: int, target: int, choice: int) -> None:
        if item[-1] not in "?+":
            return self.category(item, source, target, choice)
        yes = self.group(where, [1.0, 1.0])
        if item[-1] == "?":
            source = self.passed(source, choice)
            self.category(item[:-1], source, target, yes)
            return self.arcs.append((source, target, PASS, yes + 1, 0))
        return self.repeat(item[:-1], (source, self.state(), target), (choice, yes, yes + 1))

    def repeat(
        self, name: str, states: tuple[int, int, int], choices: tuple[int, int, int]
    ) -> None:
        """One or more of a category, by way of a middle state, choosing to begin, go on, stop."""
        (source, done, target), again = states, self.state()
        ends = (source, again), (done, again), (done, target)
        self.arcs += [(*pair, PASS, choice, 0) for pair, choice in zip(ends, choices, strict=True)]
        self.category(name, again, done, NONE)

    def part(self, name: str | None) -> list[_Link]:
        """The links of a category's inside, or of an utterance."""
        self.arcs, self.states = [], TOP + 1
        if name:
            self.inside(name, 0, 1)
        else:
            self.repeat(next(iter(self.grammar.rules)), (0, TOP, 1), (NONE, MORE, NONE))
        links = [_Link(source, target, (arc,)) for source, target, *arc in self.arcs]
        return _ordered(_contracted(links, self.states))


def _contracted(links: list[_Link], states: int) -> list[_Link]:
    """Bypass each state where that leaves no more links. It halves the work of filtering."""
    for allowed in (0, 1):
        for state in range(TOP + 1, states):
            ins = [link for link in links if link.target == state]
            outs = [link for link in links if link.source == state]
            reads = [any(link.reading[0] != PASS for link in side) for side in (ins, outs)]
            # A path can be barred from the top state only if no link reads on leaving it.
            barrable = not (reads[1] and any(link.source == TOP for link in ins))
            if (len(ins) - 1) * (len(outs) - 1) <= allowed and not all(reads) and barrable:
                links = [link for link in links if state not in (link.source, link.target)]
                links += [_Link(a.source, b.target, a.arcs + b.arcs) for a in ins for b in outs]
    return links


def _ordered(links: list[_Link]) -> list[_Link]:
    """Number the states afresh, and put each silent link after all those into its source."""
    order: TopologicalSorter[int] = TopologicalSorter()
    for link in links:
        order.add(link.target, *[link.source] * (link.section == 0))
    rank = {state: place for place, state in enumerate(order.static_order())}
    number = {state: place for place, state in enumerate(sorted({0, 1, TOP, *rank}))}
    links = sorted(links, key=lambda link: (link.section, rank[link.target]))
    return [_Link(number[source], number[target], arcs) for source, target, arcs in links]


def unroll(grammar: Rules, classes: Mapping[str, np.ndarray]) -> Automaton:
    """Build the automaton. `classes` says of each unit whether it belongs to each class."""
    builder = _Builder(grammar, classes)
    parts = [builder.part(name) for name in (*grammar.cached, None)]
    sizes = [1 + max(TOP, *(link.target for link in links)) for links in parts]
    records: list[tuple[int, ...]] = []
    arcs: list[tuple[int, ...]] = []
    spans, inward, firsts = [], [], []
    for links in parts:
        offset, sections = len(records), [link.section for link in links]
        spans.append(offset + np.searchsorted(sections, range(len(grammar.cached) + 3)))
        targets = np.array([link.target for link in links])
        inward.append(offset + np.argsort(targets, kind="stable"))
        firsts.append(offset + np.searchsorted(np.sort(targets), range(max(sizes) + 1)))
        for link in links:
            records.append((*link[:2], *link.reading, len(arcs), len(arcs) + len(link.arcs)))
            arcs += [tuple(arc) for arc in reversed(link.arcs)]
    choices = np.array(builder.choices, CHOICE)
    return Automaton(
        np.array(arcs, ARC),
        np.array(records, LINK),
        np.array(spans, np.uint64),
        np.array(sizes),
        np.concatenate(inward),
        np.array(firsts),
        choices,
        np.bincount(choices["group"], choices["weight"]),
        np.isin(grammar.cached, grammar.words),
    )
