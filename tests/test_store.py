import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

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


def files_that_matter(sources, module, package, monkeypatch):
    """Write a package, and name the files in which an edit changes a module's key."""
    monkeypatch.setattr(fingerprints, "PACKAGE", package)
    for name, source in sources.items():
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_text(source)
    matter = set()
    for name, source in sources.items():
        before = source_digest(module)
        (package / name).write_text(source + "\nx = 1")
        if source_digest(module) != before:
            matter.add(name)
    return matter


def test_a_key_follows_imports_and_nothing_else(tmp_path, monkeypatch):
    used = {
        "producer.py": "from firstwords.sub import near\nimport firstwords.store",
        "sub/near.py": "def f():\n    from firstwords.far import g",
        "far.py": "import firstwords.producer",
    }
    sources = used | {"store.py": "", "unrelated.py": "", "sub/beside.py": ""}
    assert files_that_matter(sources, "firstwords.producer", tmp_path, monkeypatch) == set(used)


def test_a_key_follows_the_packages_around_each_module(tmp_path, monkeypatch):
    used = {
        "__init__.py": "",
        "own/__init__.py": "",
        "own/producer.py": "from firstwords.outer.inner.module import f",
        "outer/__init__.py": "from firstwords.eager import g",
        "outer/inner/__init__.py": "",
        "outer/inner/module.py": "",
        "eager.py": "",
    }
    sources = used | {"outer/inner/beside.py": "", "unrelated/__init__.py": ""}
    matter = files_that_matter(sources, "firstwords.own.producer", tmp_path, monkeypatch)
    assert matter == set(used)


@pytest.mark.parametrize(
    "statement",
    ["from firstwords.lazy import Model", "from firstwords import lazy", "import firstwords.lazy"],
)
def test_a_key_follows_names_that_a_package_loads_lazily(statement, tmp_path, monkeypatch):
    used = {
        "producer.py": statement,
        "lazy/__init__.py": "__getattr__, *_ = lazy_loader.attach_stub(__name__, __file__)",
        "lazy/__init__.pyi": "from .inner.model import Model",
        "lazy/inner/model.py": "from firstwords.far import f",
        "far.py": "",
    }
    sources = used | {"unrelated.py": ""}
    assert files_that_matter(sources, "firstwords.producer", tmp_path, monkeypatch) == set(used)


def test_an_entry_of_format_1_is_read_whole():
    entry = store.read(Path(__file__).parent / "fixtures" / "format1" / "store_entry.npz")
    assert {name: array.tolist() for name, array in entry.items()} == {
        "label": ["ðə", "dɔg"],
        "layer/1": [[0.5, -1.0], [2.0, 0.25]],
        "count": 3,
    }
    assert entry["layer/1"].dtype == np.float16
