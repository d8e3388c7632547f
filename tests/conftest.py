"""No test downloads a corpus, or touches the user's store or data folder."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

REAL_DATA = Path(os.environ.get("FIRSTWORDS_DATA") or Path(__file__).parents[2] / "shared" / "data")


@pytest.fixture
def real():
    """Gives the path of a file of the real corpora, or skips the test."""

    def find(name):
        if not (REAL_DATA / name).exists():
            pytest.skip(f"needs the real corpus file {name}: point FIRSTWORDS_DATA at its folder")
        return (REAL_DATA / name).resolve()

    return find


@pytest.fixture
def empty_store(tmp_path, monkeypatch):
    monkeypatch.setenv("FIRSTWORDS_CACHE", str(tmp_path / "store"))
    return tmp_path / "store"


def pytest_configure(config):
    scratch = Path(tempfile.mkdtemp(prefix="firstwords-tests-"))
    config.add_cleanup(lambda: shutil.rmtree(scratch, ignore_errors=True))
    os.environ["FIRSTWORDS_OFFLINE"] = "1"
    os.environ["FIRSTWORDS_DATA"] = str(scratch / "data")
    os.environ["FIRSTWORDS_CACHE"] = str(scratch / "store")
    os.environ["NUMBA_CACHE_DIR"] = str(scratch / "compiled")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests share what is compiled and built, so one worker takes them all.

    Those that need the whole book are a group of their own, since they take longest.
    """
    for item in items:
        group = "book" if "book" in getattr(item, "fixturenames", ()) else item.path.parent.name
        item.add_marker(pytest.mark.xdist_group(group))
