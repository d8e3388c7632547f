"""Before a chapter runs, finding the user's own files. Afterwards, keeping them off its page."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output
from papermill.translators import PythonTranslator

from firstwords import tables
from firstwords.privacy import NOTICE, SCREENED, Policy
from firstwords.publishing.chapters import declared, without_path
from firstwords.publishing.profiles import PROFILES

# A file in one of these parameters adds no speech to the corpus. One in any other is taken to.
_WITHOUT_SPEECH = {"model", "encoders", "image_model", "vectors", "sbert", "segmentation"}


def _strings(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]


def _exists(value: str) -> bool:
    """Whether a value is the path of a file or folder, or is `FILE.py:NAME`."""
    # Unlike pathlib's, these raise no error on text that cannot be a path.
    return os.path.lexists(os.path.expanduser(re.sub(r"\.py:\w*$", ".py", value)))  # noqa: PTH111


def _values_of_the_book(node: NotebookNode) -> set[str]:
    """The profiles' values, a chapter's defaults, and the choices that its comments quote."""
    known = {"", "auto", "none", *PROFILES}
    for profile in PROFILES.values():
        for parameters in profile.values():
            known.update(text for value in parameters.values() for text in _strings(value))
    for parameter in declared(node).values():
        known.update(_strings(parameter.default), re.findall(r'"([^"]*)"', parameter.about))
    return known


def policy_for(node: NotebookNode, parameters: Mapping[str, Any]) -> Policy:
    """What a run withholds, as far as its parameters tell. The loaders add what they find."""
    if not any("parameters" in cell.metadata.get("tags", []) for cell in node.cells):
        return Policy()
    given = [(name, text) for name, value in parameters.items() for text in _strings(value)]
    public = _values_of_the_book(node)
    files = {name for name, text in given if text not in public and _exists(text)}
    for name, text in given:
        if name in _WITHOUT_SPEECH and not _exists(text):  # such as a model on huggingface.co
            public.add(text)
    return Policy(names=bool(files), speech=bool(files - _WITHOUT_SPEECH), public=sorted(public))


def for_publication(
    node: NotebookNode, parameters: Mapping[str, Any], policy: Policy
) -> NotebookNode:
    """Take the paths out of an executed notebook, and any output that may not be published."""
    shown = {name: without_path(policy.shown(value)) for name, value in parameters.items()}
    # papermill keeps the whole notebook that it was given, solutions and all, as its input's path.
    node.metadata.papermill.update(parameters={}, input_path=None)
    for cell in node.cells:
        if "injected-parameters" in cell.metadata.get("tags", []):
            cell.source = PythonTranslator.codify(shown, "Parameters of this run").strip()
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
            if policy.names:
                cell.outputs = _screened(cell.outputs)
    return node


def _screened(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Put the notice in place of what did not come through `figures.page`, such as `print`'s."""
    notice = new_output("display_data", {"text/html": NOTICE, "text/plain": ""})
    kept: list[NotebookNode] = []
    for output in outputs:
        if output.get("metadata") == SCREENED and output.data.get("text/html") != NOTICE:
            kept.append(output)
        elif kept[-1:] != [notice]:
            kept.append(notice)
    return kept


def restore_names(folder: Path, policy: Policy) -> None:
    """Put the real names into the tables on disk. The copies in the page keep the aliases."""

    def restored(cell: object) -> object:
        return policy.with_real_names(cell) if isinstance(cell, str) else cell

    for file in folder.glob("*.csv"):
        text = file.read_text(encoding="utf-8")
        if policy.with_real_names(text) != text:
            tables.write(file, tables.read(file).map(restored))
