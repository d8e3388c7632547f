"""Quoting the scorecard in a chapter, so that the two cannot disagree."""

import math

import pandas as pd

from firstwords import tables
from firstwords.evidence import Estimate
from firstwords.figures import page


def number(value: float, like: float) -> str:
    """A number with as many decimals as suit the size of another."""
    return f"{value:.{2 if abs(like) < 5 else 1}f}".replace("-", "−")


def with_interval(estimate: Estimate) -> str:
    """A measurement, and its interval if that has any width.

    >>> with_interval(Estimate(-12.99, -20.63, -5.35))
    '−13.0 (−20.6 to −5.3)'
    """
    value, low, high = (number(each, estimate.value) for each in estimate)
    return value if low == high else f"{value} ({low} to {high})"


def _rows(parts: pd.DataFrame) -> list[dict[str, str]]:
    """One claim's rows. Only the first states the claim."""
    rows = []
    for position, part in enumerate(parts.to_dict("records")):
        measured = part["quantity"] if len(parts) == 1 else f"{part['quantity']}: {part['part']}"
        if not math.isnan(part["published"]):
            measured += f" (the paper has {part['published']:g})"
        rows.append(
            {
                "the paper's claim": part["claim"] if position == 0 else "",
                "what we measured": measured,
                "result": with_interval(Estimate(part["value"], part["low"], part["high"])),
                "verdict": part["verdict"],
            }
        )
    return rows


def show(*keys: str, folded: str = "") -> None:
    """Show the measurements and verdicts of the claims with these keys in `scorecard.csv`."""
    parts = tables.read(tables.RESULTS / "scorecard_parts.csv")
    rows = [row for key in keys for row in _rows(tables.select(parts, key=key))]
    page.table(
        pd.DataFrame(rows),
        "From the scorecard: recorded on the Brent corpus, with the paper's own sampler and "
        "schedule. Each result is a mean over chains, with its 95% interval.",
        wrapped=True,
        folded=folded,
        public=True,
    )
