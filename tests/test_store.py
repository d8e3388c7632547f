import os
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

from firstwords import fingerprints, store
from firstwords.corpora import synthesis
from firstwords.corpora.synthesis import Line, speech
from firstwords.fingerprints import digest, source_digest

DOG, CAT = [Line("a dog", "kal16", 1.0)], [Line("a cat", "kal16", 1.0)]


@pytest.fixture
def said(monkeypatch, empty_store):
    """What has really been synthesised."""
    texts, say = [], synthesis.say
    monkeypatch.setattr(synthesis, "say", lambda text, *how: texts.append(text) or say(text, *how))
    return texts


def test_a_result_is_computed_once(said):
    first, again, _ = speech(DOG), speech(lines=list(DOG)), speech(CAT)
    assert said == ["a dog", "a cat"]
    assert digest(first) == digest(again)


def test_map_computes_only_what_is_missing_and_keeps_the_order(said):
    speech(CAT)
    words = [shard["label"][-1] for shard in speech.map([(DOG,), (CAT,), (DOG,)], "speaking")]
    assert words == ["dog", "cat", "dog"]
    assert said == ["a cat", "a dog"]


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:5000] + b"\xff\xfe\xfd" + b[5003:]],
)
def test_a_damaged_entry_is_computed_again(damage, said):
    good, file = speech(DOG), speech.file(DOG)
    file.write_bytes(damage(file.read_bytes()))
    assert digest(speech(DOG)) == digest(good)
    assert len(said) == 2


def test_a_failed_write_leaves_the_old_entry_and_no_litter(tmp_path, monkeypatch):
    def full_disk(stream, **_):
        stream.write(b"half")
        raise OSError("No space left on device")

    store.write(file := tmp_path / "entry.npz", {"x": np.arange(3)})
    monkeypatch.setattr(np, "savez", full_disk)
    with pytest.raises(OSError, match="No space"):
        store.write(file, {"x": np.arange(4)})
    assert store.read(file)["x"].tolist() == [0, 1, 2]
    assert list(tmp_path.iterdir()) == [file]


def test_a_pickle_in_the_store_is_not_loaded(tmp_path):
    np.savez(file := tmp_path / "entry.npz", format=store.FORMAT, x=np.array([{}], dtype=object))
    assert store.read(file) is None


def test_a_key_is_the_same_in_another_process_and_folder(tmp_path):
    script = "from firstwords.corpora.synthesis import *; "
    script += "print(speech.file([Line('a dog', 'kal16', 1.0)]).name)"
    elsewhere = os.environ | {"FIRSTWORDS_CACHE": str(tmp_path), "PYTHONHASHSEED": "7"}
    name = subprocess.check_output([sys.executable, "-c", script], env=elsewhere, cwd=tmp_path)
    assert name.decode().strip() == speech.file(DOG).name


def test_a_digest_sees_content_type_and_shape():
    @dataclass
    class Box:
        content: object

    zeros = np.zeros(4)
    values = [zeros, zeros.reshape(2, 2), zeros.astype(int), zeros + 1e-300, Box(zeros), Box(0), 0]
    assert len({digest(value) for value in values}) == len(values)
    with pytest.raises(TypeError):
        digest(object())


def test_a_key_follows_imports_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "PACKAGE", tmp_path)
    (tmp_path / "sub").mkdir()
    sources = {
        "producer.py": "from firstwords.sub import near\nimport firstwords.store",
        "sub/near.py": "def f():\n    from firstwords.far import g",
        "far.py": "import firstwords.producer",
        "store.py": "",
        "unrelated.py": "",
    }
    for name, source in sources.items():
        (tmp_path / name).write_text(source)
    matters = []
    for name, source in sources.items():
        before = source_digest("firstwords.producer")
        (tmp_path / name).write_text(source + "\nx = 1")
        matters.append(source_digest("firstwords.producer") != before)
    assert matters == [True, True, True, False, False]
