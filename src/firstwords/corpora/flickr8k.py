"""Flickr8k (Hodosh, Young & Hockenmaier 2013), with its captions spoken by flite."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from firstwords.corpora import downloads
from firstwords.corpora.captions import RATES, CaptionedPictures, narrate
from firstwords.corpora.flite import VOICES, speakable
from firstwords.corpora.text import read_lines
from firstwords.errors import InputError, require


def flickr8k(
    pictures: Sequence[int] = (6000, 1000, 1000),
    *,
    voices: Sequence[str] = VOICES,
    rates: Sequence[float] = RATES,
) -> CaptionedPictures:
    """Read at most this many photos of the official training, development and test splits."""
    folder = downloads.fetch("flickr8k")
    captions = _captions(folder / "Flickr8k.token.txt")
    splits, seen = [], set()
    for split, count in zip(("train", "dev", "test"), pictures, strict=True):
        listing = folder / f"Flickr_8k.{split}Images.txt"
        names = [name for name in read_lines(listing) if name][:count]
        require(names, f"{listing} lists no photo")
        for name in names:
            require(name in captions, f"{listing}: {name} has no caption; remove it from the list")
            require(name not in seen, f"{listing}: {name} is listed twice; keep it in one split")
            seen.add(name)
        photos = [folder / "Flicker8k_Dataset" / name for name in names]
        splits.append(narrate(photos, [captions[n] for n in names], voices=voices, rates=rates))
    train, dev, test = splits
    description = "Flickr8k's photos, with their captions spoken by flite"
    return CaptionedPictures("flickr8k", description, train, dev, test, folder)


def _captions(file: Path) -> dict[str, list[str]]:
    captions = defaultdict(list)
    for number, line in enumerate(read_lines(file), start=1):
        if not line:
            continue
        match = re.fullmatch(r"(\S+)#\d+\s+(.+)", line)
        if not match or not speakable(match[2]):
            raise InputError(f"{file}, line {number}: expected 'photo.jpg#0', a tab and a caption")
        captions[match[1]].append(match[2])
    return captions
