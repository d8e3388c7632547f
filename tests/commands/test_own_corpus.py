"""`train` and `recall` on a user's list: its labels, its unheard speaker, and its privacy."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import soundfile
from PIL import Image

from firstwords import store
from firstwords.analysis.subjects import subject
from firstwords.cli import main
from firstwords.errors import InputError
from firstwords.grounding import saved

# A list, with a run on it that is finished and one that stopped after an epoch. Their image
# features are those of `colours`, and their options are `FORMAT_1_OPTIONS`.
# The two runs whose names begin with `paper` also had `--recipe paper`.
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format1" / "training"
FORMAT_1_OPTIONS = (
    "--data village/recordings.csv --unheard withheld --encoder cnn1 --width 0.008 --epochs 2 "
    "--batch-size 2 --no-bfloat16"
)
FORMAT_2 = FORMAT_1.parents[1] / "format2" / "training"  # the same finished run
OPTIONS = "--encoder cnn1 --width 0.04 --epochs 8 --batch-size 8 --no-augment --no-bfloat16"
PRIVATE = ("village", "notes", "take", "photo", "quillon", "zebedee", "secret", "rooster")


def colours(pictures, *_, **__):
    """Stands in for the image network."""
    features = []
    for picture in pictures:
        with Image.open(picture) as image:
            features.append(image.getpixel((0, 0)))
    return np.array(features, np.float32)


@pytest.fixture(autouse=True)
def at_home(tmp_path, monkeypatch, empty_store):
    monkeypatch.setattr("firstwords.grounding.pairs.image_features", colours)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def listing(tmp_path):
    """Red pictures go with a low beep and green ones with a high one. Zebedee says a quarter."""
    (folder := tmp_path / "village").mkdir()
    rng, rows = np.random.default_rng(0), ["image,audio,caption,speaker,split,label"]
    for n, split in enumerate(["train"] * 16 + ["dev"] * 8 + ["test"] * 16):
        high = n % 2
        colour = (200 * (1 - high), 200 * high, n)
        Image.new("RGB", (2, 2), colour).save(folder / f"photo{n}.png")
        beep = 0.5 * np.sin(np.arange(1600) * (0.2 + high))
        sound = np.pad(beep, 800) + rng.normal(0, 0.01, 3200)
        soundfile.write(folder / f"take{n}.wav", sound, 16000)
        speaker = "zebedee" if n % 8 < 2 else "quillon"
        rows.append(f"photo{n}.png,take{n}.wav,a secret,{speaker},{split},rooster{high}")
    rows += ["photo99.png,take0.wav,a secret,quillon,train,", "photo0.png,take0.wav,a,b,secret,"]
    (folder / "notes.csv").write_text("\n".join(rows))
    return folder / "notes.csv"


def firstwords(command):
    return main(command.split())


def train(more=""):
    return firstwords(f"train --data ~/village/notes.csv --out ~/run {OPTIONS} {more}")


def recall(arguments, capsys):
    capsys.readouterr()
    assert firstwords(f"recall {arguments}") == 0
    return capsys.readouterr().out


def card_at_1(folder):
    """The card's cells of recall@1, by split, direction and model."""
    lines = Path(folder, "card.md").read_text(encoding="utf-8").splitlines()
    rows = [line.strip("| ").split(" | ") for line in lines if line.startswith("| ")]
    return {(row[0], row[2], row[3]): row[4] for row in rows}


def names_in(folder, names):
    held = b"".join(file.read_bytes().lower() for file in Path(folder).iterdir())
    return [name for name in names if name.encode() in held]


