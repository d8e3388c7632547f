import functools
import hashlib
import http.server
import io
import subprocess
import sys
import tarfile
import threading
import zipfile

import pytest

from firstwords.cli import main
from firstwords.corpora import downloads
from firstwords.corpora.catalogue import transcript
from firstwords.corpora.downloads import Download, Source
from firstwords.errors import InputError


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        self.server.requests.append(self.path)


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A server on loopback. `offer` makes it the only source of the corpus `brent`."""
    (public := tmp_path / "public").mkdir()
    served = http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=public))
    served.requests, served.folder = [], tmp_path / "data" / "brent"

    def offer(name, content, provides=None, sent=None):
        (public / name).write_bytes(sent or content)
        url, checksum = f"http://127.0.0.1:{served.server_port}/{name}", hashlib.sha256(content)
        download = Download(url, checksum.hexdigest(), (provides or name,))
        monkeypatch.setattr(downloads, "SOURCES", {"brent": Source("A corpus", (download,))})

    served.offer = offer
    monkeypatch.setenv("FIRSTWORDS_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("FIRSTWORDS_OFFLINE")
    threading.Thread(target=served.serve_forever, args=[0.01], daemon=True).start()
    yield served
    served.shutdown()
    served.server_close()


def test_a_corpus_is_listed_downloaded_once_and_listed_again(server, capsys):
    server.offer("words.txt", b"yu want\n")
    assert [main(["data", *name]) for name in ([], ["brent"], ["brent"], [])] == [0] * 4
    output = capsys.readouterr().out
    assert output.index("missing") < output.index("present")
    assert [file.read_bytes() for file in server.folder.iterdir()] == [b"yu want\n"]
    assert server.requests == ["/words.txt"]


def test_a_wrong_checksum_keeps_nothing(server, capsys):
    server.offer("words.txt", b"yu want\n", sent=b"yu wan")
    assert main(["data", "brent"]) == 2
    assert "fails its checksum" in capsys.readouterr().err
    assert not list(server.folder.iterdir())


def test_a_file_that_is_gone_is_one_line_even_for_auto(server, tmp_path, capsys):
    server.offer("words.txt", b"yu want\n")
    (tmp_path / "public" / "words.txt").unlink()
    assert main(["data", "brent"]) == 2
    assert "cannot download" in capsys.readouterr().err
    with pytest.raises(InputError, match=r"cannot download.*set FIRSTWORDS_OFFLINE=1"):
        transcript("auto")


def test_offline_nothing_is_requested(server, monkeypatch, capsys):
    server.offer("words.txt", b"yu want\n")
    monkeypatch.setenv("FIRSTWORDS_OFFLINE", "1")
    assert main(["data", "brent"]) == 2
    assert "FIRSTWORDS_OFFLINE" in capsys.readouterr().err
    assert transcript("auto").name == "picture_book"
    assert not server.requests


def test_an_archive_stays_in_its_folder_and_replaces_nothing(server, tmp_path):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in ("photos/a.jpg", "readme.txt", "__MACOSX/a", "../../../out.txt"):
            archive.writestr(name, "theirs")
    server.offer("photos.zip", content.getvalue(), provides="photos")
    server.folder.mkdir(parents=True)
    (server.folder / "readme.txt").write_text("mine")
    downloads.fetch("brent")
    assert {file.name for file in server.folder.iterdir()} == {"photos", "readme.txt", "out.txt"}
    assert (server.folder / "readme.txt").read_text() == "mine"
    assert list(tmp_path.rglob("out.txt")) == [server.folder / "out.txt"]


@pytest.mark.parametrize(("member", "status"), [("wavs/a.wav", 0), ("../../out.txt", 2)])
def test_a_tar_archive_is_unpacked_unless_it_would_leave_its_folder(
    member, status, server, tmp_path
):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo(member))
    server.offer("sound.tar.gz", content.getvalue(), provides="wavs")
    assert main(["data", "brent"]) == status
    kept = [file for file in (tmp_path / "data").rglob("[!.]*") if file.is_file()]
    assert kept == [server.folder / member] * (not status)


@pytest.mark.parametrize(("target", "status"), [("a.wav", 0), ("../../../outside.txt", 2)])
def test_the_links_of_a_tar_archive_become_copies(target, status, server, tmp_path):
    sound, link = tarfile.TarInfo("wavs/a.wav"), tarfile.TarInfo("wavs/b.wav")
    sound.size, link.type, link.linkname = 4, tarfile.SYMTYPE, target
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(sound, io.BytesIO(b"RIFF"))
        archive.addfile(link)
    server.offer("sound.tar.gz", content.getvalue(), provides="wavs")
    assert main(["data", "brent"]) == status
    kept = [(file.is_symlink(), file.read_bytes()) for file in server.folder.rglob("*.wav")]
    assert kept == ([] if status else [(False, b"RIFF")] * 2)


def test_the_brent_checksums_are_those_of_the_corpus(real):
    for download in downloads.SOURCES["brent"].downloads:
        content = real(f"brent/{download.provides[0]}").read_bytes()
        assert hashlib.sha256(content).hexdigest() == download.checksum


def fetching(server, change=""):
    """`firstwords data brent` in a process of its own, after a change to its Python."""
    script = f"""import os, pathlib, resource, sys
from firstwords.cli import main
from firstwords.corpora import downloads
from firstwords.corpora.downloads import Download, Source
from firstwords.errors import InputError
downloads.SOURCES = {downloads.SOURCES!r}
{change}
sys.exit(main(["data", "brent"]))"""
    return subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL)


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ("pathlib.Path.rename = lambda *_: os.kill(os.getpid(), 9)", -9),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))", 2),
    ],
    ids=["killed", "the disk is full"],
)
def test_a_download_that_dies_leaves_nothing_in_the_way(change, status, server):
    server.offer("words.txt", content := b"yu want\n" * 1000)
    assert fetching(server, change).wait(60) == status
    assert downloads.missing("brent")
    assert main(["data", "brent"]) == 0
    assert [file.read_bytes() for file in server.folder.iterdir()] == [content]


def test_two_runs_at_once_download_once(server):
    server.offer("words.txt", b"yu want\n")
    assert [each.wait(60) for each in (fetching(server), fetching(server))] == [0, 0]
    assert server.requests == ["/words.txt"]
