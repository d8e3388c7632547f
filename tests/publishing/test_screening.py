"""What the page's elements show in a run on a user's own data."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from firstwords import privacy, tables
from firstwords.corpora.phonemes import from_words
from firstwords.figures import interactive, page, screening, segmentation, sound
from firstwords.privacy import NOTICE, WITHHELD, Policy, alias, quoted

SAID = from_words([["the", "dog"]])  # The book uses these words too, so no screen could tell.
TOKENS = pd.DataFrame({"label": ["the"], "start": [0.0], "end": [0.1]})


@pytest.fixture
def in_a_chapter(tmp_path, monkeypatch):
    Policy(public=["owner/xqmodel"]).write(file := tmp_path / "policy.json")
    monkeypatch.setenv(privacy.VARIABLE, str(file))


@pytest.fixture
def shown(in_a_chapter, monkeypatch):
    outputs = []
    monkeypatch.setattr(page, "display", lambda output, **_: outputs.append(output.data))
    return outputs


def bars(*names):
    figure = Figure(figsize=(1, 1))
    figure.subplots().bar(names, range(len(names)))
    return figure


PRIVATE = {
    "an unmarked word": lambda: page.say("She said xqword."),
    "one in a table": lambda: page.table(pd.DataFrame({"word": ["xqword"]}), "Words."),
    "one on an axis": lambda: page.figure(bars("xqword"), "Words."),
    "one in a caption": lambda: page.figure(bars("cnn0"), "On xqword."),
    "a quoted table": lambda: page.table(pd.DataFrame({"word": ["dog"]}).map(quoted), "Words."),
    "a quoted figure": lambda: page.figure(bars(quoted("dog")), "Words."),
    "a spectrogram": lambda: page.figure(sound.spectrogram(np.eye(9), TOKENS), "A sound."),
    "sound": lambda: page.html('<audio src="data:audio/wav;base64,AAAA"></audio>'),
    "utterances": lambda: segmentation.examples({"unigram": SAID}, SAID),
    "an interactive figure": lambda: interactive.gibbs_run({"start": SAID}, SAID, "A run."),
}


@pytest.mark.parametrize("element", PRIVATE)
def test_an_element_is_withheld_once_a_users_corpus_is_loaded_and_not_before(element, shown):
    alias("network", "model")
    PRIVATE[element]()
    assert NOTICE not in shown
    shown.clear()
    alias("recordings", "corpus")
    PRIVATE[element]()
    assert shown == [NOTICE]


def test_scores_stay_beside_what_is_withheld(shown):
    page.say(f"On {alias('xqfolder', 'corpus')}, xqmodel finds 52.5% of words: {quoted('dog')}.")
    page.figure(bars("cnn0", "rnn"), "Recall.")
    assert f"On private-corpus-1, xqmodel finds 52.5% of words: {WITHHELD}." in shown[0]
    assert shown[1] == NOTICE
    assert "<img" in shown[2]


@pytest.mark.parametrize(
    ("conditions", "allowed"),
    [
        ({"measure": "F", "layer": 3, "augment": True}, True),
        ({"measure": "xqword"}, False),
        ({"label": "dog"}, False),
        ({"label": "7"}, False),
    ],
)
def test_a_table_is_offered_only_with_known_conditions(conditions, allowed, in_a_chapter, tmp_path):
    tables.write(file := tmp_path / "table.csv", pd.DataFrame([conditions | {"value": 1.5}]))
    assert screening.allows_download(file)
    alias("recordings", "corpus")
    assert screening.allows_download(file) == allowed


def test_outside_a_build_nothing_is_withheld():
    assert (alias("mine", "corpus"), quoted("dog")) == ("mine", "dog")
    assert privacy.file_name("/home/vectors.bin") == "vectors.bin"
