import json
import shutil
import socket
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from PIL import Image
from reference.toys import PAIRS

from firstwords.cli import main
from firstwords.grounding import saved
from firstwords.grounding.learner import Learner
from firstwords.grounding.model import embed_speech
from firstwords.grounding.pairs import perceive

TINY = ["--pictures", "24,8,16", "--width", "0.02", "--epochs", "2", "--batch-size", "16"]


def train(folder, *more):
    return main(["train", *TINY, "--no-bfloat16", "--out", str(folder), *more])


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("[!.]*")}


def embeddings(folder):
    return embed_speech(saved.load(folder)[0].trained, PAIRS["dev"].speech)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    assert train(folder) == 0
    return folder


def test_a_run_leaves_a_model_and_a_card_and_does_not_score_the_test_split(finished):
    assert contents(finished).keys() == {
        "model.safetensors",
        "settings.json",
        "card.md",
        "curves.csv",
    }
    card = (finished / "card.md").read_text(encoding="utf-8")
    assert all(part in card for part in ("OpenMoji", "0.02 of", "quick:", "**Seed:** 0", "| dev |"))
    assert "| test |" not in card


def test_recall_prints_both_directions_and_agrees_with_the_card(finished, tmp_path, capsys):
    shutil.copytree(finished, folder := tmp_path / "copy")
    assert train(folder, "--test") == 0
    assert contents(folder)["model.safetensors"] == contents(finished)["model.safetensors"]
    capsys.readouterr()
    assert main(["recall", str(folder), "--json"]) == 0
    recall = json.loads(capsys.readouterr().out)
    assert list(recall) == ["speech_to_image", "image_to_speech"]
    card = (folder / "card.md").read_text(encoding="utf-8").splitlines()
    for way, values in recall.items():
        (row,) = (
            r for r in card if r.startswith(f"| test | 16 | {way.replace('_', ' ')} | trained")
        )
        assert list(values) == ["1", "5", "10"]
        assert all(f"| {100 * value:.1f}" in row for value in values.values())


def test_a_second_run_is_kept_out_before_the_first_has_a_checkpoint(tmp_path, monkeypatch, capsys):
    step, intruders = Learner.step, []

    def intruding(*args):
        if not intruders:
            intruders.append(None)
            intruders.append(train(tmp_path, "--seed", "1"))
        return step(*args)

    monkeypatch.setattr(Learner, "step", intruding)
    assert (train(tmp_path), intruders[1]) == (0, 2)
    assert "another run is writing" in capsys.readouterr().err
    assert json.loads(contents(tmp_path)["settings.json"])["seed"] == 0


def test_a_stopped_run_goes_on_to_the_same_model(finished, tmp_path, monkeypatch):
    step, steps = Learner.step, []

    def stopping(*args):
        steps.append(args)
        if len(steps) == 5:
            raise KeyboardInterrupt
        return step(*args)

    monkeypatch.setattr(Learner, "step", stopping)
    assert train(tmp_path) == 130
    shutil.copy(tmp_path / "checkpoint.npz", good := tmp_path / "good")
    (tmp_path / "checkpoint.npz").write_bytes(b"cut short")
    assert train(tmp_path) == 2
    good.replace(tmp_path / "checkpoint.npz")
    assert train(tmp_path) == 0
    assert len(steps) == 5 + 3
    assert np.array_equal(embeddings(tmp_path), embeddings(finished))


