"""Where a page's results come from: the recorded runs that it quotes, and its own run."""

import io
import os
import platform
import sys
from collections.abc import Mapping
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from firstwords import privacy, tables
from firstwords.figures import page, screening
from firstwords.privacy import WITHHELD
from firstwords.publishing.chapters import declared, notebook, without_path

_LIBRARIES = {"firstwords": "firstwords", "numpy": "numpy", "numba": "numba", "pandas": "pandas"}
_LIBRARIES |= {"torch": "torch", "sklearn": "scikit-learn"}


def recorded(*names: str) -> None:
    """Label the runs of `book/results/runs.csv` whose names begin so."""
    runs = tables.runs()
    rows = runs[runs.index.str.startswith(names)]
    items = "".join(
        f"<li>{escape(f'{row.data}, on {row.hardware}')}: <code>{escape(row.command)}</code></li>"
        for row in rows.itertuples()
    )
    page.html(
        "<aside><p>Results marked <b>recorded</b>, and the conclusions, are of full-size runs that "
        f"no parameter changes:</p><ul>{items}</ul></aside>"
    )


def _device() -> str:
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    gpu = f"{cuda.get_device_name()} and " if cuda and cuda.is_available() else ""
    return f"{gpu}{os.cpu_count()} processor cores, {platform.system()} on {platform.machine()}"


def _download(file: Path) -> str:
    """A link that holds a table, or only its name if it may hold words of a user's corpus."""
    name = escape(file.name)
    if not screening.allows_download(file):
        return f"{name} {WITHHELD}"
    address = page.address("text/csv", io.BytesIO(file.read_bytes()))
    return f'<a download="{name}" href="{address}">{name}</a>'


def colophon(chapter: str, data: str, names: Mapping[str, Any]) -> None:
    """End a page with its data, seed, device, versions, tables and parameters.

    `names` are the notebook's variables. `left_out.csv` can name people, and is not offered.
    """
    used = [f"{name} {version(name)}" for key, name in _LIBRARIES.items() if key in sys.modules]
    files = sorted(tables.folder(chapter).glob("*.csv"))
    links = [_download(file) for file in files if file.stem != "left_out"]
    policy = privacy.policy()
    given = {
        name: (repr(without_path(policy.shown(names[name]))), each.about)
        for name, each in declared(notebook(chapter)).items()
    }
    facts = {
        "Data": escape(data[:1].upper() + data[1:] if screening.allows_text(data) else WITHHELD),
        "Seed": escape(str(names["seed"])),
        "Device": escape(_device()),
        "Versions": f"Python {platform.python_version()}, {', '.join(used)}",
        "Tables": ", ".join(links),
    }
    listed = "".join(f"<dt>{name}</dt><dd>{fact}</dd>" for name, fact in facts.items())
    page.html(f"<dl>{listed}</dl>", public=True)
    page.table(
        pd.DataFrame(given, ["value", "meaning"]).T.rename_axis("parameter"),
        f"To change one: firstwords chapter {chapter} -p NAME VALUE",
        wrapped=True,
        folded="Parameters",
        public=True,
    )
