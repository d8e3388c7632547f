import math

import pytest

from firstwords.cli import main
from firstwords.grounding.recipes import Recipe
from firstwords.grounding.saved import shipped
from firstwords.publishing.chapters import chapters, declared, notebook, parse_parameters
from firstwords.publishing.profiles import PROFILES, profile_parameters

DECLARED = {chapter: declared(notebook(chapter)) for chapter in chapters()}


@pytest.mark.parametrize("chapter", chapters())
def test_every_parameter_is_explained_and_has_the_type_it_claims(chapter):
    assert "seed" in DECLARED[chapter]
    for name, parameter in DECLARED[chapter].items():
        assert len(parameter.about) > 5, name
        for profile in PROFILES:
            value = profile_parameters(profile, chapter).get(name, parameter.default)
            assert repr(parameter.parse(str(value))) == repr(value), (profile, name)


@pytest.mark.parametrize("profile", PROFILES)
def test_a_profile_names_only_what_exists(profile):
    for chapter, parameters in PROFILES[profile].items():
        assert parameters.keys() <= DECLARED[chapter].keys()


@pytest.mark.parametrize("profile", PROFILES)
def test_the_analyses_hear_the_shipped_encoders_on_one_corpus_so_that_one_pass_serves(profile):
    for name in ("corpus", "compared", "utterances", "model", "encoders"):
        first, *others = (
            profile_parameters(profile, chapter).get(name, DECLARED[chapter][name].default)
            for chapter in ("search_semantics", "selectivity", "temporal_dynamics")
        )
        assert others == [first, first]
    assert first == shipped()


def test_the_first_chapters_defaults_are_the_recipes():
    for name in ("width", "epochs", "margin"):
        assert DECLARED["training"][name].default == getattr(Recipe(), name)


@pytest.mark.parametrize(
    ("chapter", "key", "text", "value"),
    [
        ("training", "encoders", "rnn", ["rnn"]),
        ("training", "encoders", "cnn0,rnn", ["cnn0", "rnn"]),
        ("training", "encoders", """["cnn0", 'rnn']""", ["cnn0", "rnn"]),
        ("training", "learning_rate", "1e-4", 0.0001),
        ("training", "corpus", "1", "1"),
        ("selectivity", "compared", "my corpus, it's mine", ["my corpus", "it's mine"]),
        ("training", "pictures", "4 5,6", [4, 5, 6]),
        ("prior_vocabulary", "boosts", "[2, inf]", [2.0, math.inf]),
    ],
)
def test_values_are_read_by_their_declared_type(chapter, key, text, value):
    assert parse_parameters(notebook(chapter), [(key, text)]) == {key: value}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("chapter training -p epocs 3", "did you mean 'epochs'"),
        ("chapter training -p epochs 2.5", "epochs takes a whole number, not '2.5'"),
        ("chapter training -p width nan", "width takes a number"),
        ("chapter training -p pictures 10,many", "for example -p pictures 1500,200,500"),
        ("chapter training -p epochs", "expected 2 arguments"),
        ("chapter trainig", "did you mean 'training'"),
        ("book --profile lapto", "did you mean 'laptop'"),
        ("data brnt", "did you mean 'brent'"),
    ],
)
def test_a_mistake_is_one_line_before_any_work(command, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(command.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())
