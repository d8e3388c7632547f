"""Mistakes that a user can mend, each told in one line."""

import difflib
from collections.abc import Collection


class InputError(ValueError):
    """A mistake in a file, parameter or setting. The command prints it and exits with 2."""


def require(condition: object, message: str) -> None:
    """Raise an `InputError` with this message unless the condition holds."""
    if not condition:
        raise InputError(message)


def choose(kind: str, name: str, choices: Collection[str]) -> str:
    """Return `name` if it is among the choices; if not, raise an error that names the nearest.

    >>> choose("voice", "slt", ["slt", "awb"])
    'slt'
    """
    if name in choices:
        return name
    nearest = difflib.get_close_matches(name.lower(), choices, n=1, cutoff=0)[0]
    raise InputError(
        f"unknown {kind} {name!r}: did you mean {nearest!r}? The choices are {', '.join(choices)}"
    )
