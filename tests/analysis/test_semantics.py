import numpy as np
import pytest
from reference import analyses

from firstwords.analysis.meanings import meanings
from firstwords.analysis.semantics import judge, neighbours, srs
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


def test_vectors_may_come_from_a_word2vec_file(tmp_path):
    (file := tmp_path / "vectors.txt").write_text("2 2\ndog 1 0\npuppy 3 4\n")
    scores = judge(np.ones((6, 1), int), meanings(TEXTS, vectors=str(file)))
    assert scores["srs"][0] == pytest.approx(0.6)
    file.write_text("not vectors")
    with pytest.raises(InputError, match="cannot load the vectors"):
        meanings(TEXTS, vectors=str(file))
