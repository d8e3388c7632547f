"""Where a page's results come from: the recorded runs that it quotes, and its own run."""

import io
import os
import platform
import sys
from collections.abc import Mapping
from html import escape
from importlib.metadata import version
from typing import Any

import pandas as pd

from firstwords import tables
from firstwords.figures import page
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


def colophon(chapter: str, data: str, names: Mapping[str, Any]) -> None:
    """End a page with its data, seed, device, versions, tables and parameters.

    `names` are the notebook's variables. `left_out.csv` can name people, and is not offered.
    """
    used = [f"{name} {version(name)}" for key, name in _LIBRARIES.items() if key in sys.modules]
    links = [
        f'<a download="{escape(file.name)}" '
        f'href="{page.address("text/csv", io.BytesIO(file.read_bytes()))}">{escape(file.name)}</a>'
        for file in sorted(tables.folder(chapter).glob("*.csv"))
        if file.stem != "left_out"
    ]
    given = {
        name: (repr(without_path(names[name])), each.about)
        for name, each in declared(notebook(chapter)).items()
    }
    facts = {
        "Data": escape(data[:1].upper() + data[1:]),
        "Seed": escape(str(names["seed"])),
        "Device": escape(_device()),
        "Versions": f"Python {platform.python_version()}, {', '.join(used)}",
        "Tables": ", ".join(links),
    }
    page.html(f"<dl>{''.join(f'<dt>{k}</dt><dd>{v}</dd>' for k, v in facts.items())}</dl>")
    page.table(
        pd.DataFrame(given, ["value", "meaning"]).T.rename_axis("parameter"),
        f"To change one: firstwords chapter {chapter} -p NAME VALUE",
        wrapped=True,
        folded="Parameters",
    )
