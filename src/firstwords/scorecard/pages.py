"""Writing what is made from the recorded results: the scorecard, and the headline findings."""

from pathlib import Path

from firstwords.figures.segmentation import ranked
from firstwords.figures.theme import themed
from firstwords.scorecard import card, headlines
from firstwords.sources import ROOT
from firstwords.tables import RESULTS

# The README's results stand between these two lines.
BEGIN = "<!-- `./run record scorecard` writes from here. -->\n"
END = "<!-- `./run record scorecard` writes up to here. -->\n"


@themed()
def write(folder: Path = RESULTS, readme: Path = ROOT / "README.md") -> None:
    """Write the scorecard's tables and page, the first page's findings, and the README's."""
    claims = card.papers()
    tables = {"scorecard": card.claims_table(claims), "scorecard_parts": card.parts_table(claims)}
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")

    before, rest = readme.read_text(encoding="utf-8").split(BEGIN)
    _, after = rest.split(END)
    texts = {
        folder / "scorecard.md": card.markdown(claims),
        folder / "findings.md": headlines.findings(claims),
        readme: f"{before}{BEGIN}\n{headlines.readme(claims)}\n{END}{after}",
    }
    for file, text in texts.items():
        file.write_text(text, encoding="utf-8", newline="\n")

    figure = ranked(headlines.token_f_by_input(), "given", "on", "words found (token F, %)")
    figure.set_figheight(2.3)
    figure.savefig(folder / "findings.png", dpi=170, metadata={"Software": None})
