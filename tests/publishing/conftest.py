import pytest

from firstwords.cli import main


@pytest.fixture(scope="session")
def book(tmp_path_factory):
    """The real book, executed and rendered at a tiny size with warnings as errors."""
    folder = tmp_path_factory.mktemp("book")
    assert main(["book", "--profile", "tiny", "--strict", "--out", str(folder)]) == 0
    return folder
