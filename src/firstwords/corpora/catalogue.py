"""The corpora by name, as a chapter's `corpus` parameter gives it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from firstwords.corpora import downloads
from firstwords.corpora.assembly import assemble
from firstwords.corpora.captions import RATES, CaptionedPictures
from firstwords.corpora.dictionaries import IPA
from firstwords.corpora.flickr8k import flickr8k, flickr_audio
from firstwords.corpora.flite import VOICES
from firstwords.corpora.listings import items
from firstwords.corpora.phonemes import Segmentation, Word, from_words
from firstwords.corpora.picture_book import SENTENCES, UNNAMED, picture_book
from firstwords.corpora.pronunciations import pronunciations
from firstwords.corpora.reading import Reading, read_text
from firstwords.corpora.text import expanded, read_lines
from firstwords.corpora.transcripts import Transcript, parse
from firstwords.errors import InputError, choose, require
from firstwords.privacy import alias

CAPTIONED = ("picture_book", "flickr8k", "flickr_audio")
LANGUAGES = ("english", "german", "spanish")
# Diphthongs and syllabic consonants included. Model-labelled, from the words that hold each symbol.
_VOWELS = {
    "brent": "#%&()*3679AEILMOQRUaeiou~",
    "english": "@EIORUWY^aceioux",
    "german": "123@AEILMNOQRUYaeioquy",
    "spanish": "!#$%&*+-3@aeiou",
}


def _own_path(name: str | Path, built_in: Sequence[str]) -> Path | None:
    """The file or folder that a user means, or None for a corpus's name, even a misspelt one."""
    if name in built_in:
        return None
    path = expanded(name)
    meant = isinstance(name, Path) or path.exists() or path.suffix or len(path.parts) > 1
    return path if meant else None


def captioned_pictures(
    name: str | Path,
    pictures: Sequence[int],
    *,
    voices: Sequence[str] = VOICES,
    rates: Sequence[float] = RATES,
    unnamed: float = UNNAMED,
    encoding: str | None = None,
) -> CaptionedPictures:
    """A corpus for Part I, by name or path, with at most so many pictures in each split."""
    require(
        len(pictures) == 3 and min(pictures) >= 2,
        f"pictures takes three numbers of 2 or more (training, development, test), not {pictures}",
    )
    if path := _own_path(name, CAPTIONED):
        (root, listed), title = items(path, encoding=encoding), path.resolve().name
        heard = "their recordings" if any(i.audio for i in listed) else "captions spoken by flite"
        title = alias(title, "corpus")
        corpus = title, f"the pictures of {title}, with {heard}"
        return assemble(corpus, root, listed, pictures, voices=voices, rates=rates)
    if choose("corpus", str(name), CAPTIONED) == "flickr_audio":
        return flickr_audio(pictures)
    if name == "flickr8k":
        return flickr8k(pictures, voices=voices, rates=rates)
    return picture_book(pictures, unnamed=unnamed, voices=voices, rates=rates)


def transcript(name: str | Path, **reading: Any) -> Transcript:
    """A corpus for Part II: `brent`, one of `LANGUAGES`, `picture_book`, or a user's own.

    `auto` is Brent, unless that is absent and `FIRSTWORDS_OFFLINE` is set: then it is the picture
    book. A file or folder takes the settings of a `Reading`.
    """
    names = ("auto", "brent", *LANGUAGES, "picture_book")
    if path := _own_path(name, names):
        text, _ = read_text(path, Reading(**reading))
        title = alias(path.resolve().name, "corpus")
        about = f"the {'folder' if path.is_dir() else 'file'} {title}"
        about += f" (with {len(text.left_out):,} left out)" * bool(text.left_out)
        return replace(text, description=about)
    name = choose("corpus", str(name), names)
    if name == "picture_book":
        return _picture_book("")
    if name in LANGUAGES:
        file = downloads.fetch("phillips-pearl") / f"{name.capitalize()}-phon.txt"
        about = f"Phillips and Pearl's corpus of child-directed {name.capitalize()}"
        text = parse(read_lines(file), file.name, spaces="words")
        return replace(text, name=name, description=about, vowels=tuple(_VOWELS[name]))
    if name == "auto" and downloads.offline() and downloads.missing("brent"):
        return _picture_book(" (the Brent corpus was not at hand)")
    try:
        folder = downloads.fetch("brent")
    except InputError as error:
        if name == "brent":
            raise
        mend = "To use the built-in picture book instead, set FIRSTWORDS_OFFLINE=1"
        raise InputError(f"{error}. {mend}") from error
    phonemes, spelling = (read_lines(folder / f"br-{part}.txt") for part in ("phono", "text"))
    text = parse(phonemes, "br-phono.txt", spaces="words")
    pairs = [
        pair
        for said, spelt in zip(map(str.split, phonemes), map(str.split, spelling), strict=False)
        if len(said) == len(spelt)
        for pair in zip(map(tuple, said), spelt, strict=True)
    ]
    about = "the Brent corpus of child-directed speech"
    text = replace(text, contractions=_contractions(pairs), vowels=tuple(_VOWELS["brent"]))
    return replace(text, name="brent", description=about)


def _contractions(tokens: Sequence[tuple[Word, str]]) -> frozenset[Word]:
    """The words whose commonest spelling has an apostrophe."""
    spelling = {word: spelt for (word, spelt), _ in reversed(Counter(tokens).most_common())}
    return frozenset(word for word, spelt in spelling.items() if "'" in spelt)


def in_letters(utterances: int = 300) -> Segmentation:
    """The picture book's first sentences, with letters for phonemes: a corpus to play with.

    >>> len(in_letters(5).lines())
    5
    """
    return from_words(_sentences(-(-utterances // SENTENCES))[:utterances])


def _sentences(scenes: int) -> list[list[str]]:
    texts = picture_book([scenes, 1, 1]).train.texts
    return [[word.strip(",.?") for word in text.split()] for text in texts]


def _picture_book(note: str) -> Transcript:
    """Each word has one pronunciation wherever it stands, as in the Brent corpus."""
    lines = _sentences(1500)
    words = sorted({word for line in lines for word in line})
    said = map(str.split, pronunciations(words)["phones"].tolist())
    lexicon = {
        w: tuple(IPA.get(p, p) for p in phones) for w, phones in zip(words, said, strict=True)
    }
    gold = from_words([lexicon[word] for word in line] for line in lines)
    about = f"the sentences of the built-in picture book, as flite's phonemes{note}"
    contractions = _contractions([(word, spelt) for spelt, word in sorted(lexicon.items())])
    numbers = tuple(range(1, len(lines) + 1))
    return Transcript("picture_book", about, gold.corpus, gold, numbers, contractions)
