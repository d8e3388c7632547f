"""Tidy tables on disk: those that a chapter saves, and those recorded with the book."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from firstwords.sources import ROOT

RESULTS = ROOT / "book" / "results"
MEASUREMENT = ["value", "low", "high", "n"]


def folder(chapter: str) -> Path:
    """Where a chapter's tables go: `tables/<chapter>`, or under `$FIRSTWORDS_TABLES`."""
    return Path(os.environ.get("FIRSTWORDS_TABLES", "tables"), chapter)


def save(chapter: str, **tables: pd.DataFrame) -> None:
    """Write each table to `<name>.csv` in the chapter's folder."""
    folder(chapter).mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        write(folder(chapter) / f"{name}.csv", table)


def left_out(items: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """What was left out of a corpus, why, and how often."""
    rows = [(*item, times) for item, times in Counter(items).items()]
    return pd.DataFrame(rows, columns=["item", "why", "value"])


def save_left_out(chapter: str, items: Iterable[tuple[str, str]]) -> None:
    """Save that as a chapter's `left_out.csv`, unless it is empty."""
    if len(table := left_out(items)):
        save(chapter, left_out=table)


def write(file: Path, table: pd.DataFrame) -> None:
    """Write a table with its conditions first and its measurement last.

    Text that a spreadsheet would take for a formula gets an apostrophe in front.
    """
    conditions = [column for column in table if column not in MEASUREMENT]
    inert = table.replace(r"^(?=[=+@\t\r-])", "'", regex=True)
    inert.reindex(columns=conditions + MEASUREMENT).to_csv(file, index=False, float_format="%.7g")


def recorded(chapter: str, name: str) -> pd.DataFrame:
    """Read `book/results/<chapter>/<name>.csv`."""
    return pd.read_csv(RESULTS / chapter / f"{name}.csv")


def runs(results: Path = RESULTS) -> pd.DataFrame:
    """How each recorded run was made, by its name."""
    return pd.read_csv(results / "runs.csv", index_col="run", dtype=str)


def select(table: pd.DataFrame, **conditions: object) -> pd.DataFrame:
    """The rows that have these values in these columns."""
    return table[table[list(conditions)].eq(pd.Series(conditions)).all(axis=1)]


def value(table: pd.DataFrame, measure: str, **conditions: object) -> float:
    """The one value of a measure under these conditions."""
    return float(select(table, measure=measure, **conditions)["value"].item())


def stack(tables: Mapping[Any, pd.DataFrame], *names: str) -> pd.DataFrame:
    """Join tables, with their keys in new columns of these names."""
    return pd.concat(tables, names=list(names)).reset_index(list(names)).reset_index(drop=True)


def pool(table: pd.DataFrame, over: str = "seed") -> pd.DataFrame:
    """Merge rows that differ only in one column: their mean, and the span of their intervals."""
    conditions = [column for column in table if column not in (over, *MEASUREMENT)]
    groups = table.groupby(conditions, sort=False, dropna=False, as_index=False)
    return groups.agg({"value": "mean", "low": "min", "high": "max", "n": "sum"})
