"""The chapters for a class: without their solutions, and fit to open in JupyterLab."""

import re
from collections.abc import Collection
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from firstwords.publishing.chapters import chapters, notebook
from firstwords.sources import ROOT
from firstwords.store import whole_or_not

_FOLDED = {"remove-input", "hide-input", "hide-cell"}


def without_solutions(node: NotebookNode) -> NotebookNode:
    """The notebook less its cells with the tag `solution`, and so less their outputs."""
    kept = [cell for cell in node.cells if "solution" not in cell.metadata.get("tags", [])]
    return NotebookNode(node | {"cells": kept})


def _standing_alone(node: NotebookNode, neighbours: Collection[str]) -> NotebookNode:
    """Fold what the site folds, point links at the other notebooks, and drop those to the site."""

    def link(match: re.Match[str]) -> str:
        text, target = match.groups()
        return f"[{text}]({target}.ipynb)" if target in neighbours else text

    for cell in node.cells:
        if cell.cell_type == "markdown":
            unlabelled = re.sub(r"^\([\w-]+\)=\n", "", cell.source, flags=re.MULTILINE)
            cell.source = re.sub(r"\[([^\[\]]+)\]\(([\w./#-]+)\)", link, unlabelled)
        elif "parameters" not in (tags := cell.metadata.get("tags", [])) and _FOLDED & {*tags}:
            cell.metadata["jupyter"] = {"source_hidden": True}
    return node


def export(folder: Path, *, solutions: bool = False, root: Path = ROOT) -> dict[Path, bool]:
    """Write each chapter as an `.ipynb` file unless it is there, and say which were written."""
    written, names = {}, chapters(root)
    for name in names:
        file, node = folder / f"{name}.ipynb", _standing_alone(notebook(name, root), names)
        written[file] = not file.exists()
        if written[file]:
            with whole_or_not(file) as stream:
                stream.write(
                    nbformat.writes(node if solutions else without_solutions(node)).encode()
                )
    return written