def test_labels_decide_the_right_answers_on_the_card_and_in_recall(listing, capsys):
    assert train("--test") == 0
    cells, found = card_at_1("run"), json.loads(recall("~/run --json", capsys))
    for way in ("speech to image", "image to speech"):
        assert cells["test", way, "trained"].startswith("100.0 (")
        assert cells["test", way, "chance"] == "50.0"
        assert found[way.replace(" ", "_")]["1"] == 1
    # Wilson's intervals, for 16 utterances and for the pictures' two labels
    assert cells["test", "speech to image", "trained"] == "100.0 (80.6–100.0)"
    assert cells["test", "image to speech", "trained"] == "100.0 (34.2–100.0)"
    assert re.search(r"by chance +50\.0", recall("run", capsys))
    assert "best development recall@1 " in Path("run/card.md").read_text(encoding="utf-8")

    listing.write_text(listing.read_text().replace("rooster0", "hen", 1))
    assert train() == 2
    assert "has changed" in capsys.readouterr().err


def test_the_unheard_speaker_is_scored_apart_with_an_interval(listing, capsys):
    assert train("--unheard zebedee --test") == 0
    cells = card_at_1("run")
    assert cells["test, unheard voice", "speech to image", "trained"] == "100.0 (51.0–100.0)"
    assert cells["test, heard voices", "speech to image", "trained"] == "100.0 (75.8–100.0)"
    assert ("test", "speech to image", "trained") not in cells
    printed = recall("run", capsys)
    assert "heard voices: 16 pictures, 12 utterances" in printed
    assert "100.0 (51.0–100.0)" in printed.split("unheard voice: 16 pictures, 4 utterances")[1]
    assert train("--unheard quillon") == 2
    assert "another --unheard" in capsys.readouterr().err


def test_a_run_names_nothing_of_the_users(listing, tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "unlink", lambda *_, **__: None)  # The checkpoint stays.
    assert train("--unheard zebedee --test") == 0
    assert len(list(Path("run").glob("[!.]*"))) == 6
    assert names_in("run", [*PRIVATE, tmp_path.name]) == []
    assert "row 42,its picture is missing" in Path("run/left_out.csv").read_text()


def test_recall_finds_the_list_through_the_store_and_else_asks_for_it(
    listing, tmp_path, monkeypatch, capsys
):
    assert train("--unheard zebedee") == 0
    at_home = recall("run", capsys)
    shutil.copy("run/model.safetensors", "copy.safetensors")
    assert recall("copy.safetensors", capsys) == at_home

    monkeypatch.setenv("FIRSTWORDS_CACHE", str(tmp_path / "another store"))
    assert firstwords("recall run") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.endswith("give --data")
    assert recall(f"run --data {listing}", capsys) == at_home


def test_a_list_in_another_encoding_takes_the_option_that_the_message_names(listing, capsys):
    listing.write_text(listing.read_text().replace("zebedee", "zoë"), encoding="cp1252")
    assert train() == 2
    assert "--encoding notes.csv=cp1252" in capsys.readouterr().err
    assert train("--encoding notes.csv=cp1252 --unheard zoë") == 0
    assert names_in("run", PRIVATE) == []
    printed = recall("run", capsys)
    assert "unheard voice: 16 pictures, 4 utterances" in printed
    assert recall(f"run --data {listing} --encoding cp1252", capsys) == printed


@pytest.fixture
def format_1(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)


def weights(folder):
    return store.under("weights", safetensors.numpy.load_file(Path(folder, saved.MODEL)))


@pytest.mark.usefixtures("format_1")
def test_a_model_of_format_1_loads_and_training_again_takes_its_names_out(capsys):
    names, before = ("village", "recordings.csv", "withheld"), weights("finished")
    run, settings = saved.load("finished")
    assert (settings.data, settings.unheard) == ("village/recordings.csv", "withheld")
    for name, value in run.trained.state_dict().items():
        assert np.array_equal(value, before[name])
    scores = recall("finished --json", capsys)

    assert names_in("finished", names) == list(names)
    for _ in range(2):
        assert firstwords(f"train {FORMAT_1_OPTIONS} --out finished --test") == 0
    assert names_in("finished", names) == []
    np.testing.assert_equal(weights("finished"), before)
    assert recall("finished --json", capsys) == scores


