"""Reading a text file by lines."""

from pathlib import Path

from firstwords.errors import InputError


def read_lines(file: Path) -> list[str]:
    """The lines of a UTF-8 file, with or without a byte-order mark, without surrounding space."""
    try:
        with file.open(encoding="utf-8-sig") as stream:
            return [line.strip() for line in stream]
    except UnicodeDecodeError as error:
        raise InputError(f"{file}: this is not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from error
