"""Reading and writing text files by lines."""

import csv
import io
import itertools
import operator
import re
import sys
from pathlib import Path

from firstwords.errors import InputError


def read_lines(file: Path, *, stripped: bool = True) -> list[str]:
    """The lines of a UTF-8 file, without trailing space, or if `stripped` leading. `-` is stdin."""
    try:
        content = sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
        lines = io.StringIO(content.decode("utf-8-sig"), newline=None)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{file}: this is not UTF-8 text; save it as UTF-8") from error
    if b"\0" in content:
        raise InputError(f"{file}: this is binary or UTF-16; save it as UTF-8 text")
    return list(map(str.strip if stripped else str.rstrip, lines))


def read_rows(file: Path) -> list[list[str]]:
    """The cells of a CSV file, parted by whichever of , ; and tab its first row has most of."""
    lines = list(itertools.dropwhile(operator.not_, read_lines(file, stripped=False)))
    delimiter = max(",;\t", key="".join(lines[:1]).count)
    if delimiter == "\t":  # Such a file seldom quotes its cells, and may hold any quotation mark.
        return [[_unquoted(cell.strip()) for cell in line.split("\t")] for line in lines]
    rows = csv.reader(
        (f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        return [[_one_line(cell, delimiter) for cell in row] for row in rows]
    except csv.Error as error:
        raise InputError(f"{file}, line {rows.line_num}: {error}; check its quotes") from error


def _one_line(cell: str, delimiter: str) -> str:
    """Two stray quotes make one cell of the rows between them, which a file's name gives away."""
    if delimiter in cell and re.search(r"(?is)\n.*\.(jpe?g|png|wav|flac|ogg|mp3)\b", cell):
        raise csv.Error("a quoted cell that ends here holds other rows")
    return " ".join(cell.splitlines()).strip()


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if re.fullmatch('"([^"]|"")*"', cell) else cell


def write_lines(file: Path | None, lines: list[str]) -> None:
    """Write lines as UTF-8 to a file, whole or not at all, or with None to standard output."""
    content = "".join(f"{line}\n" for line in lines).encode()
    if file and file.exists() and not file.is_file():  # such as a pipe
        file.write_bytes(content)
    elif file:
        from firstwords.store import whole_or_not

        with whole_or_not(file.resolve()) as stream:
            stream.write(content)
    else:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
