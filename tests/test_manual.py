import re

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
    scores = run_example("analysing.md")["scores"]
    assert scores["model"].unique().tolist() == ["trained", "untrained", "input"]
    assert scores["value"].notna().all()


def test_the_segmenting_example_runs(capsys):
    names = run_example("segmenting.md")
    assert "D6dOgi" in capsys.readouterr().out.replace(" ", "")
    assert len(names["chain"].probabilities) == len(names["text"].corpus.units)
