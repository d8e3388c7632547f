"""Digests of values and of source code, from which the store makes its keys."""

import ast
import dataclasses
import functools
import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

PACKAGE = Path(__file__).parent
# These move results about and cannot change one, so editing them discards nothing.
NEUTRAL = {f"firstwords.{name}" for name in ("store", "mapped", "parallel", "progress")}


def digest(value: object) -> str:
    """Hash a value by its content: a file by its bytes, a network by its weights.

    >>> digest(np.arange(3)) == digest(np.arange(3)) != digest(np.arange(3.0))
    True
    """
    text = json.dumps(value, default=_content, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def _content(value: Any) -> object:
    if hasattr(value, "fingerprint"):
        return value.fingerprint
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return [type(value).__name__, fields]
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        data = np.ascontiguousarray(value).reshape(-1).view(np.uint8).data
        return [value.dtype.str, value.shape, hashlib.sha256(data).hexdigest()]
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Path):
        with value.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    if hasattr(value, "state_dict"):
        weights = {name: tensor.cpu().numpy() for name, tensor in value.state_dict().items()}
        return [type(value).__name__, weights]
    raise TypeError(f"a {type(value).__name__} cannot be part of a key")


def source_digest(module: str) -> str:
    """Hash a module's source with that of every firstwords module that it imports, however far."""
    sources: dict[str, str] = {}
    waiting = {module}
    while waiting:
        name = waiting.pop()
        file = PACKAGE.joinpath(*name.split(".")[1:]).with_suffix(".py")
        if name not in sources and name not in NEUTRAL and file.is_file():
            sources[name] = file.read_text(encoding="utf-8")
            waiting |= _imports(sources[name])
    if module not in sources:
        raise ValueError(f"{module} is not a module of firstwords")
    return digest(sources)


@functools.cache
def _imports(source: str) -> frozenset[str]:
    """Name what the source imports from firstwords. The linter forbids relative imports."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
    return frozenset(name for name in names if name.startswith("firstwords."))