def test_torchrun_trains_the_model_of_one_process(finished, tmp_path):
    torchrun = ["torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    command = [*torchrun, "--nproc-per-node=2", "-m", "firstwords", "train", *TINY, "--no-bfloat16"]
    printed = subprocess.check_output(
        [sys.executable, "-m", *command, "--out", tmp_path], text=True
    )
    assert printed.count(str(tmp_path.resolve())) == 1
    np.testing.assert_allclose(embeddings(tmp_path), embeddings(finished), atol=0.02)


def test_a_prepared_store_needs_no_network_synthesiser_or_image_network(
    finished, tmp_path, monkeypatch
):
    monkeypatch.setattr(socket, "socket", None)
    monkeypatch.setattr("firstwords.corpora.synthesis.say", None)
    monkeypatch.setattr("firstwords.grounding.image_features._network", None)
    assert train(tmp_path, "--encoder", "rnn", "--recipe", "paper") == 0


def test_an_unheard_voice_is_in_neither_training_nor_development(tmp_path, monkeypatch, capsys):
    step, heard = Learner.step, set()

    def listening(learner, batch, *args):
        heard.update(learner.speech[index].tobytes() for index in batch)
        return step(learner, batch, *args)

    monkeypatch.setattr(Learner, "step", listening)
    assert train(tmp_path, "--unheard", "awb") == 0
    run, settings = saved.load(tmp_path)
    others = {
        name: [line for line in split.lines if line.voice != "awb"]
        for name, split in settings.corpus().splits.items()
    }
    assert len(heard) == len(set(others["train"])) < 48
    assert run.dev_ranks["speech_to_image"].shape[1] == len(others["dev"])
    assert main(["recall", str(tmp_path), "--voice", "awb"]) == 0
    assert f"16 pictures, {32 - len(others['test'])} utterances" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("--seed 1 --epochs 3", "a run with epochs 2, not 3; seed 0, not 1"),
        ("--encoder cnn", "unknown encoder"),
        ("--data flikr8k", "did you mean 'flickr8k'"),
        ("--width nan", "width must be a positive number"),
        ("--width 100", "at most 8"),
        ("--pictures 3,many", "invalid sizes"),
        ("--unheard bob", "unknown voice"),
        ("--seed -1", "seed must be 0 or more"),
    ],
)
def test_a_mistake_is_one_line_and_loses_nothing(more, message, finished, capsys):
    before = contents(finished)
    assert train(finished, *more.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert contents(finished) == before


@pytest.mark.parametrize("name", ["card.md", "settings.json"])
def test_a_folder_of_other_files_is_left_alone(name, tmp_path):
    (tmp_path / name).write_text("mine")
    assert train(tmp_path) == train(tmp_path / name) == 2
    assert contents(tmp_path) == {name: b"mine"}


def test_a_run_that_diverges_at_once_says_so_and_can_be_corrected(tmp_path, capsys):
    assert train(tmp_path, "--learning-rate", "1e30") == 2
    assert "NaN" in capsys.readouterr().err
    assert train(tmp_path) == 0


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-9], "is damaged"),
        (lambda data: b"", "is damaged"),
        (lambda data: data.replace(b"firstwords", b"otherwords"), "was not written by"),
        (lambda data: data.replace(b'format\\": 2', b'format\\": 9'), "upgrade firstwords"),
    ],
)
def test_a_bad_model_file_is_named(damage, message, finished, tmp_path, capsys):
    (file := tmp_path / "m.safetensors").write_bytes(damage(contents(finished)[saved.MODEL]))
    assert main(["recall", str(file)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert str(file) in line
    assert message in line


def test_human_recordings_are_learned_from_and_a_missing_one_is_named(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("FIRSTWORDS_DATA", str(tmp_path))
    (wavs := tmp_path / "flickr8k" / "flickr_audio" / "wavs").mkdir(parents=True)
    folder, names = tmp_path / "flickr8k", [f"{n}_x.jpg" for n in range(6)]
    lines = [f"{name}#{i}\tA dog ." for name in names for i in range(2)]
    (folder / "Flickr8k.token.txt").write_text("\n".join(lines))
    for n, split in enumerate(("train", "dev", "test")):
        (folder / f"Flickr_8k.{split}Images.txt").write_text("\n".join(names[2 * n : 2 * n + 2]))
    np.savez(folder / "vgg16_fc1.npz", names=names, features=np.eye(6, 4096, dtype=np.float16))
    for n, i in np.ndindex(6, 2):
        noise = np.random.default_rng(n).normal(0, 0.1, 8000 + 1600 * n + 160 * i)
        soundfile.write(wavs / f"{n}_x_{i}.wav", noise, 16000)
    assert train(tmp_path / "model", "--data", "flickr_audio") == 0
    assert "**Voices:** those of its rec" in (tmp_path / "model" / "card.md").read_text(
        encoding="utf-8"
    )
    (pairs,) = perceive(saved.load(tmp_path / "model")[1].corpus(), "vgg16_fc1", ["dev"]).values()
    assert [len(frames) for frames in pairs.speech] == [71, 72, 81, 82]
    (wavs / "3_x_1.wav").unlink()
    assert train(tmp_path / "other", "--data", "flickr_audio") == 0
    assert "captions left out: 1" in capsys.readouterr().err
    assert "3_x.jpg#1,its recording is missing" in (tmp_path / "other" / "left_out.csv").read_text()


def test_a_users_list_trains_holds_a_speaker_out_and_is_never_stale(tmp_path, capsys):
    rows = ["image,audio,speaker,split"]
    for n, split in enumerate(["train"] * 4 + ["dev"] * 3 + ["test"] * 2):
        Image.new("RGB", (8, 8), (20 * n, 0, 0)).save(tmp_path / f"{n}.png")
        soundfile.write(tmp_path / f"{n}.wav", np.random.default_rng(n).normal(0, 0.1, 8000), 16000)
        rows.append(f"{n}.png,{n}.wav,{'bo' if n % 3 else 'ann'},{split}")
    (listing := tmp_path / "mine.csv").write_text("\n".join(rows))
    options = "--data", str(listing), "--image-model", "resnet18", "--unheard"
    assert train(tmp_path / "model", *options, "cy") == 2
    assert "cy says no caption" in capsys.readouterr().err
    assert train(tmp_path / "model", *options, "ann") == 0
    assert main(["recall", str(tmp_path / "model"), "--split", "dev", "--voice", "ann"]) == 0
    assert "3 pictures, 1 utterances" in capsys.readouterr().out
    soundfile.write(tmp_path / "1.wav", np.zeros(8000), 16000)
    assert train(tmp_path / "model", *options, "ann") == 2
    assert "mine.csv has changed" in capsys.readouterr().err
