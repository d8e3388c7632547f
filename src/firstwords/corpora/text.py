"""Reading and writing text files by lines."""

import codecs
import csv
import io
import itertools
import operator
import os
import re
import sys
from pathlib import Path

import webencodings

from firstwords.errors import InputError, require

_DELIMITERS = ",;\t"
_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(dev|proc/self)/fd/\d+")
_SAMPLE = 200  # lines, from which a table's delimiter is told


def expanded(path: str | Path) -> Path:
    """A path with the home folder for its `~`. Unlike `Path.expanduser`, it allows `~draft.txt`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_lines(file: Path, *, stripped: bool = True, encoding: str | None = None) -> list[str]:
    """The lines of a file, without trailing space, or if `stripped` leading. `-` is stdin.

    A byte-order mark says that the file is UTF-8 or UTF-16. Without one it is UTF-8, unless
    `encoding` says otherwise. That is the user's `--encoding`, empty if she left it out: a name,
    or `FILE=NAME` for one file, or several of these parted by commas. A caller that has no such
    option passes None, and then no message names it.
    """
    try:
        content = sys.stdin.buffer.read() if str(file) == "-" else expanded(file).read_bytes()
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from error
    mend = "save it as UTF-8"
    if encoding is not None:
        setting = "cp1252" if str(file) == "-" else f"{file.name}=cp1252"
        mend += f", or name its encoding, as in --encoding {setting} (in a chapter, -p encoding)"
    try:
        text, _ = webencodings.decode(content, _encoding_of(file, encoding or ""), errors="strict")
    except UnicodeDecodeError as error:
        raise InputError(f"{file}: this is not {error.encoding.upper()} text; {mend}") from error
    require("\0" not in text, f"{file}: this is binary, or UTF-16 with no byte-order mark; {mend}")
    # Files that were joined end to end have byte-order marks inside them.
    lines = io.StringIO(text.replace("\ufeff", ""), newline=None)
    return list(map(str.strip if stripped else str.rstrip, lines))


def _encoding_of(file: Path, setting: str) -> webencodings.Encoding:
    """The encoding that `--encoding` gives a file. Its names are Python's."""
    names = {"": "utf-8"}  # by file, and under "" for every other file
    for part in filter(None, setting.split(",")):
        target, _, name = part.strip().rpartition("=")
        names[Path(target).name] = name
    name = names.get(file.name, names[""])
    try:
        "".encode(name)  # It refuses codecs that are not for text, such as hex.
    except (LookupError, UnicodeError) as error:
        examples = "cp1252, latin-1, mac-roman, gbk or shift-jis"
        raise InputError(f"unknown encoding {name!r}: give one such as {examples}") from error
    return webencodings.Encoding(name, codecs.lookup(name))


def read_rows(file: Path, *, encoding: str | None = None) -> list[list[str]]:
    """The cells of a CSV file, parted by commas, semicolons or tabs.

    Excel's `sep=;` line is obeyed and dropped. A title or notes above the table are rows too.
    """
    every_line = read_lines(file, stripped=False, encoding=encoding)
    lines = list(itertools.dropwhile(operator.not_, every_line))
    # The tab of `sep=<tab>` is gone with the line's trailing space.
    if lines and (declared := re.fullmatch(r'(?i)"?sep=([^"]?)"?[,;]*', lines[0])):
        delimiter, lines = declared[1] or "\t", lines[1:]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _table_size(lines[:_SAMPLE], each))
    if delimiter == "\t":  # Such a file seldom quotes its cells, and may hold any quotation mark.
        return [[_unquoted(cell.strip()) for cell in line.split("\t")] for line in lines]
    rows = csv.reader(
        (f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        return [[_one_line(cell, delimiter) for cell in row] for row in rows]
    except csv.Error as error:
        number = rows.line_num + len(every_line) - len(lines)
        raise InputError(f"{file}, line {number}: {error}; check its quotes") from error


def _table_size(lines: list[str], delimiter: str) -> tuple[int, int, int]:
    """Of the longest run of lines that all hold this delimiter: its rows, end and delimiters.

    The true delimiter's run takes in the header. That of a comma in every caption does not.
    """
    text = "\n".join(filter(None, lines))
    if delimiter != "\t":  # A quoted cell may hold delimiters and line breaks.
        text = re.sub(r'(?m)(^|[,;] *)"(?:[^"]|"")*"(?= *[,;]|$)', r"\1", text)
    longest, rows, delimiters = (0, 0, 0), 0, 0
    for number, line in enumerate(text.split("\n")):
        count = line.count(delimiter)
        rows, delimiters = (rows + 1, delimiters + count) if count else (0, 0)
        longest = max(longest, (rows, number, delimiters))
    return longest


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
    file = file and expanded(file)
    # A pipe cannot be replaced, and what /dev/stderr leads to may be a log that must not be.
    if file and (_DESCRIPTOR.fullmatch(str(file)) or (file.exists() and not file.is_file())):
        with file.open("ab") as stream:
            stream.write(content)
    elif file:
        from firstwords.store import whole_or_not

        with whole_or_not(file.resolve()) as whole:
            whole.write(content)
    else:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
