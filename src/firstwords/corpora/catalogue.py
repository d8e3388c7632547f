"""The corpora by name, as a chapter's `corpus` parameter gives it."""

from collections.abc import Sequence
from dataclasses import dataclass

from firstwords.corpora import downloads
from firstwords.corpora.captions import RATES, CaptionedPictures
from firstwords.corpora.flickr8k import flickr8k
from firstwords.corpora.flite import VOICES, say
from firstwords.corpora.phonemes import Segmentation, Word, from_words
from firstwords.corpora.picture_book import UNNAMED, picture_book
from firstwords.corpora.text import read_lines
from firstwords.errors import InputError, choose, require


def captioned_pictures(
    name: str,
    pictures: Sequence[int],
    *,
    voices: Sequence[str] = VOICES,
    rates: Sequence[float] = RATES,
    unnamed: float = UNNAMED,
) -> CaptionedPictures:
    """A corpus for Part I, with this many training, development and test pictures."""
    require(
        len(pictures) == 3 and min(pictures) >= 2,
        f"pictures takes three numbers of 2 or more (training, development, test), not {pictures}",
    )
    if choose("corpus", name, ("picture_book", "flickr8k")) == "flickr8k":
        return flickr8k(pictures, voices=voices, rates=rates)
    return picture_book(pictures, unnamed=unnamed, voices=voices, rates=rates)


@dataclass(frozen=True)
class Transcript:
    """A corpus for Part II, with its true word boundaries."""

    name: str
    description: str
    gold: Segmentation


def transcript(name: str, utterances: int = 0) -> Transcript:
    """The first `utterances` of `brent` or `picture_book`, or with 0 all of them.

    `auto` is Brent where it is present or can be downloaded, and else the picture book.
    """
    require(utterances >= 0, f"utterances must be 0 (all) or more, not {utterances}")
    choose("corpus", name, ("auto", "brent", "picture_book"))
    note = ""
    if name == "auto":
        try:
            name = downloads.fetch("brent").name
        except InputError:
            name, note = "picture_book", " (the Brent corpus was not at hand)"
    lines: Sequence[Sequence[Sequence[str]]]
    if name == "brent":
        description = "the Brent corpus of child-directed speech"
        lines = [
            line.split() for line in read_lines(downloads.fetch(name) / "br-phono.txt") if line
        ]
    else:
        description = "the sentences of the built-in picture book, as flite's phonemes" + note
        lines = _transcribe(picture_book().train.texts)
    return Transcript(name, description, from_words(lines[: utterances or None]))


def _transcribe(sentences: Sequence[str]) -> list[list[Word]]:
    """Give each word one pronunciation wherever it stands, as the Brent corpus does."""
    lines = [[word.strip(",.?") for word in sentence.split()] for sentence in sentences]
    lexicon = {word: _pronounce(word) for word in {word for line in lines for word in line}}
    return [[lexicon[word] for word in line] for line in lines]


def _pronounce(word: str) -> Word:
    _, spans = say(f"say {word} please", "kal16")  # Alone, "a" would be the letter's name.
    inside = [span for span in spans if span.unit == "word"][1]
    phones = [s.label for s in spans if s.unit == "phone" and inside.start <= s.start < inside.end]
    return tuple(_IPA.get(phone, phone) for phone in phones)


# flite's names run together when a word is written without spaces; these do not.
_IPA = dict(
    zip(
        "aa ae ah ao aw ax ay ch dh eh er ey hh ih iy jh ng ow oy sh th uh uw y zh".split(),  # noqa: SIM905
        "ɑ æ ʌ ɔ aʊ ə aɪ ʧ ð ɛ ɚ eɪ h ɪ i ʤ ŋ oʊ oɪ ʃ θ ʊ u j ʒ".split(),  # noqa: SIM905
        strict=True,
    )
)
