import contextlib
import math
import shutil
import subprocess

import pandas as pd
import pytest

from benchmarks import record
from firstwords import tables
from firstwords.errors import InputError
from firstwords.scorecard import bayesian, grounded, pages
from firstwords.scorecard.rules import VERDICTS, Claim, Estimate, weakest


@pytest.mark.parametrize(
    ("wording", "low", "high", "published", "verdict"),
    [
        ("more", 0.1, 2, math.nan, "holds"),
        ("more", 0, 2, math.nan, "unclear"),
        ("more", -2, 0, math.nan, "fails"),
        ("similar", -1.9, 1.9, math.nan, "holds"),
        ("similar", -3, 3, math.nan, "unclear"),
        ("similar", -5, -3, math.nan, "fails"),
        ("very highly correlated", 0.8, 0.89, math.nan, "fails"),
        ("perfect", 100, 100, 100, "holds"),
        ("imperfect", 100, 100, math.nan, "fails"),
        ("figure", 50, 54, 54, "holds"),
        ("figure", 50, 54, 47, "unclear"),
        ("figure", 50, 54, 58.1, "fails"),
    ],
)
def test_the_wording_and_the_interval_give_the_verdict(wording, low, high, published, verdict):
    measured = Estimate((low + high) / 2, low, high)
    assert Claim("", "", "", measured, wording, published).verdict == verdict


def test_intervals_are_combined_against_the_claim():
    a, b = Estimate(5, 1, 6), Estimate(3, 2, 8)
    assert a.minus(b) == (2, -7, 4)
    assert weakest([a, b]) == (3, 1, 6)


def test_the_generated_files_are_up_to_date(tmp_path):
    pages.write(tmp_path)
    for name in ("scorecard.csv", "scorecard.md", "findings.md"):
        kept = (tables.RESULTS / name).read_text(encoding="utf-8")
        assert (tmp_path / name).read_text(encoding="utf-8") == kept, "./run record scorecard"


def test_the_scorecard_covers_both_papers_and_says_what_each_verdict_rests_on():
    card = pd.read_csv(tables.RESULTS / "scorecard.csv")
    assert ", ".join(card) == "claim, source, published, measured, low, high, verdict, command"
    assert set(card["verdict"]) == set(VERDICTS)
    tested = card[card["verdict"] != "not tested"]
    assert tested["measured"].between(tested["low"], tested["high"]).all()
    assert tested["command"].isin(tables.runs()["command"]).all()
    first, second = (tested[tested["source"].str.startswith(p.PAPER)] for p in (grounded, bayesian))
    assert min(len(first), len(second)) >= 25
    assert first["claim"].str.contains("Half-width.*InfoNCE").all()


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

    def run(command, **options):
        assert command[2:5] == ["firstwords", "chapter", "temporal_dynamics"]
        (folder := tmp_path / "tables" / "temporal_dynamics").mkdir(parents=True)
        (folder / "boundaries.csv").write_text(new)
        return subprocess.CompletedProcess(command, status)

    monkeypatch.setattr(subprocess, "check_output", lambda *_, **__: "abc\n")
    monkeypatch.setattr(subprocess, "run", run)
    with contextlib.nullcontext() if good else pytest.raises(InputError):
        record.refresh(name, results, tmp_path)
    changed = [f.name for f in results.glob("*/*.csv") if f.read_text("utf-8") == new]
    assert changed == ["wav2vec2.csv"] * good
    assert list(tables.runs(results).query("commit == 'abc'").index) == [name] * good
