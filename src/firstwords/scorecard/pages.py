"""What is made from the recorded results: the scorecard, and the first page's findings."""

from pathlib import Path

import pandas as pd

from firstwords import tables
from firstwords.figures.segmentation import ranked
from firstwords.figures.theme import themed
from firstwords.scorecard import bayesian, grounded
from firstwords.scorecard.rules import VERDICTS, Estimate, mean
from firstwords.tables import recorded, select

_SIGNS = dict(zip(VERDICTS, "✓✗?–", strict=True))


def scorecard() -> pd.DataFrame:
    """A row for each claim of both papers."""
    commands = tables.runs()["command"]
    return pd.DataFrame(
        {"claim": claim.text, "source": claim.source, "published": claim.published}
        | dict(zip(("measured", "low", "high"), claim.measured or (None,) * 3, strict=True))
        | {"verdict": claim.verdict, "command": commands.get(claim.run, "")}
        for claim in [*grounded.claims(), *bayesian.claims()]
    ).round(3)


def _tally(rows: pd.DataFrame) -> str:
    holds, fails, unclear, untested = (sum(rows["verdict"] == verdict) for verdict in VERDICTS)
    return (
        f"Of {len(rows)} claims, {holds} hold, {fails} fail, {unclear} are unclear and {untested} "
        "were not tested."
    )


def _markdown(card: pd.DataFrame) -> str:
    """A section for each paper, with a table for each command."""
    lines = []
    for paper in (grounded.PAPER, bayesian.PAPER):
        own = card[card["source"].str.startswith(paper)]
        lines += [f"## {paper}", "", _tally(own), ""]
        for command, rows in sorted(own.groupby("command", sort=False), key=lambda g: not g[0]):
            lines += [f"From `{command}`:" if command else "Not tested:", ""]
            lines += ["| Claim | Published | Ours | Verdict |", "|---|---|---|---|"]
            for row in rows.itertuples():
                digits = 2 if abs(row.measured) < 5 else 1
                value, low, high = (f"{x:.{digits}f}" for x in (row.measured, row.low, row.high))
                ours = (
                    "" if value == "nan" else value if low == high else f"{value} ({low} to {high})"
                )
                claim, place = row.claim.removesuffix(grounded.CAVEAT), row.source[len(paper) + 2 :]
                cells = [
                    f"{claim} ({place})",
                    f"{row.published:g}".replace("nan", ""),
                    ours.replace("-", "−"),
                    f"{_SIGNS[row.verdict]}\xa0{row.verdict}" + "†" * (claim != row.claim),
                ]
                lines.append(f"| {' | '.join(cells)} |")
            lines.append("")
        lines += [f"† {grounded.CAVEAT.strip(' []')}", ""] * (paper == grounded.PAPER)
    return "\n".join(lines)


def _ladder() -> dict[tuple[str, str], Estimate]:
    """Token F of some learners, by what each is given and the corpus."""
    brent = select(recorded("comparison", "models"), corpus="brent", measure="F")
    sound = select(recorded("sound_to_words", "flickr8k/scores"), corpus="flickr8k", measure="F")
    known = select(recorded("sound_to_words", "flickr8k/vocabularies"), model="bigram", measure="F")
    spoken, written = "spoken captions (Flickr8k)", "speech to children (Brent)"
    return {
        ("guessing", spoken): mean(sound, method="chance"),
        ("sound alone", spoken): mean(sound, input="log-mel", method="joined"),
        ("sound, after learning from pictures", spoken): mean(
            sound, input="trained", method="joined"
        ),
        ("phonemes", spoken): mean(known, source="none"),
        ("phonemes, and words earned from pictures", spoken): mean(known, source="earned"),
        ("phonemes, words independent", written): mean(brent, learner="unigram, ideal"),
        ("phonemes, words in context", written): mean(brent, learner="bigram, ideal"),
        ("phonemes, syllables and phrases", written): mean(brent, learner="best"),
    }


def _findings(card: pd.DataFrame, ladder: list[Estimate]) -> str:
    _, _, sound, phonemes, earned, alone, context, grammar = (f"{e.value:.0f}" for e in ladder)
    recall = select(recorded("training", "recall"), k=10, direction="speech_to_image")
    found = mean(recall, encoder="cnn0", model="trained").value
    return f"""\
- **She could look.** A network that only matches speech with photos puts the right one in its top
  ten of a thousand {found:.0%} of the time, and comes to cluster phones, syllables and words.
- **She could count.** Given phonemes, a learner scores {alone} of 100 at finding words,
  {context} if it expects one word to predict the next, and {grammar} if it expects syllables and
  phrases.
- **Looking can help counting.** Words earned from pictures lift a learner from {phonemes} to
  {earned}. But from sound, with no phonemes, it scores {sound}: that is the hard step.
- **Not everything replicates.** {_tally(card)}
"""


@themed()
def write(folder: Path = tables.RESULTS) -> None:
    """Write `scorecard.csv`, and what the scorecard's page and the first page include."""
    card, ladder = scorecard(), _ladder()
    card.to_csv(folder / "scorecard.csv", index=False, lineterminator="\n")
    texts = {"scorecard": _markdown(card), "findings": _findings(card, list(ladder.values()))}
    for name, text in texts.items():
        (folder / f"{name}.md").write_text(text, encoding="utf-8", newline="\n")
    rows = pd.DataFrame(
        [(*k, *e) for k, e in ladder.items()], columns=["given", "on", *Estimate._fields]
    )
    figure = ranked(rows, "given", "on", "words found (token F, %)")
    figure.set_figheight(2.3)
    figure.savefig(folder / "findings.png", dpi=170, metadata={"Software": None})
