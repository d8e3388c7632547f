from dataclasses import replace

import pandas as pd
import pytest
from reference.planted import mirror, planted

from firstwords import tables
from firstwords.analysis.battery import Probes
from firstwords.analysis.sampling import matched_types, sample_tokens, surviving_types
from firstwords.analysis.scripts import script
from firstwords.analysis.selectivity import Selectivity
from firstwords.errors import InputError


def counted(**words):
    labels = [label for label, count in words.items() for _ in range(count)]
    rows = [(n % 40, "word", label, 0.1, 0.2) for n, label in enumerate(labels)]
    tokens = pd.DataFrame(sorted(rows), columns=["utterance", "unit", "label", "start", "end"])
    return replace(planted(0), tokens=tokens)


def test_rare_types_go_and_content_words_come_again():
    speech = counted(the=90, dog=30, ran=20, rare=19)
    types = surviving_types(speech, least=20, most=50, content={"dog", "ran", "rare"})
    assert types[["unit", "label", "taken"]].to_numpy().tolist() == [
        ["word", "the", 50],
        ["word", "dog", 30],
        ["word", "ran", 20],
        ["content word", "dog", 30],
        ["content word", "ran", 20],
    ]
    tokens = sample_tokens(script(speech), types, 0)
    assert tokens.groupby(["unit", "label"]).size().tolist() == [30, 20, 30, 20, 50]
    assert script(speech).tokens["label"][tokens["row"]].tolist() == tokens["label"].tolist()
    with pytest.raises(InputError, match="lower min_tokens"):
        sample_tokens(script(speech), surviving_types(speech, least=40, most=50), 0)


def test_matched_corpora_have_as_many_types_with_as_many_tokens():
    corpora = counted(a=90, b=25, c=22, d=21), counted(x=30, y=28, z=5)
    first, second = matched_types(corpora, least=20, most=60)
    assert (first["label"].tolist(), second["label"].tolist()) == (["a", "b"], ["x", "y"])
    assert first["taken"].tolist() == second["taken"].tolist() == [30, 25]
    with pytest.raises(InputError, match="too few types in small"):
        matched_types([corpora[0], replace(counted(x=30), name="small")], least=20, most=60)


def test_whole_sentences_are_held_out():
    speech = replace(planted(0), texts=[f"sentence {n % 20}" for n in range(40)])
    played = script(speech)
    tokens = sample_tokens(played, surviving_types(speech, least=10, most=200), 0)
    sides = tokens.groupby(played.tokens["utterance"].to_numpy()[tokens["row"]] % 20)["held_out"]
    assert sides.nunique().max() == 1
    assert sides.first().sum() == 4


def test_planted_types_are_found_in_every_layer_and_noise_is_not():
    for strength in (3, 0):
        speech = planted(strength, 60)
        tokens = sample_tokens(script(speech), surviving_types(speech, least=50, most=90), 0)
        study = Selectivity(script(speech), tokens, Probes(50))
        scores = study.scores(mirror(1, 4))
        found = tables.select(scores, measure="svm")
        assert len(found) == 6
        assert found["value"].min() > 0.98 if strength else found["value"].max() < 0.4
        assert (scores["low"] <= scores["value"]).all()
        assert (scores["value"] <= scores["high"]).all()
        confusions = study.confusions(mirror(1, 4))
        shares = confusions.groupby(["layer", "unit", "said"])["value"].sum()
        assert shares.tolist() == pytest.approx([1] * 24)
        assert set(study.maps(mirror(1, 4))["label"]) == {"t0", "t1", "t2", "t3"}
