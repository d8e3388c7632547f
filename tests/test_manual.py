import re

from firstwords.sources import ROOT


def test_the_manuals_python_example_runs(capsys):
    manual = (ROOT / "book" / "manual" / "segmenting.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, flags=re.DOTALL)
    exec(example, names := {})
    assert "D6dOgi" in capsys.readouterr().out.replace(" ", "")
    assert len(names["chain"].probabilities) == len(names["text"].corpus.units)
