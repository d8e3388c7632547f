import shutil

import numpy as np
import pytest
import safetensors

from firstwords import tables
from firstwords.corpora.flickr8k import flickr8k
from firstwords.corpora.flite import say
from firstwords.grounding import saved
from firstwords.grounding.encoders import ENCODERS
from firstwords.grounding.logmel import log_mel, normalise
from firstwords.grounding.model import embed_speech
from firstwords.grounding.pairs import perceive
from firstwords.grounding.training import search

NAMES = [f"flickr8k-{encoder}" for encoder in ENCODERS]
TOPICS = [
    ("Two dogs run through the grass.", "A brown dog is running in a field."),
    ("A surfer rides a wave.", "A man is surfing in the ocean."),
    ("A skier goes down a snowy mountain.", "Someone is skiing in the snow."),
    ("A crowd of people stand on a city street.", "Men and women walk down the sidewalk."),
]


def test_three_are_shipped_within_25_megabytes():
    assert saved.shipped() == NAMES
    assert sum(file.stat().st_size for file in saved.SHIPPED.glob("*/*")) <= 25_000_000


@pytest.mark.parametrize("name", NAMES)
def test_each_pairs_sentences_by_meaning_and_its_twin_is_always_the_same(name):
    run, _ = saved.load(name)
    speech = [normalise(log_mel(say(text)[0] / 2**15)) for pair in TOPICS for text in pair]
    vectors = embed_speech(run.trained, speech)
    assert list((vectors[::2] @ vectors[1::2].T).argmax(axis=1)) == [0, 1, 2, 3]
    twins = [embed_speech(each.untrained, speech) for each in (run, saved.load(name)[0])]
    assert np.array_equal(*twins)
    assert not np.allclose(twins[0], vectors, atol=0.05)


@pytest.mark.parametrize("name", NAMES)
def test_the_card_has_the_recorded_recall(name):
    run, _ = saved.load(name)
    card = (saved.SHIPPED / name / "card.md").read_text(encoding="utf-8")
    rows = tables.select(
        tables.recorded("training", "recall"), encoder=run.encoder, model="trained"
    )
    assert len(rows) == 6
    for row in rows.itertuples():
        assert f"{100 * row.value:.1f} ({100 * row.low:.1f}–{100 * row.high:.1f})" in card


@pytest.mark.parametrize("name", NAMES)
def test_none_holds_a_path(name):
    assert saved.load(name)[1].data == "flickr8k"
    with safetensors.safe_open(saved.SHIPPED / name / saved.MODEL, "numpy") as stream:
        text = "".join(stream.metadata().values())
    assert "/" not in text + (saved.SHIPPED / name / "card.md").read_text(encoding="utf-8")


def test_they_find_real_photos_and_their_twins_do_not(real, monkeypatch):
    monkeypatch.setenv("FIRSTWORDS_DATA", str(real("flickr8k/vgg16_fc1.npz").parents[1]))
    (dev,) = perceive(flickr8k([2, 25, 2]), "vgg16_fc1", ["dev"]).values()
    for name in NAMES:
        run, _ = saved.load(name)
        after, before = (search(m, dev)["speech_to_image"] for m in (run.trained, run.untrained))
        assert (after == 1).mean() > 0.4 > 0.15 > (before == 1).mean()


def test_a_folder_of_the_users_wins_over_a_shipped_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(saved.SHIPPED / "flickr8k-rnn", "flickr8k-cnn0")
    assert saved.load("flickr8k-cnn0")[0].encoder == "rnn"
