"""The store: a costly result is computed once and kept under a key made of all that shaped it."""

import functools
import inspect
import os
import shutil
import uuid
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import platformdirs

from firstwords.fingerprints import digest, source_digest
from firstwords.parallel import in_parallel

FORMAT = 1
Arrays = dict[str, np.ndarray]


def under(prefix: str, arrays: Arrays) -> Arrays:
    """The arrays whose names begin with a prefix and a slash, by the rest of their names."""
    start = f"{prefix}/"
    return {name.removeprefix(start): v for name, v in arrays.items() if name.startswith(start)}


def folder() -> Path:
    """Where the store is: `$FIRSTWORDS_CACHE`, or else in the user's cache folder."""
    default = platformdirs.user_cache_path("firstwords") / "store"
    return Path(os.environ.get("FIRSTWORDS_CACHE") or default).expanduser()


def read(file: Path, names: Collection[str] | None = None) -> Arrays | None:
    """Read an entry, or those of its arrays that are named. None if it is missing or damaged."""
    try:
        with file.open("rb") as stream, np.load(stream, allow_pickle=False) as entry:
            wanted = entry if names is None else [*names, "format"]
            arrays = {name: entry[name] for name in wanted}
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile):
        return None
    return arrays if arrays.pop("format", None) == FORMAT else None


@contextmanager
def whole_or_not(file: Path) -> Iterator[BinaryIO]:
    """A stream that takes the file's place only once it is written to its end."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(f".{uuid.uuid4().hex}.part")
    try:
        with partial.open("wb") as stream:
            if file.exists():
                shutil.copymode(file, partial)
            yield stream
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def write(file: Path, arrays: Arrays) -> None:
    """Write an entry whole or not at all."""
    with whole_or_not(file) as stream:
        np.savez(stream, allow_pickle=False, format=FORMAT, **arrays)


class Stored[**Parameters]:
    """Decorator that keeps what a function returns, a dict of arrays, in the store.

    The key holds the content of the arguments and the source of the function's module and of the
    firstwords modules that it imports. It holds no path, time, device or other package's version.
    """

    def __init__(self, compute: Callable[Parameters, Arrays]) -> None:
        functools.update_wrapper(self, compute)
        self.compute = compute
        # Read on import, so that the key describes the code that runs even if the file is edited.
        self.source = source_digest(compute.__module__)

    def __reduce__(self) -> str:
        return self.compute.__name__  # Worker processes import the function by name.

    def file(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Path:
        """The entry that holds, or would hold, the result for these arguments."""
        call = inspect.signature(self.compute).bind(*args, **kwargs)
        call.apply_defaults()
        key = digest([self.source, call.arguments])[:32]
        return folder() / self.compute.__name__.strip("_") / f"{key}.npz"

    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Arrays:
        return self._fetch(self.file(*args, **kwargs), *args, **kwargs)

    def some(self, names: Collection[str], *args: Any) -> Arrays:
        """Some arrays of the result. If it is stored, the others are not read."""
        file = self.file(*args)  # type: ignore[call-arg]
        arrays = read(file, names)
        arrays = self._fetch(file, *args) if arrays is None else arrays
        return {name: arrays[name] for name in names}

    def _fetch(self, file: Path, /, *args: Any, **kwargs: Any) -> Arrays:
        arrays = read(file)
        if arrays is None:
            arrays = self.compute(*args, **kwargs)
            write(file, arrays)
        return arrays

    def map(self, calls: Iterable[tuple[Any, ...]], label: str) -> Iterator[Arrays]:
        """Yield the result of each call in order, first computing on all cores those not stored.

        Each is stored as it arrives, so an interrupted run resumes.
        """
        entries = [(self.file(*args), args) for args in calls]  # type: ignore[call-arg]
        missing = {file: args for file, args in entries if not file.exists()}
        if len(missing) > 1:
            results = in_parallel(_compute, [(self, args) for args in missing.values()], label)
            for arrays, file in zip(results, missing, strict=True):
                write(file, arrays)
        for file, args in entries:
            yield self._fetch(file, *args)


def _compute(function: Stored[...], args: tuple[Any, ...]) -> Arrays:
    return function.compute(*args)
