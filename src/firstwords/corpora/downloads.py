"""Where the corpora are kept, and how they get there."""

import os
import shutil
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from firstwords.errors import InputError, choose, require


@dataclass(frozen=True)
class Download:
    """A file to fetch. The first of `provides` is what it brings; the others can stand in."""

    url: str
    sha256: str
    provides: tuple[str, ...]


@dataclass(frozen=True)
class Source:
    """A corpus that can be downloaded."""

    about: str
    downloads: tuple[Download, ...]


_BRENT = "https://raw.githubusercontent.com/coltekin/seg/ff3fffa07a92bc2791ac89101d1c1ab4a50d513d"
_FLICKR8K = "https://github.com/jbrownlee/Datasets/releases/download/Flickr8k"
SOURCES = {
    "brent": Source(
        "Child-directed speech as phonemes (Bernstein-Ratner 1987, Brent & Cartwright 1996)",
        (
            Download(
                f"{_BRENT}/data/br-phono.txt",
                "b76e44c4270cb80e4c1a509fbb9781f077af4a47fec9f2d014b51b044d6c7c99",
                ("br-phono.txt",),
            ),
            Download(
                f"{_BRENT}/data/br-text.txt",
                "ea2d9ebe0091d36e1641f091ae38d8dc53ed2abc5c8bb11a7e06b6d327ec8b69",
                ("br-text.txt",),
            ),
        ),
    ),
    "flickr8k": Source(
        "Photos with captions, 1.1 GB, not for commercial use (Hodosh, Young & Hockenmaier 2013)",
        (
            Download(
                f"{_FLICKR8K}/Flickr8k_text.zip",
                "4992ddc8110e9aa49da5bf698522b0c8f11c448814a488584ee6bf040e5137e7",
                ("Flickr8k.token.txt",),
            ),
            Download(
                f"{_FLICKR8K}/Flickr8k_Dataset.zip",
                "61e4b111d32b24a55b69dafd91f4c3aec07391b7b9217face15dd35d517fe6de",
                ("Flicker8k_Dataset", "vgg16_fc1.npz", "resnet18.npz"),
            ),
        ),
    ),
}


def folder(name: str) -> Path:
    """A corpus's folder: under `$FIRSTWORDS_DATA`, or else in the user's cache folder."""
    default = platformdirs.user_cache_path("firstwords") / "data"
    return Path(os.environ.get("FIRSTWORDS_DATA") or default).expanduser() / name


def missing(name: str, *, stand_ins: bool = True) -> list[Download]:
    """What is still to be downloaded of a corpus. Ready-made features can stand in for photos."""
    return [
        download
        for download in SOURCES[choose("corpus", name, SOURCES)].downloads
        if not any(
            (folder(name) / f).exists() for f in download.provides[: None if stand_ins else 1]
        )
    ]


def fetch(name: str, *, stand_ins: bool = True) -> Path:
    """Return a corpus's folder, first downloading what it lacks. No file there is replaced."""
    for download in missing(name, stand_ins=stand_ins):
        require(
            os.environ.get("FIRSTWORDS_OFFLINE", "0") in ("", "0"),
            f"{folder(name) / download.provides[0]} is missing and FIRSTWORDS_OFFLINE is set: "
            f"unset it and run 'firstwords data {name}', or point FIRSTWORDS_DATA at your copy",
        )
        try:
            _install(download, folder(name))
        except OSError as error:
            raise InputError(
                f"cannot download {download.url} ({type(error).__name__}): check the network and "
                f"that {folder(name)} can be written, or put the file's contents there yourself"
            ) from error
    return folder(name)


def _install(download: Download, target: Path) -> None:
    import pooch

    target.mkdir(parents=True, exist_ok=True)
    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=20, chunk_size=1 << 20)
    name = download.url.rpartition("/")[2]
    with tempfile.TemporaryDirectory(prefix=".download-", dir=target) as scratch:
        try:
            file = Path(
                pooch.retrieve(download.url, download.sha256, name, scratch, None, downloader)
            )
        except ValueError as error:
            message = f"{download.url} fails its checksum, so nothing was kept: try again later"
            raise InputError(message) from error
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as archive:
                archive.extractall(scratch)  # zipfile drops ".." and roots from members' names
            file.unlink()
            shutil.rmtree(Path(scratch, "__MACOSX"), ignore_errors=True)
        # What marks the download as done moves in last.
        for part in sorted(Path(scratch).iterdir(), key=lambda p: p.name in download.provides):
            if not (target / part.name).exists():
                part.rename(target / part.name)
