"""Where the corpora are kept, and how they get there."""

import os
import shutil
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock

from firstwords.errors import InputError, choose, require


@dataclass(frozen=True)
class Download:
    """A file to fetch. The first of `provides` is what it brings; the others can stand in."""

    url: str
    checksum: str  # SHA-256, unless it names another kind, as in "md5:..."
    provides: tuple[str, ...]


@dataclass(frozen=True)
class Source:
    """A corpus that can be downloaded."""

    about: str
    downloads: tuple[Download, ...]
    within: str = ""  # the corpus whose folder it shares


_BRENT = "https://raw.githubusercontent.com/coltekin/seg/ff3fffa07a92bc2791ac89101d1c1ab4a50d513d"
_FLICKR8K = "https://github.com/jbrownlee/Datasets/releases/download/Flickr8k"
_PEARL = "https://raw.githubusercontent.com/lawphill/PhillipsPearl_Corpora"
_PEARL_COMMIT = "e8e1401bad62bf36feada70b61add6b1b401e33b"
_LANGUAGES = {
    "English": "08326623d54edeeca9e3edaff80276c86388d90b51c11958fd876ebf3a54d64b",
    "German": "72c5622514b44935c1b74fd272d78ceb2d3d5eeaf914ccf9eb4a167aa9c3913a",
    "Spanish": "43ba354238ac0d63a6a9c7558bcb119a7a587dabc1bb3c197b31f9273dfab4f4",
}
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
    "phillips-pearl": Source(
        "Child-directed English, German and Spanish as phonemes (Phillips & Pearl 2014)",
        tuple(
            Download(
                f"{_PEARL}/{_PEARL_COMMIT}/{name}/{name}-phon.txt", sha256, (f"{name}-phon.txt",)
            )
            for name, sha256 in _LANGUAGES.items()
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
    "flickr_audio": Source(
        "Flickr8k's captions read aloud by people, 4.4 GB (Harwath & Glass 2015)",
        (
            Download(
                "https://groups.csail.mit.edu/sls/downloads/flickraudio/downloads/flickr_audio.tar.gz",
                "md5:9d078f1f150c26e864aa64d1d733779a",
                ("flickr_audio",),
            ),
        ),
        within="flickr8k",
    ),
}


def folder(name: str) -> Path:
    """A corpus's folder: under `$FIRSTWORDS_DATA`, or else in the user's cache folder."""
    default = platformdirs.user_cache_path("firstwords") / "data"
    within = SOURCES[name].within if name in SOURCES else ""
    return Path(os.environ.get("FIRSTWORDS_DATA") or default).expanduser() / (within or name)


def missing(name: str, *, stand_ins: bool = True) -> list[Download]:
    """What is still to be downloaded of a corpus. Ready-made features can stand in for photos."""
    return [
        download
        for download in SOURCES[choose("corpus", name, SOURCES)].downloads
        if not any(
            (folder(name) / f).exists() for f in download.provides[: None if stand_ins else 1]
        )
    ]


def offline() -> bool:
    """Whether the user asked that no corpus be downloaded."""
    return os.environ.get("FIRSTWORDS_OFFLINE", "0") not in ("", "0")


def fetch(name: str, *, stand_ins: bool = True) -> Path:
    """Return a corpus's folder, first downloading what it lacks. No file there is replaced."""
    for download in missing(name, stand_ins=stand_ins):
        require(
            not offline(),
            f"{folder(name) / download.provides[0]} is missing and FIRSTWORDS_OFFLINE is set: "
            f"unset it and run 'firstwords data {name}', or point FIRSTWORDS_DATA at your copy",
        )
        try:
            target = folder(name)
            target.mkdir(parents=True, exist_ok=True)
            with FileLock(target.parent / f".{target.name}.lock"):
                if download in missing(name, stand_ins=stand_ins):  # Another run may have got it.
                    _install(download, target)
        except (OSError, tarfile.TarError) as error:
            raise InputError(
                f"cannot download {download.url} ({type(error).__name__}): check the network and "
                f"that {folder(name)} can be written, or put the file's contents there yourself"
            ) from error
    return folder(name)


def _install(download: Download, target: Path) -> None:
    import pooch

    for killed in target.glob(".download-*"):
        shutil.rmtree(killed)
    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=20, chunk_size=1 << 20)
    name = download.url.rpartition("/")[2]
    with tempfile.TemporaryDirectory(prefix=".download-", dir=target) as scratch:
        try:
            file = Path(
                pooch.retrieve(download.url, download.checksum, name, scratch, None, downloader)
            )
        except ValueError as error:
            message = f"{download.url} fails its checksum, so nothing was kept: try again later"
            raise InputError(message) from error
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as archive:
                archive.extractall(scratch)  # zipfile drops ".." and roots from members' names
            file.unlink()
            shutil.rmtree(Path(scratch, "__MACOSX"), ignore_errors=True)
        elif name.endswith(".tar.gz"):
            _untar(file, Path(scratch))
            file.unlink()
        # What marks the download as done moves in last.
        for part in sorted(Path(scratch).iterdir(), key=lambda p: p.name in download.provides):
            if not (target / part.name).exists():
                part.rename(target / part.name)


def _untar(file: Path, target: Path) -> None:
    """Unpack an archive as plain files, none of which may land outside the target.

    `extractall` would keep its links as links.
    """
    with tarfile.open(file) as archive:
        for member in archive:
            place = (target / member.name).resolve()
            if not place.is_relative_to(target.resolve()):
                raise tarfile.TarError(f"{member.name} would land outside the folder")
            try:
                content = archive.extractfile(member)  # A link gives the member that it names.
            except KeyError as error:
                raise tarfile.TarError(f"{member.name} links outside the archive") from error
            if content:
                place.parent.mkdir(parents=True, exist_ok=True)
                with content, place.open("wb") as copy:
                    shutil.copyfileobj(content, copy)
