import numpy as np
import pytest
from reference import analyses
from scipy.stats import ttest_ind

from firstwords import tables
from firstwords.analysis.meanings import Meanings, content_types, meanings
from firstwords.analysis.semantics import contrast, judge, neighbours, relatedness, srs
from firstwords.corpora.speech import aligned_speech
from firstwords.errors import InputError

TEXTS = [
    "A dog runs .",
    "the puppy is running",
    "a dog runs",
    "an invoice arrived",
    "it is",
    "qzxvbq",
]


@pytest.mark.parametrize("shared", [True, False])
def test_srs_equals_the_slow_reference(shared):
    rng = np.random.default_rng(0)
    similarity = rng.uniform(-1, 1, (6, 6))
    for _ in range(200):
        query, found = (rng.integers(6, size=rng.integers(4)).tolist() for _ in range(2))
        padded = (np.array(words + [-1] * (4 - len(words))) for words in (query, found))
        expected = analyses.srs(query, found, similarity, shared)
        assert srs(*padded, similarity, shared=shared) == pytest.approx(expected, nan_ok=True)


def test_neighbours_leave_out_the_query_and_its_picture():
    angles = np.array([0, 0.1, 0.3, 0.7, 2, 3])
    points, picture_of = np.stack([np.cos(angles), np.sin(angles)], 1), np.repeat([0, 1, 2], 2)
    found = neighbours(points, picture_of, 2, seed=0)
    assert [found[kind][0].tolist() for kind in ("nearest", "nearest_other", "furthest")] == [
        [1, 2],
        [2, 3],
        [5, 4],
    ]
    assert (picture_of[found["random"]] != picture_of[:, None]).all()


def test_the_judges_know_a_paraphrase_and_score_no_caption_without_words():
    read = meanings(TEXTS)
    scores = judge(np.array([[1], [3], [0], [4], [0], [0]]), read)
    assert all(values[0] > values[1] + 0.2 for values in scores.values())
    assert scores["srs"][2] == pytest.approx(1, abs=1e-5)
    assert np.isnan(scores["srs_unshared"][2:]).all()
    assert np.isnan(scores["srs"][3:]).all()
    assert read.unknown.tolist() == ["qzxvbq"]
    assert read.wordless == 2


def test_vectors_may_come_from_a_word2vec_file(tmp_path):
    (file := tmp_path / "vectors.txt").write_text("2 2\ndog 1 0\npuppy 3 4\n")
    scores = judge(np.ones((6, 1), int), meanings(TEXTS, vectors=str(file)))
    assert scores["srs"][0] == pytest.approx(0.6)
    file.write_text("not vectors")
    with pytest.raises(InputError, match="cannot load the vectors"):
        meanings(TEXTS, vectors=str(file))


def test_captions_of_which_no_word_has_a_vector_have_no_srs():
    read = meanings(["qzxvbq", "it is"])
    assert np.isnan(judge(np.array([[1], [0]]), read)["srs"]).all()


def test_srs_on_paper():
    # Words 0 and 1 against 0 and 2: (1 + 0.6) / 2. Without word 0, only 1 against 2 is left.
    similarity = np.array([[1, 0.6, 0.9], [0.6, 1, 0.2], [0.9, 0.2, 1]])
    found = [srs(np.r_[0, 1], np.r_[0, 2], similarity, shared=shared) for shared in (True, False)]
    assert found == pytest.approx([0.8, 0.2])


def test_the_test_is_welchs_and_the_effect_size_cohens():
    a, b = np.array([2, 4, 6, np.nan, np.nan]), np.array([0, 0, 1, 2, 2.0])
    found = {name: row["value"] for name, row in contrast(a, b, np.arange(5)).items()}
    expected = ttest_ind(a[:3], b, equal_var=False)
    assert found == pytest.approx(
        {"d": 3 / 2.5**0.5, "t": expected.statistic, "p": expected.pvalue}
    )


@pytest.mark.parametrize("signal", [0, 1])
def test_planted_meanings_are_found_and_noise_does_no_better_than_random(signal):
    rng, topics = np.random.default_rng(0), np.arange(600) // 2
    theme = rng.integers(10, size=300)[topics]
    similarity = np.kron(np.eye(10), np.ones((5, 5)))  # five synonyms a theme
    read = Meanings(
        (5 * theme + rng.integers(5, size=600))[:, None], similarity, np.eye(10)[theme], []
    )
    points = rng.normal(size=(600, 10)) + 9 * signal * np.eye(10)[theme]
    found = neighbours(points / np.linalg.norm(points, axis=1, keepdims=True), topics, 5, seed=0)
    effects = tables.select(
        relatedness(found, read, topics), neighbours="nearest_other", statistic="d"
    )
    assert len(effects) == 3
    assert (effects["low"] > 3).all() if signal else (abs(effects["value"]) < 0.15).all()


def test_content_words_are_nouns_verbs_and_adjectives():
    (speech,) = aligned_speech("picture_book", utterances=60)
    content = content_types(speech)
    assert {"dog", "little", "see"} <= content
    assert not {"the", "and", "there's", "you"} & content
