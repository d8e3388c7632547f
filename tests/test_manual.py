import pkgutil
import re
import shlex

import numpy as np
import pytest
import torch

from firstwords import tables
from firstwords.cli import parser
from firstwords.publishing.chapters import notebook, parse_parameters
from firstwords.sources import ROOT


def run_example(page):
    manual = (ROOT / "book" / "manual" / page).read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, flags=re.DOTALL)
    exec(example, names := {})
    return names


def test_the_shipped_encoder_of_the_example_hears_which_sentences_mean_alike():
    surfer, paraphrase, hat = run_example("training.md")["vectors"]
    assert surfer @ paraphrase > surfer @ hat + 0.2


def test_the_analysing_example_scores_its_model_beside_the_twin_and_the_input():
    torch.manual_seed(0)
    scores = run_example("analysing.md")["scores"]
    assert scores["model"].unique().tolist() == ["trained", "untrained", "input"]
    assert scores["value"].notna().all()
    phones = tables.select(scores, unit="phone", curve="magnitude", measure="f")
    f = phones.set_index(["model", "detector"])["value"]
    assert f["input", "peaks"] == pytest.approx(0.67, abs=0.05)
    # The example's filters have learned nothing, so they do as well as their twin.
    assert f["trained", "peaks"] == pytest.approx(f["untrained", "peaks"], abs=0.06)
    assert f["trained", "random"] < f["trained", "peaks"] < f["input", "peaks"] - 0.1


def test_the_segmenting_example_finds_every_word_as_its_comments_say(capsys):
    names = run_example("segmenting.md")
    assert capsys.readouterr().out.splitlines()[:2] == ["['si dOgi', 'si bUk']", "1.0"]
    chain, gold = names["chain"], names["text"].gold
    assert chain.segmentation == gold
    assert (chain.probabilities > 0.5).tolist() == gold.boundaries.tolist()


def test_the_example_with_evidence_finds_boundaries_in_sound():
    """Over seeds it scores 40 to 52, and about 30 with the evidence in the wrong places."""
    names = run_example("api.md")
    units, segment = names["units"], names["segment"]
    misplaced = np.random.default_rng(0).permutation(names["evidence"](names["dips"], units))
    control = segment(units.corpus, sampler="site", sweeps=200, evidence=2 * misplaced - 2)
    found = units.boundaries(control.segmentation.boundaries)
    by_chance = names["Answers"](names["speech"]).scores(found)
    assert names["scores"]["BF"]["value"] > by_chance["BF"]["value"] + 5


def test_every_name_on_the_librarys_page_exists_and_is_explained():
    page = (ROOT / "book" / "manual" / "api.md").read_text(encoding="utf-8").partition("```")[0]
    names = re.findall(r"`(\w+(?:\.\w+)+)`", page)
    assert len(names) > 20
    assert all(pkgutil.resolve_name(f"firstwords.{name}").__doc__ for name in names)


PAGES = [ROOT / "README.md", *ROOT.glob("book/*.md"), *ROOT.glob("book/manual/*.md")]
SHELL = "".join(
    b for p in PAGES for b in re.findall(r"```sh\n(.*?)```", p.read_text("utf-8"), re.S)
)
COMMANDS = re.findall(r"(?:\./run|firstwords) (?!test|bench|record|@)([^|#\n]+)", SHELL)


@pytest.mark.parametrize(
    "command", sorted({*COMMANDS, *(c[11:] for c in tables.runs()["command"] if c[0] == "f")})
)
def test_every_command_in_the_docs_has_real_options_and_parameters(command):
    args = parser().parse_args(shlex.split(command))
    if command.startswith("chapter"):
        assert (
            parse_parameters(notebook(args.name), args.parameter).keys()
            == dict(args.parameter).keys()
        )
    assert callable(args.run)
