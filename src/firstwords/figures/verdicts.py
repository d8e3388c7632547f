"""The analysis chapters' accounts of what they ran on, and of which comparisons were won."""

from collections.abc import Sequence

import pandas as pd

from firstwords.corpora.aligned import NO_SYLLABLE, AlignedSpeech
from firstwords.evidence import HIGHER, LOWER, UNCLEAR
from firstwords.figures import page
from firstwords.figures.theme import named
from firstwords.intervals import FEWEST
from firstwords.privacy import quoted

_MARKS = {HIGHER: "\xa0▲", LOWER: "\xa0▼", UNCLEAR: ""}
MARKS = "▲ or ▼ means that the 95% interval of the difference lies above or below zero."


def listed(items: Sequence[object], *, empty: str = "none") -> str:
    """Items as a sentence has them.

    >>> listed(["cnn0", "cnn1", "rnn"])
    'CNN0, CNN1 and RNN'
    """
    *most, last = [named(item) for item in dict.fromkeys(items)] or [empty]
    return f"{', '.join(most)} and {last}" if most else last


def ran_on(corpora: Sequence[AlignedSpeech], models: Sequence[str]) -> None:
    """Say what was analysed, and show what had to be left out."""
    for number, each in enumerate(corpora):
        opening = f"“{each.name}” is" if number else "This page ran on"
        size = f"{len(each.clips):,} utterances, {each.minutes:,.0f} minutes"
        page.say(f"{opening} {each.description} ({size}).")
        if each.left_out:
            # A file's name can be a child's, so only left_out.csv has those.
            items = [(x if why in NO_SYLLABLE else "a recording", why) for x, why in each.left_out]
            rows = pd.DataFrame(items, columns=["left out", "why"]).value_counts(sort=False)
            folded = f"Recordings or syllables left out of {each.name}: {len(each.left_out):,}"
            page.table(
                rows.rename("times").reset_index().map(quoted),
                "left_out.csv names them all.",
                wrapped=True,
                folded=folded,
            )
    page.say(f"Under study: {listed(models)}.")
    if small := [each.name for each in corpora if each.sentences.max() + 1 < 5 * FEWEST]:
        page.say(
            f"There are few sentences in {listed(small)}. A figure that rests on fewer than "
            f"{FEWEST} has no interval, and wins no comparison."
        )


def types(kept: pd.DataFrame, caption: str) -> None:
    """Show how many types of each unit survive, and folded, which they are."""
    groups = kept.groupby([name for name in ("corpus", "unit") if name in kept], sort=False)
    counts = groups.agg(types=("label", "size"), tokens=("taken", "sum"))
    commonest = groups["label"].agg(lambda labels: quoted(", ".join(labels.iloc[:6])))
    page.table(counts.assign(**{"most frequent": commonest}), caption)
    every = groups["label"].agg(", ".join).map(quoted).rename("types").to_frame()
    page.table(every, "The most frequent come first.", wrapped=True, folded="All the types")


def table(compared: pd.DataFrame, down: Sequence[str], caption: str, *, folded: str = "") -> None:
    """Show what `findings.against` gave, with the units across."""
    cells = [
        f"{row.value:.2f}\xa0({row.rival:.2f}){_MARKS[row.verdict]} layer\xa0{row.layer}"
        for row in compared.itertuples()
    ]
    keys = compared[[*down, "unit"]].map(named).assign(cell=cells)
    wide = keys.pivot_table("cell", list(down), "unit", "first", sort=False)
    page.table(wide, caption, wrapped=True, folded=folded)


def counts(compared: pd.DataFrame, down: Sequence[str], caption: str) -> None:
    """Show how many of the comparisons of `findings.against` had each verdict."""
    keys = [compared[name].map(named) for name in down]
    found = pd.crosstab(keys, compared["verdict"]).reindex(columns=list(_MARKS), fill_value=0)
    page.table(found, f"{caption} “Unclear” means that the difference's 95% interval holds zero.")


def tally(compared: pd.DataFrame, by: str, rival: str) -> None:
    """Say how many comparisons were won and lost, for each value of a column."""
    parts = [
        f"{named(name)}, {sum(own == HIGHER)} higher and {sum(own == LOWER)} lower of {len(own)}"
        for name, own in compared.groupby(by, sort=False)["verdict"]
    ]
    page.say(f"Against {rival}, beyond the 95% interval: {'; '.join(parts)}.")
