import pytest

from firstwords.figures import exercises


@pytest.mark.parametrize(
    ("wanted", "answer", "verdict"),
    [
        (3, None, exercises.WAITING),
        (3, 3.4, exercises.RIGHT),
        (3, 0, exercises.WRONG),
        (3, "<three>", "ValueError: could not convert string to float: &#x27;&lt;three"),
        ("RNN", " rnn", exercises.RIGHT),
        (lambda f: f(1) == 2, abs, f"{exercises.WRONG} a hint"),
    ],
)
def test_an_exercise_checks_its_answer(wanted, answer, verdict, monkeypatch):
    monkeypatch.setattr(exercises, "html", (shown := []).append)
    exercises.Check(wanted, "a hint", within=0.5)(answer)
    assert verdict in shown[0]
