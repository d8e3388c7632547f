"""The scorecard: a row for each claim, with its parts in a table behind it."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from firstwords import tables
from firstwords.evidence import FAILS, HOLDS, UNCLEAR, Range
from firstwords.figures.claims import number, with_interval
from firstwords.figures.verdicts import listed
from firstwords.scorecard import bayesian, grounded
from firstwords.scorecard.rules import MIXED, NOT_TESTED, VERDICTS, Claim

Papers = dict[str, list[Claim]]

_FEW_PARTS = 3  # So many fit into their claim's own row.
_SIGNS = {HOLDS: "✓", MIXED: "◐", FAILS: "✗", UNCLEAR: "?", NOT_TESTED: "–"}
_SINGULAR = {HOLDS: "holds", MIXED: "is mixed", FAILS: "fails"}
_SINGULAR |= {UNCLEAR: "is unclear", NOT_TESTED: "was not tested"}
_PLURAL = {HOLDS: "hold", MIXED: "are mixed", FAILS: "fail"}
_PLURAL |= {UNCLEAR: "are unclear", NOT_TESTED: "were not tested"}


def papers() -> Papers:
    """The claims of both papers, judged by the recorded results."""
    return {grounded.PAPER: grounded.claims(), bayesian.PAPER: bayesian.claims()}


def tally(verdicts: Sequence[str]) -> str:
    """Count some verdicts in words.

    >>> tally(["fails", "holds", "holds"])
    '2 hold and 1 fails'
    """
    counts = Counter(verdicts)
    return listed(
        [
            f"{counts[verdict]} {(_SINGULAR if counts[verdict] == 1 else _PLURAL)[verdict]}"
            for verdict in VERDICTS
            if counts[verdict]
        ]
    )


def claims_table(claims: Papers) -> pd.DataFrame:
    """A row for each claim. Only a claim with a single part has a measurement of its own."""
    commands, rows = tables.runs()["command"], []
    for paper, own in claims.items():
        for claim in own:
            numbers: tuple[float, ...] = (math.nan,) * 4
            if len(claim.parts) == 1:
                numbers = (claim.parts[0].published, *claim.parts[0].measured)
            rows.append(
                {"claim": claim.text, "source": f"{paper}, {claim.place}"}
                | dict(zip(("published", "measured", "low", "high"), numbers, strict=True))
                | {"verdict": claim.verdict, "command": commands.get(claim.run, "")}
                | {"departures": claim.departures, "finding": claim.finding, "key": claim.key}
            )
    return pd.DataFrame(rows).round(3)


def parts_table(claims: Papers) -> pd.DataFrame:
    """A row for each part of each claim, with the range in which the claim says that it lies."""
    return pd.DataFrame(
        {"key": claim.key, "claim": claim.text, "quantity": claim.quantity, "part": part.name}
        | {"published": part.published, **part.stated._asdict(), **part.measured._asdict()}
        | {"verdict": part.verdict}
        for own in claims.values()
        for claim in own
        for part in claim.parts
    ).round(3)


def _stated(stated: Range) -> str:
    if stated.most == math.inf:
        return f"above {stated.least:g}"
    if stated.least == -math.inf:
        return f"below {stated.most:g}"
    return " to ".join(number(end, stated.most) for end in stated)


def _signed(verdict: str) -> str:
    return f"{_SIGNS[verdict]}\xa0{verdict}"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    for cells in (header, ["---"] * len(header), *rows):
        yield f"| {' | '.join(cells)} |"
    yield ""


def _summary(claim: Claim) -> str:
    """What a claim's row says of our measurements."""
    if not claim.parts:
        return "Not measured"
    if 1 < len(claim.parts) <= _FEW_PARTS:
        parts = (
            f"{part.name}: {with_interval(part.measured)}, {part.verdict}" for part in claim.parts
        )
        return "<br>· ".join([f"{claim.quantity}:", *parts])
    if len(claim.parts) > 1:
        return f"Of {len(claim.parts)} parts, {tally([part.verdict for part in claim.parts])}"
    (part,) = claim.parts
    published = "" if math.isnan(part.published) else f". The paper has {part.published:g}"
    return f"{claim.quantity}: {with_interval(part.measured)}{published}"


def _rows(claims: Sequence[Claim]) -> Iterator[str]:
    rows = []
    for row_number, claim in enumerate(claims, start=1):
        verdict = _signed(claim.verdict)
        if claim.departures:
            verdict += f"<br>Under our conditions: {_signed(claim.finding)}"
        rows.append([str(row_number), f"{claim.text} ({claim.place})", _summary(claim), verdict])
    yield from _table(["No.", "Claim", "What we measured", "Verdict"], rows)


def _parts(row_number: int, claim: Claim) -> Iterator[str]:
    yield from ["<details>", f"<summary>{row_number}. {claim.text}</summary>", ""]
    yield from [f"{claim.quantity}. The run is `{claim.run}`.", ""]
    rows = [
        [
            part.name,
            _stated(part.stated) + f" (published: {part.published:g})" * (part.published > 0),
            with_interval(part.measured),
            _signed(part.verdict),
        ]
        for part in claim.parts
    ]
    yield from _table(["Part", "The claim needs", "Ours (95% interval)", "Verdict"], rows)
    yield from ["</details>", ""]


def _section(paper: str, claims: Sequence[Claim]) -> Iterator[str]:
    yield from [f"## {paper}", ""]
    if tested := [claim.verdict for claim in claims if claim.verdict != NOT_TESTED]:
        share = f"We tested {len(tested)} of its {len(claims)} claims under the paper's conditions"
        yield from [f"{share}: {tally(tested)}.", ""]
    else:
        yield from [f"We tested none of its {len(claims)} claims under the paper's conditions.", ""]
    for departures in dict.fromkeys(claim.departures for claim in claims if claim.departures):
        own = {n: c.finding for n, c in enumerate(claims, start=1) if c.departures == departures}
        if len(own) == 1:
            opening = f"We measured claim {min(own)} under conditions of our own."
        else:
            findings = tally(list(own.values()))
            opening = f"We measured {len(own)} under conditions of our own, where {findings}."
        yield from [f"{opening} {departures}", ""]
    yield from _rows(claims)
    yield from ["Open a claim to see its parts, and the range that each must lie in.", ""]
    for row_number, claim in enumerate(claims, start=1):
        if len(claim.parts) > 1:
            yield from _parts(row_number, claim)


def markdown(claims: Papers) -> str:
    """The scorecard's page, with a section for each paper."""
    return "\n".join(line for paper, own in claims.items() for line in _section(paper, own))
