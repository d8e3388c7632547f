"""The self-check of an exercise."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from firstwords.figures.page import html

RIGHT, WAITING, WRONG = "✓ Right.", "Not answered yet.", "✗ Not yet."


@dataclass(frozen=True)
class Check:
    """Call it with an answer. `wanted` is a test, a word, or a number to come `within` reach of."""

    wanted: Any
    hint: str
    within: float = 0

    def __call__(self, answer: Any) -> None:
        """Show the verdict. An answer that the test cannot handle is wrong, and no error."""
        try:
            verdict = WAITING if answer is None else self._verdict(answer)
        except Exception as error:
            verdict = f"{WRONG} Checking it gave {type(error).__name__}: {error}"
        html(f'<p class="check">{escape(verdict)}</p>')

    def _verdict(self, answer: Any) -> str:
        if callable(self.wanted):
            right = self.wanted(answer)
        elif isinstance(self.wanted, str):
            right = answer.strip().casefold() == self.wanted.casefold()
        else:
            right = np.isclose(float(answer), self.wanted, atol=self.within)
        return RIGHT if right else f"{WRONG} {self.hint}"
