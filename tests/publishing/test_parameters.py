import math
import symtable

import pytest

from firstwords.cli import main
from firstwords.errors import InputError
from firstwords.grounding.recipes import Recipe
from firstwords.grounding.saved import shipped
from firstwords.publishing.chapters import (
    chapters,
    declared,
    notebook,
    parse_parameters,
    read_parameters,
)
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


def test_the_last_chapter_takes_its_encoder_from_the_first_ones_store():
    for profile in ("demo", "laptop", "tiny"):
        for name in ("corpus", "pictures", "image_model", "width", "epochs", "batch_size", "seed"):
            first, last = (
                profile_parameters(profile, chapter).get(name, DECLARED[chapter][name].default)
                for chapter in ("training", "sound_to_words")
            )
            assert first == last


def test_help_lists_the_parameters_as_they_would_be_run(tmp_path, capsys):
    (file := tmp_path / "mine.yml").write_text("epochs: 2\nseed: 5")
    assert main(["chapter", "training", "--help", "-f", str(file), "-p", "seed", "7"]) == 0
    told = capsys.readouterr().out
    assert all(
        line in told for line in ("--sweep", "epochs: int = 2", "seed: int = 7", "Pairs in a")
    )


YAML = "# mine\nlearning_rate: 1e-4\ncorpus: no\nencoders:\n  - rnn\npictures: 4,5,6\n"
JSON = """{
\t"learning_rate": 1e-4, "corpus": "no",
\t"encoders": ["rnn"], "pictures": [4, 5, 6]
}"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"), [("p.yml", YAML), ("p.json", JSON)], ids=["yaml", "json"]
)
def test_a_parameter_file_is_read_by_the_declared_types(name, text, encoding, tmp_path):
    (file := tmp_path / name).write_text(text, encoding, newline="\r\n")
    wanted = {"learning_rate": 1e-4, "corpus": "no", "encoders": ["rnn"], "pictures": [4, 5, 6]}
    assert read_parameters(notebook("training"), file) == wanted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 1\nepocs: 2", "line 2: unknown parameter 'epocs'"),
        ("seed: 1\nseed: 2", "line 2: seed is given twice"),
        ("seed: [1, 2]", "line 1: seed takes a whole number"),
        ("training:\n  seed: 1", "line 1: write 'name: value'"),
        ("seed = 1", "lines of 'name: value'"),
        ("seed: [1", "is not YAML"),
    ],
)
def test_a_mistake_in_a_parameter_file_is_named(text, message, tmp_path):
    (file := tmp_path / "p.yml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_parameters(notebook("training"), file)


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
        ("chapter training --sweep epochs", "KEY=A,B,C"),
        ("chapter training --sweep epochs=1,x", "not 'x'"),
        ("chapter training --sweep epochs=1 --sweep seed=1", "give it once"),
        ("chapter training -f absent.yml", "absent.yml"),
        ("chapter", "name a chapter"),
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


@pytest.mark.parametrize("chapter", chapters())
def test_no_cell_rebinds_a_parameter_so_cells_can_be_rerun_and_the_colophon_is_true(chapter):
    cells = [c for c in notebook(chapter).cells if c.cell_type == "code"]
    code = "\n".join(c.source for c in cells if "parameters" not in c.metadata.get("tags", []))
    symbols = symtable.symtable(code, chapter, "exec").get_symbols()
    bound = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    assert not bound & DECLARED[chapter].keys()