@pytest.mark.usefixtures("format_1")
def test_a_model_of_format_2_loads_and_scores_as_the_same_model_of_format_1(capsys):
    shutil.copytree(FORMAT_2 / "finished", "second")
    np.testing.assert_equal(weights("second"), weights("finished"))
    assert recall("second --data village/recordings.csv --json", capsys) == recall(
        "finished --json", capsys
    )


@pytest.mark.usefixtures("format_1")
def test_a_checkpoint_of_format_1_goes_on_to_the_model_of_an_unbroken_run():
    first_epoch = store.read(Path("stopped/checkpoint.npz"))["record/seconds"][0]
    assert firstwords(f"train {FORMAT_1_OPTIONS} --out stopped") == 0
    resumed, unbroken = saved.load("stopped")[0], saved.load("finished")[0]
    assert resumed.seconds[0] == first_epoch
    np.testing.assert_allclose(resumed.loss, unbroken.loss, rtol=1e-3)
    for name, value in weights("stopped").items():
        np.testing.assert_allclose(value, weights("finished")[name], atol=0.01)


@pytest.mark.usefixtures("format_1")
def test_a_run_of_the_paper_recipe_of_format_1_goes_on_as_it_began():
    assert firstwords(f"train {FORMAT_1_OPTIONS} --recipe paper --out paper_stopped") == 0
    resumed, unbroken = saved.load("paper_stopped")[0], saved.load("paper_finished")[0]
    assert resumed.recipe == unbroken.recipe
    assert (resumed.recipe.initial_weights, resumed.recipe.normalise) == ("tapered", True)
    np.testing.assert_allclose(resumed.loss, unbroken.loss, rtol=1e-2)


def with_a_weight(value):
    def damage(file):
        with safetensors.safe_open(file, "numpy") as stream:
            metadata = stream.metadata()
        arrays = {name: each.copy() for name, each in safetensors.numpy.load_file(file).items()}
        arrays["weights/encoder.kernels.2"].flat[5] = value
        file.write_bytes(safetensors.numpy.save(arrays, metadata))

    return damage


def with_zeros_for_the_last(count):
    return lambda file: file.write_bytes(file.read_bytes()[:-count] + bytes(count))


def with_a_nan_moment(file):
    arrays = store.read(file)
    arrays["moments/0/0/momentum"].flat[0] = np.nan
    store.write(file, arrays)


def assert_refused(command, file, capsys):
    before = file.read_bytes()
    capsys.readouterr()
    assert firstwords(command) == 2
    assert re.search(f"{file} .*is damaged", capsys.readouterr().err.splitlines()[-1])
    assert file.read_bytes() == before


@pytest.mark.usefixtures("format_1")
@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    "damage",
    [with_a_weight(np.nan), with_a_weight(np.inf), *map(with_zeros_for_the_last, (4, 512, 3000))],
)
def test_a_damaged_model_is_refused_wherever_it_is_loaded(damage, version, capsys):
    again = f"train {FORMAT_1_OPTIONS} --out finished"
    if version == 2:
        assert firstwords(again) == 0
    damage(file := Path("finished", saved.MODEL))
    assert_refused("recall finished", file, capsys)
    assert_refused(again, file, capsys)
    with pytest.raises(InputError, match="is damaged"):
        subject("finished")


@pytest.mark.usefixtures("format_1")
def test_one_changed_weight_fails_the_checksum(capsys):
    assert firstwords(f"train {FORMAT_1_OPTIONS} --out finished") == 0
    with_a_weight(0)(file := Path("finished", saved.MODEL))
    assert_refused("recall finished", file, capsys)


@pytest.mark.usefixtures("format_1")
@pytest.mark.parametrize(
    "damage", [with_a_nan_moment, *map(with_zeros_for_the_last, (6, 12, 512, 20_000))]
)
def test_a_damaged_checkpoint_is_refused(damage, capsys):
    damage(file := Path("stopped", "checkpoint.npz"))
    assert_refused(f"train {FORMAT_1_OPTIONS} --out stopped", file, capsys)
