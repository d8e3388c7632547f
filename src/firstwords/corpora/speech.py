"""Aligned speech by name, as an analysis chapter's `corpus` parameter gives it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from firstwords.corpora import downloads
from firstwords.corpora.aligned import AlignedSpeech
from firstwords.corpora.audio import Spoken
from firstwords.corpora.captions import CaptionedPictures
from firstwords.corpora.flickr8k import flickr8k
from firstwords.corpora.flite import SAMPLE_RATE, speakable
from firstwords.corpora.picture_book import picture_book
from firstwords.corpora.speech_folders import PUBLIC, read_folder
from firstwords.corpora.synthesis import shards, speech
from firstwords.corpora.tiers import TierNames
from firstwords.errors import require

SYNTHETIC = {"picture_book": picture_book, "flickr8k": flickr8k}


def aligned_speech(
    name: str, others: Sequence[str] = (), *, utterances: int = 0, tiers: Sequence[str] = ()
) -> list[AlignedSpeech]:
    """Corpora by name or folder, each cut down to so many `utterances` unless that is 0.

    A name is `picture_book` or `flickr8k`, for its test captions, or a folder in the data folder.
    A folder can give more than one corpus: see `read_folder`. `others` may hold `auto`, for
    `arctic` and `librispeech` where they are present, and `none`. `tiers` names tiers that are not
    called words, syllables or phones, as in `["words=ortho", "phones=segments"]`.
    """
    require(name not in ("auto", "none"), f"corpus must name one corpus, and not {name!r}")
    return aligned_corpora([name, *others], utterances, tiers)


def aligned_corpora(
    listed: Sequence[str], utterances: int = 0, tiers: Sequence[str] = ()
) -> list[AlignedSpeech]:
    """The same, for a list that may come to nothing."""
    require(utterances >= 0, f"utterances must be 0, for all, or more, not {utterances}")
    present = [each for each in PUBLIC if downloads.folder(each).is_dir()]
    names = [n for other in listed for n in {"auto": present, "none": []}.get(other, [other])]
    places = dict.fromkeys(each if each in SYNTHETIC else _folder(each) for each in names)
    tier_names = TierNames(tiers)
    corpora: list[AlignedSpeech] = []
    for place in places:
        if isinstance(place, Path):
            found = [_thinned(corpus, utterances) for corpus in read_folder(place, tier_names)]
        else:
            found = [spoken(SYNTHETIC[place](), utterances)]
        for corpus in found:
            taken = corpus.name in [each.name for each in corpora]
            corpora.append(replace(corpus, name=corpus.name + f" ({len(corpora) + 1})" * taken))
    unmet = " or ".join(map(repr, sorted(tier_names.unmet)))
    require(not unmet, f"no recording has a tier named {unmet}: check the names in tiers")
    return corpora


def halves(speech: AlignedSpeech) -> tuple[AlignedSpeech, AlignedSpeech]:
    """Deal the sentences in turn to a development and a test half."""
    require(speech.topics.max() >= 1, f"{speech.name} needs at least two distinct sentences")
    dev, test = (speech.only(np.flatnonzero(speech.topics % 2 == side)) for side in (0, 1))
    return dev, test


def left_out(corpora: Sequence[AlignedSpeech]) -> list[tuple[str, str]]:
    """What was left out of some corpora, and why."""
    return [(f"{each.name}: {item}", why) for each in corpora for item, why in each.left_out]


def _folder(name: str) -> Path:
    places = [Path(name).expanduser(), downloads.folder(name)]
    found = [place.resolve() for place in places if name and place.is_dir()]
    require(
        found,
        f"the corpus {name!r} is no folder, here or in the data folder: give a folder of audio "
        f"with its labels, or one of {', '.join(SYNTHETIC)}",
    )
    return found[0]


def _thinned(corpus: AlignedSpeech, utterances: int) -> AlignedSpeech:
    """So many utterances, spread evenly so that no speaker is lost for coming last."""
    count = len(corpus.clips)
    if not 0 < utterances < count:
        return corpus
    return corpus.only(np.arange(utterances) * count // utterances)


def spoken(corpus: CaptionedPictures, utterances: int = 0, part: str = "test") -> AlignedSpeech:
    """The first `utterances` of one split's captions, or all, as flite speaks them."""
    split = corpus.splits[part]
    require(not split.recordings, f"the recordings of {corpus.name} have no phone times")
    split = replace(split, lines=split.lines[: utterances or None])
    tokens = split.alignments()
    clips = [
        Spoken(tuple(lines), index, length / SAMPLE_RATE)
        for (lines,) in shards(split.lines)
        for index, length in enumerate(speech(lines)["lengths"].tolist())
    ]
    pictures = [split.pictures[number] for number in split.picture_of[: len(clips)]]
    texts = [speakable(text) for text in split.texts]
    return AlignedSpeech(corpus.name, corpus.description, clips, texts, tokens, pictures)
