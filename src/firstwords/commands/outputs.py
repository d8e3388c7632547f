"""A command's outputs must not overwrite its inputs or each other, whatever they are called."""

import os
import stat
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TextIO

from firstwords.corpora.files import files_under
from firstwords.errors import require

STANDARD = Path("-")  # standard input or standard output
Identity = tuple[int, int] | Path


def check_outputs(outputs: Mapping[str, Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse now, and not after the run, an output that cannot or must not be written.

    `outputs` are named by their options. A folder among the `inputs` stands for its transcripts.
    """
    sources = [path for path in inputs if path]
    require(sources.count(STANDARD) < 2, "only one input can be standard input")
    standard = [option for option, path in outputs.items() if path == STANDARD]
    require(
        len(standard) < 2,
        f"{' and '.join(standard)} would share standard output: give all but one of them a file",
    )
    for folder in [path for path in sources if path.is_dir()]:
        sources += [file for file in files_under(folder) if file.suffix.lower() == ".cha"]
    taken = {_identity(path, sys.stdin) for path in sources}
    for option, path in outputs.items():
        if path is None:
            continue
        if path == STANDARD:
            fault = "standard output is an input or another output: redirect it to another file"
        else:
            _check_name(option, path)
            fault = f"{path} is an input or another output: choose another {option}"
        identity = _identity(path, sys.stdout)
        require(identity is None or identity not in taken, fault)
        taken.add(identity)


def _check_name(option: str, path: Path) -> None:
    writable = path.parent.is_dir() and not path.is_dir()
    require(writable, f"cannot write {path}: give {option} a file in a folder that exists")
    require(path.suffix.lower() != ".cha", f"{path} would be a transcript: choose another {option}")


def _identity(path: Path, stream: TextIO) -> Identity | None:
    """What all names of one file or pipe share. None for a terminal or /dev/null.

    `stream` is what `-` stands for.
    """
    try:
        status = os.fstat(stream.fileno()) if path == STANDARD else path.stat()
    except (OSError, AttributeError):  # The file is yet to be made, or the stream is in memory.
        return None if path == STANDARD else Path(os.path.realpath(path))
    if stat.S_ISREG(status.st_mode) or stat.S_ISFIFO(status.st_mode):
        return status.st_dev, status.st_ino
    return None
