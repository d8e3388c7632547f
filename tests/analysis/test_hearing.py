import numpy as np
import pytest
from reference import analyses
from reference.planted import mirror, planted
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import normalize, scale

from firstwords.analysis import passes, reductions, scripts
from firstwords.analysis.battery import Probes
from firstwords.analysis.dynamics import Dynamics
from firstwords.analysis.hearing import Hearing
from firstwords.analysis.sampling import sample_tokens, surviving_types
from firstwords.analysis.scripts import script
from firstwords.analysis.selectivity import Selectivity
from firstwords.analysis.semantics import search
from firstwords.analysis.timeline import Times
from firstwords.errors import InputError

HOPS = (1, 3, 8)


@pytest.fixture
def small_pieces(monkeypatch, empty_store):
    monkeypatch.setattr(scripts, "SHARD", 9)
    monkeypatch.setattr(passes, "BATCH", 5)


def repeated(clip, hop):
    seconds = np.arange(0, len(clip.array), hop) / 100
    return analyses.at_100_a_second(clip.array[::hop], seconds, clip.seconds)


def test_streamed_token_means_equal_the_reference_however_short_the_token(small_pieces):
    speech = planted(1, 12, late=0.003)
    speech.tokens.loc[::5, "end"] = speech.tokens["start"][::5] + 0.002
    speech.tokens.loc[1, ["start", "end"]] = 99, 99.1
    played = script(speech)
    rows = np.arange(1, len(played.tokens), 2)
    assert len(played.shards["test"]) > 1
    for layer, hop in enumerate(HOPS, start=1):
        frames = [repeated(clip, hop) for clip in speech.clips]
        expected = [
            analyses.token_mean(*frames[token.utterance], token.start, token.end)
            for token in played.tokens.iloc[rows].itertuples()
        ]
        found = Hearing(mirror(*HOPS), played).token_means(layer, rows)
        np.testing.assert_allclose(found, expected, rtol=1e-5)


def test_a_token_mean_on_paper():
    starts = Times(np.array([0.02, 0.061, 0.2]), np.ones(3, int))
    weights = reductions.token_ticks(starts, np.array([0.05, 0.064, 0.3]), np.array([5, 10]))
    frames = np.r_[np.zeros(5), np.arange(10.0)][:, None]
    assert reductions.token_means(weights, np.arange(15), frames)[:, 0] == pytest.approx([3, 7, 9])


def test_streamed_curves_equal_the_reference(small_pieces):
    speech = planted(1, 12)
    for clip in speech.clips[::2]:
        clip.array[:, 6] -= 0.5
    for clip in speech.clips:
        clip.array[:, 7] = 0
    played = script(speech)
    for layer, hop in enumerate(HOPS, start=1):
        xs, ys = [], []
        for utterance in played.utterances("fit"):
            ticks, frames = repeated(speech.clips[utterance], hop)
            edges = speech.tokens.query("utterance == @utterance")[["start", "end"]].to_numpy()
            xs.append(frames.astype(float))
            ys.append(np.exp(-0.5 * ((ticks[:, None] - edges.ravel()) * 1.96 / 0.04) ** 2).max(1))
        weights = LinearRegression().fit(np.concatenate(xs), np.concatenate(ys)).coef_
        test = [speech.clips[each].array[::hop] for each in played.utterances("test")]
        found = Hearing(mirror(*HOPS), played).curves(layer, "test").values
        expected = {
            "magnitude": np.linalg.norm(np.concatenate(test), axis=1),
            "entropy": np.concatenate([analyses.entropy(frames) for frames in test]),
            "word": np.concatenate(test) @ weights,
        }
        for name, values in expected.items():
            np.testing.assert_allclose(found[name], values, atol=1e-5)


def test_entropy_on_paper():
    frames = np.array([[0.0, 0], [1, 3], [-1, 3], [1, 1]])
    found = reductions.entropy(frames, np.array([2, 2]))
    assert found == pytest.approx([1, 2 - 0.75 * np.log2(3), 0, 1], abs=1e-6)


def test_the_target_has_95_percent_of_its_mass_within_its_width():
    times = np.linspace(0, 1, 100001)
    target = reductions.target(Times(times, 0 * times), Times(np.r_[0.5], np.r_[0]), "word")
    assert target.max() == 1
    assert target[abs(times - 0.5) <= 0.04].sum() / target.sum() == pytest.approx(0.95, abs=0.002)


def test_a_sentence_is_in_one_part_only_whoever_says_it():
    speech = planted(1)
    speech.texts[:] = [f"Sentence {n % 10}." if n < 20 else f"sentence {n % 10}" for n in range(40)]
    played = script(speech)
    parts = [set(played.utterances(part) % 10) for part in ("fit", "tune", "test")]
    assert [len(part) for part in parts] == [4, 2, 4]
    assert set.union(*parts) == set(range(10))
    with pytest.raises(InputError, match="2 distinct sentences"):
        script(planted(1, 2))


def analyse(speech, listener, least=20, most=60, seed=0, criterion="f", **probes):
    played = script(speech, least=least, most=most)
    tokens = sample_tokens(played, surviving_types(speech, least=least, most=most), seed)
    search(listener, played, k=2, seed=seed)
    Dynamics(played, criterion, seed=seed).scores(listener)
    return Selectivity(played, tokens, Probes(least, seed=seed, **probes)).scores(listener)


def test_one_pass_feeds_every_analysis_whatever_their_parameters(empty_store):
    speech, heard = planted(1), []
    listener = mirror(2, heard=heard)
    first = analyse(speech, listener)
    again = analyse(speech, listener, 30, 90, 1, "r_value", penalty=1, neighbours=3)
    assert len(heard) == len(speech.clips)
    assert not first.equals(again)
    analyse(planted(1, seed=1), listener)
    assert len(heard) == 2 * len(speech.clips)


def test_a_damaged_shard_is_heard_again(empty_store):
    played, rows = script(planted(1)), np.arange(900)
    before = Hearing(mirror(1), played).token_means(1, rows)
    for file in (empty_store / "heard").iterdir():
        content = bytearray(file.read_bytes())
        content[1000] ^= 1
        file.write_bytes(content)
    assert np.array_equal(Hearing(mirror(1), played).token_means(1, rows), before)


def test_an_embedding_of_means_and_spreads_ignores_what_is_constant_but_for_rounding(empty_store):
    speech = planted(1)
    for clip in speech.clips:
        clip.array[:] -= clip.array.mean(axis=0)
    spreads = scale([clip.array.std(axis=0, dtype=float) for clip in speech.clips])
    found = Hearing(mirror(1), script(speech)).embeddings()
    np.testing.assert_allclose(found, normalize(np.hstack([0 * spreads, spreads])), atol=1e-3)
