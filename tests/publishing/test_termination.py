"""A command that is told to stop takes its kernel and its workers with it."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from filelock import FileLock

from firstwords.sources import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

# The caller and its two workers each hold a lock, which the system frees when the process ends.
WORK = """
import os, time
import joblib
from filelock import FileLock
from firstwords.parallel import in_parallel

def work(name):
    with FileLock(f"{name}.lock"):
        with open(f"{name}.pid", "w") as file:
            print(os.getpid(), file=file)
        time.sleep(60)

joblib.cpu_count = lambda: 2
with FileLock("caller.lock"):
    with open("caller.pid", "w") as file:
        print(os.getpid(), file=file)
    list(in_parallel(work, [("first",), ("second",)], "working"))
"""
NAMES = ("caller", "first", "second")
COMMAND = """
import pathlib, signal, sys
from firstwords.cli import main
from firstwords.commands import publishing
from firstwords.publishing.book import Edition, build
signal.signal(signal.SIGHUP, signal.{hang_up})
publishing._data = lambda args: {action}
sys.exit(main(["data"]))
"""
IN_A_CHAPTER = "build(pathlib.Path('out'), {'one': {}}, Edition(), root=pathlib.Path())"
IN_THE_COMMAND = f"exec({WORK!r}, dict(__name__='__main__'))"
RECORDER = f"""
sys.path.append({str(ROOT)!r})
from benchmarks import record
record.ROOT = pathlib.Path()
record.run_module(["recorded"], pathlib.Path("tables"))
"""
RECORDED = f"""
from firstwords.signals import exit_on_termination
with exit_on_termination():
    {IN_THE_COMMAND}
"""


@pytest.fixture
def start(tmp_path):
    """Gives a function that starts a command beside an old book, and waits until it is at work."""
    header = (ROOT / "notebooks" / "training.py").read_text(encoding="utf-8").partition("# %%")[0]
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks" / "one.py").write_text(f"{header}# %%{WORK}")
    (tmp_path / "_toc.yml").write_text("parts: [{chapters: [{file: notebooks/one}]}]")
    shutil.copytree(ROOT / "tests" / "fixtures" / "format1" / "output_folder", tmp_path / "out")
    processes = []

    def started(action, hang_up="SIG_DFL"):
        script = COMMAND.format(action=action, hang_up=hang_up)
        processes.append(process := subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path))
        while sum(file.read_text().endswith("\n") for file in tmp_path.glob("*.pid")) < 3:
            assert process.poll() is None
            time.sleep(0.05)
        return process

    yield started
    for process in processes:
        process.kill()
        process.wait()


def wait_until_all_have_ended(folder):
    for name in NAMES:
        FileLock(folder / f"{name}.lock").acquire(timeout=15).lock.release()


def files_of(book):
    return {file: file.read_bytes() for file in book.rglob("*.*") if file.name != ".lock"}


@pytest.mark.parametrize(
    ("action", "number"),
    [(IN_A_CHAPTER, "SIGTERM"), (IN_THE_COMMAND, "SIGHUP")],
    ids=["chapter", "command"],
)
def test_a_signal_ends_every_process_and_keeps_the_old_book(action, number, start, tmp_path):
    old, number = files_of(tmp_path / "out"), signal.Signals[number]
    process = start(action)
    process.send_signal(number)
    time.sleep(0.05)
    process.send_signal(number)  # as `timeout` does, to the command and then to its group
    assert process.wait(30) in (128 + number, -number)
    wait_until_all_have_ended(tmp_path)
    assert files_of(tmp_path / "out") == old


def test_a_signal_to_the_recorder_ends_the_run_that_it_started(start, tmp_path):
    (tmp_path / "recorded.py").write_text(RECORDED)
    process = start(f"exec({RECORDER!r})")
    process.terminate()
    assert process.wait(30) == 128 + signal.SIGTERM
    wait_until_all_have_ended(tmp_path)


def test_under_nohup_a_hang_up_is_ignored(start):
    process = start(IN_THE_COMMAND, hang_up="SIG_IGN")
    process.send_signal(signal.SIGHUP)
    process.send_signal(signal.SIGTERM)
    assert process.wait(30) == 128 + signal.SIGTERM


def test_a_kernel_that_is_killed_leaves_no_workers(start, tmp_path):
    process = start(IN_A_CHAPTER)
    os.kill(int((tmp_path / "caller.pid").read_text()), signal.SIGKILL)
    assert process.wait(30) == 1
    wait_until_all_have_ended(tmp_path)
