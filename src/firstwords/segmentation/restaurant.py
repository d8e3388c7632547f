"""The Chinese restaurant of Pitman and Yor, which every model here is built of.

A *house* has `served` customers at its `open` tables. A *dish* is on `tables` of them, where it has
`draws` customers. Any record with those fields can play either part. The houses of one *level*
share a strength α, a discount d and a pool of tables, in which table 0 is none. A dish may have
thousands of tables, so they hang in a binary tree from its `root`.
"""

from typing import Any

import numpy as np

from firstwords.segmentation.compiled import inlined, int64
from firstwords.segmentation.state import State, uniform


@inlined
def odds(level: Any, house: Any, dish: Any) -> tuple[float, float, float]:
    """(old, new, total), where P(dish) = (old + new × its probability one level down) / total."""
    old = dish["draws"] - level["discount"] * dish["tables"]
    new = level["strength"] + level["discount"] * house["open"]
    return old, new, house["served"] + level["strength"]


@inlined
def take(pool: np.ndarray) -> int:
    """An unused record of a pool. The last to be given back is the first to be taken."""
    index = max(pool[0]["next"], 1)
    pool[0]["next"] = pool[index]["next"] or index + 1  # Those never used are all zeros.
    return index


@inlined
def give_back(pool: np.ndarray, index: int | np.uint64) -> None:
    """Return a record to its pool."""
    pool[index]["next"], pool[0]["next"] = pool[0]["next"], index


@inlined
def pick(tables: np.ndarray, dish: Any, discount: float, point: float) -> int:
    """The table at a point along the dish's sizes, each less the discount."""
    index = dish["root"]
    while True:
        table, left = tables[index], tables[tables[index]["left"]]
        past = point - (left["draws"] - discount * left["tables"])
        point, side = (
            (point, table["left"])
            if past < 0
            else (past - table["size"] + discount, table["right"])
        )
        if not side or point < 0 <= past:
            return index
        index = side


@inlined
def _add(tables: np.ndarray, index: int, draws: int, opened: int) -> None:
    """Change the sums of a table and of those above it."""
    while index:
        tables[index]["draws"] += draws
        tables[index]["tables"] += opened
        index = tables[index]["next"]


@inlined
def _hang(tables: np.ndarray, dish: Any, parent: int, old: int, new: int) -> None:
    """Put one table in another's place under its parent. Either may be none."""
    if not parent:
        dish["root"] = new
    elif tables[parent]["left"] == old:
        tables[parent]["left"] = new
    else:
        tables[parent]["right"] = new
    if new:
        tables[new]["next"] = parent


@inlined
def sit(tables: np.ndarray, house: Any, dish: Any, index: int) -> bool:
    """Seat a customer at a table, and say whether that opens it."""
    table = tables[index]
    opens = table["size"] == 0
    if opens:
        parent, below = 0, dish["root"]
        while below:  # down the lighter sides, which keeps the tree shallow
            parent, left, right = below, tables[below]["left"], tables[below]["right"]
            below = left if tables[left]["tables"] <= tables[right]["tables"] else right
        table["left"] = table["right"] = table["draws"] = table["tables"] = 0
        _hang(tables, dish, parent, 0, index)
        tables[0]["size"] = max(tables[0]["size"], index)  # the last that was ever used
    _count(tables, house, dish, index, 1, opens)
    return opens


@inlined
def rise(tables: np.ndarray, house: Any, dish: Any, index: int) -> bool:
    """Take a customer from a table, and say whether that closes it."""
    table, leaf = tables[index], index
    closes = table["size"] == 1
    _count(tables, house, dish, index, -1, -int64(closes))
    if closes:  # A leaf from below it takes its place.
        while tables[leaf]["left"] or tables[leaf]["right"]:
            left, right = tables[leaf]["left"], tables[leaf]["right"]
            leaf = left if tables[left]["tables"] > tables[right]["tables"] else right
        moved = tables[leaf]
        _hang(tables, dish, moved["next"], leaf, 0)
        if leaf != index:
            _add(tables, moved["next"], -moved["size"], -1)
            moved["left"], moved["right"] = 0, 0
            moved["draws"], moved["tables"] = table["draws"], table["tables"]
            _hang(tables, dish, leaf, 0, table["left"])
            _hang(tables, dish, leaf, 0, table["right"])
            _hang(tables, dish, table["next"], index, leaf)
            _add(tables, leaf, moved["size"], 1)
    return closes


@inlined
def _count(tables: np.ndarray, house: Any, dish: Any, index: int, draws: int, opened: int) -> None:
    tables[index]["size"] += draws
    dish["draws"], dish["tables"] = dish["draws"] + draws, dish["tables"] + opened
    house["served"], house["open"] = house["served"] + draws, house["open"] + opened
    _add(tables, index, draws, opened)


@inlined
def arrive(state: State, level: int, house: Any, dish: Any, below: float, undoing: bool) -> bool:
    """A customer who has no table in mind joins one or opens one. Returns whether it opens.

    `below` is the dish's probability one level down. The journal's row at hand keeps the table, so
    that calls which are undone in reverse order leave the seating as it was.
    """
    tables, row = state.tables[level], state.journal[state.totals[0]["journal"]]
    if not undoing:
        old, new, _ = odds(state.levels[level], house, dish)
        point = uniform(state) * (old + new * below) if old else 0.0
        row[level] = pick(tables, dish, state.levels[level]["discount"], point) * (point < old)
    if not row[level] or not tables[row[level]]["size"]:
        row[level] = take(tables)
    return sit(tables, house, dish, row[level])


@inlined
def leave(state: State, level: int, house: Any, dish: Any, undoing: bool) -> bool:
    """One of a dish's customers, who are all alike, leaves. Returns whether its table closes."""
    tables, row = state.tables[level], state.journal[state.totals[0]["journal"]]
    if not undoing:
        row[level] = pick(tables, dish, 0.0, uniform(state) * dish["draws"])
    closes = rise(tables, house, dish, row[level])
    if closes:
        give_back(tables, row[level])
    return closes
