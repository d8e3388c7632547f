"""How a saved run refers to a user's own corpus without naming it.

Runs get passed on, and recordings are often confidential. So a run's folder holds digests of the
corpus and a pseudonym for its unheard speaker.
"""

from dataclasses import replace

from firstwords.corpora.captions import CaptionedPictures, Split
from firstwords.fingerprints import digest
from firstwords.grounding.settings import Settings


def with_digests(settings: Settings, corpus: CaptionedPictures) -> Settings:
    """The settings, with the digests by which a user's own corpus is recognised."""
    if not settings.own_corpus:
        return settings
    learned = corpus.train, corpus.dev
    contents = digest([_contents(split) for split in learned])
    labels = digest([split.label_of for split in learned])
    key = digest([contents, labels, _contents(corpus.test), corpus.test.label_of])[:32]
    return replace(settings, contents=contents, labels=labels, corpus_key=key)


def _contents(split: Split) -> object:
    """Saved runs hold the digest of just this, so it must not change when `Split` does."""
    fields = ("pictures", "lines", "picture_of", "recordings")
    return ["Split", {name: getattr(split, name) for name in fields}]


def anonymous(settings: Settings, corpus: CaptionedPictures) -> Settings:
    """The settings as they are saved: with no path, and no name of a user's speaker."""
    if not settings.own_corpus:
        return settings
    unheard = settings.unheard and _pseudonym(settings.unheard, corpus)
    return replace(settings, data="", encoding="", unheard=unheard)


def _pseudonym(voice: str, corpus: CaptionedPictures) -> str:
    """A name's digest alone could be found by trying names, so a recording is hashed with it."""
    if not corpus.train.recordings:
        return voice  # one of flite's
    return digest([voice, corpus.train.recordings[0]])[:16]


def unheard_voice(settings: Settings, corpus: CaptionedPictures) -> str:
    """The voice of this corpus that a saved run left out. "" if it has no such voice."""
    if not settings.unheard:
        return ""
    voices = {line.voice for split in corpus.splits.values() for line in split.lines}
    if settings.unheard in voices:
        return settings.unheard
    return next((voice for voice in voices if _pseudonym(voice, corpus) == settings.unheard), "")
