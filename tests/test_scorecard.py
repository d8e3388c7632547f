import contextlib
import re
import shutil
import subprocess

import pandas as pd
import pytest

from benchmarks import record
from firstwords import tables
from firstwords.errors import InputError
from firstwords.evidence import Estimate
from firstwords.scorecard import card, grounded, pages
from firstwords.scorecard.rules import VERDICTS, Claim, Part, like_published
from firstwords.sources import ROOT

HOLDING, FAILING, UNCLEAR = (
    Part("", Estimate(*numbers)) for numbers in [(9, 8, 10), (-2, -3, -1), (0, -1, 1)]
)


@pytest.fixture(scope="module")
def claims():
    return {claim.key: claim for own in card.papers().values() for claim in own}


@pytest.mark.parametrize(
    ("parts", "verdict"),
    [
        ([], "not tested"),
        ([HOLDING, HOLDING], "holds"),
        ([HOLDING, FAILING], "mixed"),  # although their mean is well above zero
        ([HOLDING, UNCLEAR], "mixed"),
        ([FAILING, UNCLEAR], "fails"),
        ([UNCLEAR], "unclear"),
    ],
)
def test_a_claims_parts_are_judged_apart_and_only_under_the_papers_conditions(parts, verdict):
    claim = Claim("", "", "", parts=parts)
    assert claim.verdict == verdict
    elsewhere = claim._replace(departures="another sampler")
    assert (elsewhere.verdict, elsewhere.finding) == ("not tested", verdict)


@pytest.mark.parametrize(("published", "verdict"), [(54, "holds"), (60, "unclear"), (70, "fails")])
def test_a_figure_from_one_run_may_lie_as_far_from_our_mean_as_our_runs_do(published, verdict):
    runs = pd.Series([45, 55] * 5)
    assert like_published("F", runs, published, negligible=2).verdict == verdict


def test_the_generated_files_are_up_to_date(tmp_path):
    readme = shutil.copy(ROOT / "README.md", tmp_path / "README.md")
    pages.write(tmp_path, readme)
    names = ("scorecard.csv", "scorecard_parts.csv", "scorecard.md", "findings.md")
    for kept in [ROOT / "README.md", *(tables.RESULTS / name for name in names)]:
        made = (tmp_path / kept.name).read_text(encoding="utf-8")
        assert made == kept.read_text(encoding="utf-8"), "./run record scorecard"


def test_the_readme_types_no_score_of_its_own():
    before, rest = (ROOT / "README.md").read_text(encoding="utf-8").split(pages.BEGIN)
    typed = re.sub(r"CC BY-SA \S+|Python \S+", "", before + rest.split(pages.END)[1])
    assert not re.findall(r"\d\.\d|\d ?[%×]|\d times", typed)


def test_the_scorecard_has_a_row_for_each_claim_and_says_what_it_rests_on(claims):
    table = pd.read_csv(tables.RESULTS / "scorecard.csv")
    assert table["key"].tolist() == list(claims)
    assert table["claim"].is_unique
    assert set(table["verdict"]) <= set(VERDICTS)
    measured = table[table["finding"] != "not tested"]
    assert measured["command"].isin(tables.runs()["command"]).all()
    assert table["source"].str.contains("table 1").sum() == 2  # one for each of its rows
    first = table[table["source"].str.startswith(grounded.PAPER)]
    assert (first["verdict"] == "not tested").all()


def test_the_start_makes_no_difference_under_the_papers_annealing(claims):
    assert claims["start"].verdict == "holds"


def test_phones_do_not_emerge_by_a_measure_on_which_the_input_is_better(claims):
    verdicts = {part.name: part.verdict for part in claims["phones"].parts}
    assert verdicts["CNN0; d′"] == "fails"
    assert verdicts["CNN0; k-means purity"] == "holds"


def test_an_untrained_twin_earns_no_verdict_about_learning(monkeypatch):
    def twins_for_trained(*name):
        table = tables.recorded(*name)
        if "model" not in table:
            return table
        twins = tables.select(table, model="untrained").assign(model="trained")
        return pd.concat([table[table["model"] != "trained"], twins], ignore_index=True)

    monkeypatch.setattr(grounded, "recorded", twins_for_trained)
    about_learning = [claim for claim in grounded.claims() if "twin" in claim.quantity]
    assert len(about_learning) == 9
    assert all(claim.parts for claim in about_learning)
    assert {claim.finding for claim in about_learning} <= {"fails", "unclear"}


def test_the_first_page_names_the_synthetic_speech_and_the_supervision():
    findings = " ".join((tables.RESULTS / "findings.md").read_text(encoding="utf-8").split())
    for said in ("synthetic", "wrong pictures", "true times", "labelled development"):
        assert said in findings


def test_every_recorded_table_belongs_to_a_run():
    listed = {
        tables.RESULTS / name.partition("/")[0] / f"{entry.rpartition('>')[2]}.csv"
        for name, entries in tables.runs()["tables"].items()
        for entry in entries.split()
    }
    assert listed == {f for f in tables.RESULTS.glob("*/**/*.csv") if f.parent.name != "published"}


@pytest.mark.parametrize(("status", "corpus"), [(0, "bdl"), (1, "bdl"), (0, "other")])
def test_recording_replaces_a_runs_tables_and_row_only_if_it_succeeds(
    status, corpus, tmp_path, monkeypatch
):
    results, name = (
        shutil.copytree(tables.RESULTS, tmp_path / "results"),
        "temporal_dynamics/wav2vec2",
    )
    new, good = f"corpus\n{corpus}\n", not status and corpus == "bdl"

    def run(command, saved_in):
        assert command[:3] == ["firstwords", "chapter", "temporal_dynamics"]
        (folder := saved_in / "temporal_dynamics").mkdir(parents=True)
        (folder / "boundaries.csv").write_text(new)
        return status

    monkeypatch.setattr(subprocess, "check_output", lambda *_, **__: "abc\n")
    monkeypatch.setattr(record, "run_module", run)
    with contextlib.nullcontext() if good else pytest.raises(InputError):
        record.refresh(name, results, tmp_path)
    changed = [f.name for f in results.glob("*/*.csv") if f.read_text("utf-8") == new]
    assert changed == ["wav2vec2.csv"] * good
    assert list(tables.runs(results).query("commit == 'abc'").index) == [name] * good
