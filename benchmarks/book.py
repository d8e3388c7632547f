"""The demo book with a full store, against the same with nothing stored, compiled or downloaded."""

import os
import sys
import tempfile
from collections.abc import Iterator

from benchmarks.timing import Row, command_seconds


def building() -> Iterator[Row]:
    """Build twice. Pretrained models come from the usual cache."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = ("FIRSTWORDS_CACHE", "FIRSTWORDS_DATA", "NUMBA_CACHE_DIR")
        env = os.environ | {name: f"{scratch}/{name}" for name in folders}
        env["FIRSTWORDS_OFFLINE"] = "1"
        command = sys.executable, "-m", "firstwords", "book", "--out", f"{scratch}/book"
        cold, warm = (command_seconds(*command, env=env) for _ in range(2))
    yield Row("demo book, second build vs first", warm, cold, "s")
