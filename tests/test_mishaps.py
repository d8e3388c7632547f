"""Killed runs, full disks, runs side by side, and input past the limits."""

import stat
import subprocess
import sys

import pytest
from PIL import Image

from firstwords import store
from firstwords.cli import main

CHAIN = """
from firstwords.corpora.phonemes import from_words
from firstwords.segmentation.chains import Job, run_all
from firstwords.segmentation.sampler import schedule
corpus = from_words([["lUk", "D6", "dOg"], ["D6", "bUk"]] * 200).corpus
(chain,) = run_all([Job(corpus, plan=schedule(sweeps=4))])
print(chain.segmentation.lines())
"""
FULL = "resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
KILLED = """import numpy
numpy.savez = lambda f, **_: [f.write(b"PK"), f.flush(), os.kill(os.getpid(), 9)]"""


def python(script):
    command = [sys.executable, "-c", f"import os, resource, sys\n{script}"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finished(process):
    output = process.communicate(timeout=200)
    return process.returncode, *output


def test_chains_that_die_or_race_leave_the_store_sound(empty_store, monkeypatch, capsys):
    monkeypatch.setenv("FIRSTWORDS_CACHE", str(empty_store.parent / "other"))
    exec(CHAIN)  # It compiles the sampler too.
    wanted = capsys.readouterr().out
    monkeypatch.setenv("FIRSTWORDS_CACHE", str(empty_store))
    assert finished(python(KILLED + CHAIN))[0] == -9
    assert "File too large" in finished(python(FULL + CHAIN))[2]
    assert not list(empty_store.rglob("*.npz"))
    assert [finished(each)[:2] for each in (python(CHAIN), python(CHAIN))] == [(0, wanted)] * 2
    (entry,) = empty_store.rglob("*.npz")
    assert store.read(entry)


def command(*words, before):
    return finished(
        python(f"from firstwords.cli import main\n{before}\nsys.exit(main({list(words)}))")
    )


def test_a_full_disk_leaves_the_last_output_and_a_private_one_stays_private(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").write_text("lUkD6dOg\n" * 500)
    (found := tmp_path / "found").write_text("an hour's work")
    found.chmod(0o600)
    words = "segment", "a", "--model", "random", "-o", "found"
    status, _, error = command(*words, before=FULL)
    assert (status, error.count("\n"), found.read_text()) == (2, 1, "an hour's work")
    assert main(words) == 0
    assert (len(found.read_text().splitlines()), stat.S_IMODE(found.stat().st_mode)) == (500, 0o600)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a", "found"]


# Half a gigabyte more than the libraries take, and 20 s of processor time in all.
CAPPED = """size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + 2**29
resource.setrlimit(resource.RLIMIT_AS, (size, size))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    (text := tmp_path / "a").write_text("ab" * 20_000_000)
    before = f"import firstwords.segmentation.methods\n{CAPPED}"
    status, _, error = command("segment", str(text), before=before)
    assert (status, "line 1, has over 200,000 characters" in error) == (2, True)
    Image.new("1", (13_000, 13_000)).save(photo := tmp_path / "a.png")
    script = f"from firstwords.corpora.pictures import pixels\n{CAPPED}pixels({str(photo)!r})"
    assert "pixels; shrink it" in finished(python(script))[2]
