"""Tidy tables on disk: those that a chapter saves, and those recorded with the book."""

import csv
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from firstwords.sources import ROOT
from firstwords.store import whole_or_not

RESULTS = ROOT / "book" / "results"
MEASUREMENT = ["value", "low", "high", "n"]
# Numbers and truth values as `write` spells them. So 007, nan and TRUE are words.
_NUMBER = r"-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[-+][0-9]+)?|-?inf"
_TRUTH = "True|False"
# The start of a formula. Text that is one but for its apostrophes gets one more, to stay distinct.
_FORMULA = r"'*[=+@\t\r-]"


def folder(chapter: str) -> Path:
    """Where a chapter's tables go: `tables/<chapter>`, or under `$FIRSTWORDS_TABLES`."""
    return Path(os.environ.get("FIRSTWORDS_TABLES", "tables"), chapter)


def save(chapter: str, **tables: pd.DataFrame) -> None:
    """Write each table to `<name>.csv` in the chapter's folder."""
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
    """Write a table with its conditions first and its measurement last, for `read` to read.

    Numbers keep seven digits, and empty text counts as missing. Text gets an apostrophe in front
    if a spreadsheet would take it for a formula, or if its whole column would pass for numbers or
    for truth values.
    """
    conditions = [column for column in table if column not in MEASUREMENT]
    ordered = table.reset_index(drop=True).reindex(columns=conditions + MEASUREMENT)
    escaped = pd.DataFrame({name: _escaped(column) for name, column in ordered.items()})
    with whole_or_not(file) as stream:
        # The csv module quotes a carriage return only if it is part of the line terminator.
        returns = any("\r" in str(cell) for cell in escaped[conditions].to_numpy().flat)
        quoting = csv.QUOTE_ALL if returns else csv.QUOTE_MINIMAL
        escaped.to_csv(stream, index=False, float_format="%.7g", quoting=quoting)


def read(file: Path) -> pd.DataFrame:
    """Read a table as it was given to `write`. Only an empty cell is missing."""
    cells = pd.read_csv(file, dtype=str, keep_default_na=False, na_values=[""])
    return pd.DataFrame({name: _restored(column) for name, column in cells.items()})


def _all_match(pattern: str, cells: Iterable[str]) -> bool:
    return all(re.fullmatch(pattern, cell) for cell in cells)


def _escaped(column: pd.Series) -> pd.Series:
    if not any(isinstance(cell, str) for cell in column):
        return column
    text = column.astype(object).dropna().map(str)
    text = text[text != ""]
    if _all_match(f"'*({_NUMBER}|{_TRUTH})", text):
        text = text.map(lambda cell: f"'{cell}")
    else:
        text = text.map(lambda cell: f"'{cell}" if re.match(_FORMULA, cell) else cell)
    return text.reindex(column.index)


def _restored(column: pd.Series) -> pd.Series:
    cells = column.dropna()
    if _all_match(_NUMBER, cells):
        return pd.to_numeric(column)
    if _all_match(_TRUTH, cells):
        return column.map({"True": True, "False": False})
    if _all_match(f"'+({_NUMBER}|{_TRUTH})", cells):
        return column.str[1:]
    return column.map(lambda cell: re.sub(f"^'(?={_FORMULA})", "", cell), na_action="ignore")


def recorded(chapter: str, name: str) -> pd.DataFrame:
    """Read `book/results/<chapter>/<name>.csv`."""
    return read(RESULTS / chapter / f"{name}.csv")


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
