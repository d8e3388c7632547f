"""Flickr8k (Hodosh, Young & Hockenmaier 2013), spoken by flite or by people."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from firstwords.corpora import downloads
from firstwords.corpora.assembly import SPLITS, assemble
from firstwords.corpora.captions import RATES, CaptionedPictures
from firstwords.corpora.flite import VOICES
from firstwords.corpora.listings import Item
from firstwords.corpora.text import read_lines
from firstwords.errors import InputError

SIZES = (6000, 1000, 1000)


def flickr8k(
    pictures: Sequence[int] = SIZES,
    *,
    voices: Sequence[str] = VOICES,
    rates: Sequence[float] = RATES,
) -> CaptionedPictures:
    """Read at most this many photos of the official training, development and test splits."""
    folder = downloads.fetch("flickr8k")
    items = [item._replace(audio="") for item in _items(folder)]
    corpus = "flickr8k", "Flickr8k's photos, with their captions spoken by flite"
    return replace(
        assemble(
            corpus,
            folder,
            items,
            pictures,
            voices=voices,
            rates=rates,
            ready_made=_has_features(folder),
        ),
        folder=folder,
    )


def flickr_audio(pictures: Sequence[int] = SIZES) -> CaptionedPictures:
    """The same, with the captions as people read them aloud (Harwath & Glass 2015)."""
    folder, home = downloads.fetch("flickr8k"), downloads.fetch("flickr_audio") / "flickr_audio"
    lines = read_lines(home / "wav2spk.txt") if (home / "wav2spk.txt").exists() else []
    speakers = {row[0]: row[-1] for row in map(str.split, lines) if row}
    items = [
        item._replace(audio=f"flickr_audio/wavs/{item.audio}", speaker=speakers.get(item.audio, ""))
        for item in _items(folder)
    ]
    corpus = "flickr_audio", "Flickr8k's photos, with their captions read aloud by people"
    found = assemble(corpus, folder, items, pictures, ready_made=_has_features(folder))
    return replace(found, folder=folder)


def _has_features(folder: Path) -> bool:
    return any(folder.glob("*.npz"))


def _items(folder: Path) -> Iterator[Item]:
    """Each caption, with the name that its recording would have."""
    file, captions = folder / "Flickr8k.token.txt", defaultdict(list)
    for row, line in enumerate(read_lines(file), start=1):
        if match := re.fullmatch(r"(\S+)#(\d+)\s*(.*)", line):
            captions[match[1]].append((match[2], match[3]))
        elif line:
            raise InputError(f"{file}, line {row}: expected 'photo.jpg#0', a tab and a caption")
    for split in SPLITS:
        for name in dict.fromkeys(
            filter(None, read_lines(folder / f"Flickr_8k.{split}Images.txt"))
        ):
            for number, caption in captions.get(name, [("0", "")]):
                audio = f"{name.rpartition('.')[0]}_{number}.wav"
                yield Item(
                    f"{name}#{number}", f"Flicker8k_Dataset/{name}", caption, audio, "", split
                )
