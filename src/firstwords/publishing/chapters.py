"""The chapters as notebooks, and the parameters that each declares."""

import ast
import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext
import yaml
from nbformat import NotebookNode
from pydantic import TypeAdapter, ValidationError

from firstwords.errors import InputError, choose, require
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

    def parse(self, text: str | Sequence[str]) -> Any:
        """Read a value as typed. A list is `a,b` or `[a, b]`, or comes in parts.

        >>> Parameter("boosts", "list[float]", [1.0], "").parse("[10, inf]")
        [10.0, inf]
        """
        listed = re.fullmatch(r"list\[(\w+)\]", self.annotation)
        kind, wanted = _TYPES[listed[1] if listed else self.annotation]
        if not isinstance(text, str):
            items = list(text) if listed else []
        elif listed:
            parts = re.split("," if kind is str else r"[\s,]", text.strip().strip("[]"))
            items = [item for part in parts if (item := part.strip().strip("'\""))]
        else:
            items = [text]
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


def read_parameters(node: NotebookNode, file: Path) -> dict[str, Any]:
    """Read a YAML or JSON file of `name: value`. Each value is read by its declared type."""
    try:
        content = file.read_bytes()  # JSON may hold tabs, which YAML may not.
        text = (
            json.dumps(json.loads(content), indent=0, ensure_ascii=False)
            if file.suffix == ".json"
            else content
        )
        root = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{file} is not YAML or JSON: {' '.join(str(error).split())}") from error
    require(
        root is None or isinstance(root, yaml.MappingNode),
        f"{file} must have lines of 'name: value'",
    )
    known, found = declared(node), {}
    for key, value in root.value if root else []:
        items = value.value if isinstance(value, yaml.SequenceNode) else [value]
        try:
            plain = all(isinstance(each, yaml.ScalarNode) for each in [key, *items])
            require(plain, "write 'name: value' or 'name: [a, b]'")
            require(key.value not in found, f"{key.value} is given twice: keep one")
            typed = value.value if items == [value] else [each.value for each in items]
            found[key.value] = known[choose("parameter", key.value, known)].parse(typed)
        except InputError as error:
            where = "" if file.suffix == ".json" else f", line {key.start_mark.line + 1}"
            raise InputError(f"{file}{where}: {error}") from error
    return found


def parse_sweep(node: NotebookNode, text: str) -> tuple[str, list[Any]]:
    """Read `KEY=A,B,C`. A value that is itself a list goes in brackets."""
    key, _, listed = text.partition("=")
    typed = [each.strip() for each in re.findall(r"\s*\[[^\]]*\]|[^,]+", listed) if each.strip()]
    require(typed, f"--sweep takes KEY=A,B,C, not {text!r}")
    return key, [parse_parameters(node, [(key, each)])[key] for each in dict.fromkeys(typed)]


def without_path(value: Any) -> Any:
    """A parameter's value as a page may show it: a path is cut down to its last name."""
    if isinstance(value, list):
        return [without_path(item) for item in value]
    if isinstance(value, str) and os.sep in value:
        top = value.partition(os.sep)[0]  # OWNER/NAME on a model hub is no path.
        if not top or top.startswith("~") or Path(top).exists():
            return Path(value).name
    return value
