"""`==` for dataclasses that hold arrays."""

from collections.abc import Mapping, Sequence

import numpy as np


class EqualByValue:
    """Makes two dataclasses equal if their fields are, with arrays compared as wholes.

    Declare the dataclass with `eq=False`, or it will write an `==` of its own that raises.
    """

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return _equal(vars(self), vars(other))


def _equal(first: object, second: object) -> bool:
    if first is second:
        return True
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        return np.array_equal(first, second)  # type: ignore[arg-type]
    if isinstance(first, Mapping) and isinstance(second, Mapping):
        return first.keys() == second.keys() and all(_equal(first[k], second[k]) for k in first)
    if isinstance(first, Sequence) and isinstance(second, Sequence) and not isinstance(first, str):
        return len(first) == len(second) and all(map(_equal, first, second))
    return first == second
