"""One chapter for each of several values of a parameter, with their tables gathered."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd

from firstwords import tables
from firstwords.publishing.book import drafting, edition_of, step
from firstwords.publishing.chapters import notebook
from firstwords.publishing.execution import execute
from firstwords.sources import ROOT


def sweep(
    out: Path,
    chapter: str,
    parameters: Mapping[str, Any],
    key: str,
    values: Sequence[Any],
    *,
    strict: bool = False,
    media: bool = False,
    root: Path = ROOT,
) -> Path:
    """Write `out/sweep-CHAPTER-KEY/`, and leave the book's pages as they are.

    It holds an executed notebook for each value, and each table of all the runs with the value in
    its first column.
    """
    name, gathered = f"sweep-{chapter}-{key}", defaultdict(list)
    with drafting(out.resolve(), edition_of(out)) as draft:
        (folder := draft / name).mkdir()
        for number, value in enumerate(values, start=1):
            shown = ",".join(map(str, value)) if isinstance(value, list) else value
            with step(f"[{number}/{len(values)}] {key} = {shown}"):
                own = draft / ".runs" / str(number)
                given = {**parameters, key: value}
                node = notebook(chapter, root)
                node = execute(chapter, node, given, own, strict=strict, media=media)
            label = re.sub(r"[^\w.,-]+", "_", str(shown))[-40:]
            nbformat.write(node, folder / f"{number}-{label}.ipynb")
            for file in own.glob("*/*.csv"):
                gathered[file.name].append((shown, tables.read(file)))
        for file_name, runs in gathered.items():
            column = f"swept {key}" if any(key in table for _, table in runs) else key
            parts = [table.assign(**{column: shown}) for shown, table in runs if len(table)]
            whole = pd.concat(parts) if parts else runs[0][1].assign(**{column: []})
            tables.write(folder / file_name, whole[[column, *whole.columns.drop(column)]])
    return out.resolve() / name
