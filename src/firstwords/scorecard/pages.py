"""What is made from the recorded results: the scorecard, and the first page's findings."""

from pathlib import Path

import pandas as pd

from firstwords import tables
from firstwords.figures.segmentation import ranked
from firstwords.figures.theme import themed
from firstwords.joining.earning import OWN
from firstwords.joining.matchmaps import EARNED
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
        f"Of {len(rows)} claims, {holds} hold, {fails} {'fails' if fails == 1 else 'fail'}, "
        f"{unclear} are unclear and {untested} were not tested."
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
    """Token F of some learners, by what each is given and the corpus.

    From each kind of sound it is the best method's. One corpus has one scorer.
    """
    brent = select(recorded("comparison", "models"), corpus="brent", measure="F")
    timed = select(recorded("sound_to_words", "flickr8k/scores"), corpus="flickr8k", measure="F")
    heard = {
        "guessing": "none",
        "sound": "log-mel",
        "sound, through untrained networks": "untrained",
        "sound, through networks that saw pictures": "trained",
        "true phonemes": "true phonemes",
    }
    read = {
        "phonemes; expects independent words": "unigram, ideal",
        "phonemes; expects words in context": "bigram, ideal",
        "phonemes; expects syllables and phrases": "best",
    }
    return {
        (label, "spoken captions (Flickr8k)"): max(
            mean(rows) for _, rows in select(timed, input=given).groupby("method")
        )
        for label, given in heard.items()
    } | {
        (label, "speech to children (Brent)"): mean(brent, learner=learner)
        for label, learner in read.items()
    }


def _findings(card: pd.DataFrame, ladder: list[Estimate]) -> str:
    *_, twin, sound, phonemes, alone, context, grammar = (f"{e.value:.0f}" for e in ladder)
    recall = select(recorded("training", "recall"), k=10, direction="speech_to_image")
    found = mean(recall, encoder="cnn0", model="trained").value
    shares = select(recorded("sound_to_words", "flickr8k/vocabularies"), measure="share")
    earned, own = (mean(shares, source=source).value for source in (EARNED, OWN))
    return f"""\
- **She could look.** A network that only matches speech with photos puts the right one in its top
  ten of a thousand {found:.0%} of the time, and comes to cluster phones, syllables and words.
- **She could count.** Given the phonemes of speech to children, a learner scores {alone} of 100 at
  finding words, {context} if it heeds context, and {grammar} if it expects syllables and phrases.
- **Either gives a start.** First words earned from pictures are worth {earned:.0f}% of words taken
  from the answer, and those earned by counting {own:.0f}%.
- **Sound is the hard step.** On spoken captions, the best learner scores {phonemes} from phonemes
  and {sound} from sound, where untrained networks score {twin}.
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
