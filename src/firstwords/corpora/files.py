"""A user's folder of files, a few of which may be bad."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from firstwords.errors import InputError


def files_under(folder: Path, seen: set[Path] | None = None) -> Iterator[Path]:
    """All that is not hidden. Links to folders are followed, but no folder is entered twice."""
    seen = set() if seen is None else seen
    seen.add(folder.resolve())
    for path in sorted(folder.glob("[!.]*")):
        if not path.is_dir():
            yield path
        elif path.resolve() not in seen:
            yield from files_under(path, seen)


def is_readable(file: Path) -> bool:
    """Whether a file is there to be read. `is_file` alone raises on a name that is too long."""
    return os.access(file, os.R_OK) and file.is_file()


def require_most(left_out: Sequence[tuple[str, str]], total: int, what: str) -> None:
    """Refuse a corpus if most of its items are left out, and name the commonest reason."""
    if len(left_out) > total / 2:
        kinds = [re.sub(r"\d+", "", why) for _, why in left_out]  # whatever line they name
        ((commonest, _),) = Counter(kinds).most_common(1)
        example, why = left_out[kinds.index(commonest)]
        raise InputError(
            f"{len(left_out):,} of {total:,} {what} cannot be used, such as {example}: {why}"
        )
