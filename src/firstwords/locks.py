"""One writer at a time in an output folder."""

from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from firstwords.errors import InputError

LOCK = ".lock"


def sole_writer(folder: Path) -> AbstractContextManager[object]:
    """Hold a folder until the block ends or the process dies. Refuse one that is held."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(folder / LOCK).acquire(timeout=0)
    except Timeout as error:
        raise InputError(f"another run is writing {folder}: wait, or give another --out") from error
