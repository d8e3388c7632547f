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
NEUTRAL = {"store", "mapped", "parallel", "progress"}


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
    """Hash a module's source with all the firstwords code that it imports, however indirectly."""
    place = PACKAGE.joinpath(*module.split(".")[1:])
    if not (place.with_suffix(".py").is_file() or (place / "__init__.py").is_file()):
        raise ValueError(f"{module} is not a module of firstwords")
    sources: dict[str, str] = {}
    waiting, seen = _files(module), {module}
    while waiting:
        file = waiting.pop()
        name = file.relative_to(PACKAGE).as_posix()
        if name not in sources and Path(name).parts[0].removesuffix(".py") not in NEUTRAL:
            sources[name] = file.read_text(encoding="utf-8")
            for imported in _imports(sources[name]) - seen:
                seen.add(imported)
                waiting |= _files(imported)
    return digest(sources)


def _files(name: str) -> set[Path]:
    """The files on which a dotted name depends: its module, and each package's `__init__.py`.

    A package can load its names lazily from any module in it. So a name that is a package, or an
    attribute of one, depends on all the files in that package, with their stubs.
    """
    package, files = PACKAGE, set(PACKAGE.glob("__init__.py"))
    for part in name.split(".")[1:]:
        module = package / f"{part}.py"
        # Listing the folder keeps `Grammar` from matching grammar.py where case is ignored.
        entries = set(package.iterdir())
        if module in entries:
            return files | {module}
        if package / part not in entries:
            break
        package = package / part
        files.update(package.glob("__init__.py"))
    return files | {*package.rglob("*.py"), *package.rglob("*.pyi")}


@functools.cache
def _imports(source: str) -> frozenset[str]:
    """Name what the source imports from firstwords. The linter forbids relative imports."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return frozenset(name for name in names if name.partition(".")[0] == "firstwords")
