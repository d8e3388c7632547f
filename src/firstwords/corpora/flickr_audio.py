"""Flickr8k with its captions as people read them aloud (Harwath & Glass 2015)."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from firstwords.corpora import downloads
from firstwords.corpora.captions import CaptionedPictures, Split
from firstwords.corpora.flickr8k import flickr8k
from firstwords.errors import require


def flickr_audio(pictures: Sequence[int] = (6000, 1000, 1000)) -> CaptionedPictures:
    """At most this many photos of each official split, all of whose captions must be recorded."""
    written, wavs = flickr8k(pictures), downloads.fetch("flickr_audio") / "flickr_audio" / "wavs"
    train, dev, test = (_recorded(split, wavs) for split in written.splits.values())
    about = "Flickr8k's photos, with their captions read aloud by people"
    return CaptionedPictures("flickr_audio", about, train, dev, test, written.folder)


def _recorded(split: Split, wavs: Path) -> Split:
    numbers = np.arange(len(split.lines)) - np.searchsorted(split.picture_of, split.picture_of)
    files = [
        wavs / f"{Path(str(split.pictures[picture])).stem}_{number}.wav"
        for picture, number in zip(split.picture_of, numbers, strict=True)
    ]
    absent = [file.name for file in files if not file.is_file()]
    require(
        not absent,
        f"{wavs} lacks {len(absent):,} of a split's {len(files):,} recordings, such as "
        f"{''.join(absent[:1])}: move its folder away and run 'firstwords data flickr_audio'",
    )
    return replace(split, lines=[replace(each, voice="") for each in split.lines], recordings=files)
