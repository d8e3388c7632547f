"""The chapters as notebooks, and the parameters that each declares."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext
import yaml
from nbformat import NotebookNode
from pydantic import TypeAdapter, ValidationError

from firstwords.errors import InputError, choose
from firstwords.sources import ROOT

_TYPES = {
    "int": (int, "a whole number"),
    "float": (float, "a number"),
    "bool": (bool, "true or false"),
    "str": (str, "a word"),
}


def chapters(root: Path = ROOT) -> list[str]:
    """The chapters' names, in the order of the table of contents."""
    contents = yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))
    files = [entry["file"] for part in contents["parts"] for entry in part["chapters"]]
    return [file.removeprefix("notebooks/") for file in files if file.startswith("notebooks/")]


def notebook(chapter: str, root: Path = ROOT) -> NotebookNode:
    """A chapter as a notebook that has not been run."""
    file = root / "notebooks" / f"{choose('chapter', chapter, chapters(root))}.py"
    node: NotebookNode = jupytext.read(file)
    node.metadata.pop("jupytext", None)
    return node


@dataclass(frozen=True)
class Parameter:
    """One line of a `parameters` cell, with the comment above it."""

    name: str
    annotation: str
    default: Any
    about: str

    def parse(self, text: str) -> Any:
        """Read a value as typed on a command line. A list is `a,b` or `[a, b]`.

        >>> Parameter("boosts", "list[float]", [1.0], "").parse("[10, inf]")
        [10.0, inf]
        """
        listed = re.fullmatch(r"list\[(\w+)\]", self.annotation)
        kind, wanted = _TYPES[listed[1] if listed else self.annotation]
        parts = re.split("," if kind is str else r"[\s,]", text.strip().strip("[]"))
        items = (
            [item for part in parts if (item := part.strip().strip("'\""))] if listed else [text]
        )
        try:
            values: list[Any] = [TypeAdapter(kind).validate_python(item) for item in items]
        except ValidationError:
            values = []
        if not values or any(value != value for value in values):  # NaN is no number
            example = ",".join(map(str, self.default)) if listed else self.default
            wanted = f"a list, each item {wanted}" if listed else wanted
            raise InputError(
                f"{self.name} takes {wanted}, not {text!r}: for example -p {self.name} {example}"
            )
        return values if listed else values[0]


def declared(node: NotebookNode) -> dict[str, Parameter]:
    """The parameters of a notebook, by name."""
    (source,) = (
        cell.source for cell in node.cells if "parameters" in cell.metadata.get("tags", [])
    )
    lines, parameters, above = source.splitlines(), {}, 0
    for line in ast.parse(source).body:
        if not isinstance(line, ast.AnnAssign) or line.value is None:
            raise InputError(f"write the parameter {ast.unparse(line)!r} as 'name: type = value'")
        about = " ".join(text.lstrip("# ") for text in lines[above : line.lineno - 1] if text)
        name, above = ast.unparse(line.target), line.end_lineno or line.lineno
        default = ast.literal_eval(line.value)
        parameters[name] = Parameter(name, ast.unparse(line.annotation), default, about)
    return parameters


def parse_parameters(node: NotebookNode, pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """Check and convert `-p KEY VALUE` pairs against what a notebook declares."""
    known = declared(node)
    return {key: known[choose("parameter", key, known)].parse(text) for key, text in pairs}
