"""Text to segment: Brent's format, wordseg's three, phonemizer's, or `/` between syllables."""

import re
import string
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from firstwords.corpora import separators
from firstwords.corpora.phonemes import Corpus, Segmentation, Word, from_words, symbols
from firstwords.corpora.separators import SYLLABLE_TAG, WORD_TAG, Tokens
from firstwords.errors import InputError, choose, require

LONGEST = 200_000  # characters in a line
Utterance = list[Word]


@dataclass(frozen=True)
class Transcript:
    """A corpus for Part II, with its true word boundaries if it has any."""

    name: str
    description: str
    corpus: Corpus
    gold: Segmentation | None
    numbers: tuple[int, ...]  # the line that each utterance stood on
    contractions: frozenset[Word] = frozenset()  # words spelt with an apostrophe, where known
    syllables: bool = False  # whether its words were read as syllables
    vowels: Word | None = None  # the units that make a syllable, where known
    left_out: tuple[tuple[str, str], ...] = ()  # what, and why

    def first(self, utterances: int) -> "Transcript":
        """The first utterances as a corpus of their own, or with 0 all of them."""
        require(utterances >= 0, f"utterances must be 0 (all) or more, not {utterances}")
        if not utterances:
            return self
        whole = self.gold or Segmentation(self.corpus, self.corpus.final)
        part = from_words(whole.utterances()[:utterances])
        numbers, gold = self.numbers[: len(part.corpus.ends)], self.gold and part
        return replace(self, corpus=part.corpus, gold=gold, numbers=numbers)


def check_lengths(lines: Sequence[str], name: str) -> None:
    """Refuse a line that is too long to be an utterance."""
    if max(map(len, lines), default=0) > LONGEST:
        number = next(n for n, line in enumerate(lines, start=1) if len(line) > LONGEST)
        raise InputError(
            f"{name}, line {number}, has over {LONGEST:,} characters: write one utterance a line"
        )


def _tokens(lines: Sequence[str], name: str) -> Tokens:
    """What stands between the spaces of each line that is not blank, by line number."""
    check_lengths(lines, name)
    split = (unicodedata.normalize("NFC", line).split() for line in lines)
    tokens = {number: parts for number, parts in enumerate(split, start=1) if parts}
    require(tokens, f"{name} holds no utterance")
    return tokens


def _phoneme_tokens(
    lines: Sequence[str], name: str, spaces: str, punctuation: str, known: Collection[str] = ()
) -> Tokens:
    """The tokens, with any tool's separators as wordseg's tags. See `parse` for the settings."""
    tokens = _tokens(lines, name)
    if punctuation:
        choose("use of punctuation", punctuation, ("drop", "phonemes"))
    if punctuation == "drop":
        tokens = separators.without_punctuation(tokens)
    signs = string.punctuation if punctuation == "phonemes" else "".join(known)
    tokens = separators.tagged(tokens, name, spaces, set(signs))
    require(tokens, f"{name} holds no utterance")
    return tokens


def _layout(tokens: Tokens, slashed: bool | None = None) -> str:
    """Tagged, slashed or plain. `slashed` says whether / parts syllables, if that is known."""
    distinct = {token for line in tokens.values() for token in line}
    if any(WORD_TAG in token for token in distinct):
        return "tagged"
    inside = [all(token.split("/")) for token in distinct if "/" in token]
    if slashed is None:  # A separator is in many words, and at the edge of none but by a slip.
        slashed = sum(inside) > max(0.9 * len(inside), 0.2 * len(distinct))
    return "slashed" if inside and slashed else "plain"


def _words(line: list[str], layout: str, syllables: bool) -> Utterance:
    if layout == "tagged":
        words = [word.split(SYLLABLE_TAG) for word in " ".join(line).split(WORD_TAG)]
        parts = [[phones for syllable in word if (phones := syllable.split())] for word in words]
    else:
        words = [token.split("/") if layout == "slashed" else [token] for token in line]
        parts = [[list(symbols(syllable)) for syllable in word if syllable] for word in words]
    if syllables:
        return [tuple(map("".join, word)) for word in parts if word]
    return [tuple(phone for syllable in word for phone in syllable) for word in parts if word]


def parse(
    lines: Sequence[str],
    name: str,
    *,
    spaces: str = "",
    units: str = "",
    punctuation: str = "",
    known: Collection[str] = (),
) -> Transcript:
    """Read a corpus, one utterance a line. Blank lines are passed over.

    `spaces` says whether spaces part `units` or `words`, and may be left out where it makes no
    difference. `units` is `phonemes` or `syllables`; it defaults to syllables only where `/` parts
    them. `punctuation` is `drop` or `phonemes`, and is asked for if the text has commas, full stops
    or the like. The `known` units of a learner settle which signs are units.

    >>> parse(["y uw ;esyll ;eword s iy ;esyll ;eword"], "tagged").gold.words()
    [('y', 'uw'), ('s', 'iy')]
    """
    if spaces:
        choose("meaning of spaces", spaces, ("units", "words"))
    tokens = _phoneme_tokens(lines, name, spaces, punctuation, known)
    if not punctuation:
        separators.refuse_punctuation(tokens, name, set("".join(known)))
    slashed = not any("/" in unit for unit in known) if known else None
    layout = _layout(tokens, slashed=units == "syllables" or slashed)
    spaced = any(len(line.split(maxsplit=1)) > 1 for line in lines)
    if not spaces and layout == "plain" and spaced:
        for number, line in tokens.items():
            for token in line:
                require(
                    len(symbols(token)) == 1,
                    f"{name}, line {number}: is {token!r} a word or one unit? Say what the spaces "
                    "part: --spaces words or --spaces units (in a chapter, -p spaces words)",
                )
        spaces = "units"
    if units:
        choose("kind of units", units, ("phonemes", "syllables"))
    if spaces == "units" and layout != "tagged":
        read = from_words([line] for line in tokens.values())
        return Transcript(name, name, read.corpus, None, tuple(tokens))
    syllables = units == "syllables" or (layout == "slashed" and not units)
    marked = layout == "slashed" or any(SYLLABLE_TAG in "".join(line) for line in tokens.values())
    require(marked or known or not syllables, f"{name} marks no syllables, with / or ;esyll")
    utterances = [_words(line, layout, syllables) for line in tokens.values()]
    for number, words in zip(tokens, utterances, strict=True):
        require(words, f"{name}, line {number}: there are tags here but no units; remove the line")
    read = from_words(utterances)
    require(  # If it were let through, the units would give the gold boundaries away.
        layout != "tagged" or not read.boundaries.all() or syllables,
        f"{name} has no spaces between its phonemes: add them, or drop the tags for --spaces words",
    )

    gold = read if spaced else None
    return Transcript(name, name, read.corpus, gold, tuple(tokens), syllables=syllables)


def parse_segmentation(
    lines: Sequence[str], name: str, text: Transcript, *, punctuation: str = ""
) -> Segmentation:
    """Read words parted by spaces (or tags) as a segmentation of a corpus that is already read."""
    tokens = _phoneme_tokens(lines, name, "gold", punctuation, text.corpus.alphabet)
    layout = _layout(tokens, slashed=not any("/" in unit for unit in text.corpus.alphabet))
    boundaries = []
    utterances = [units for (units,) in Segmentation(text.corpus, text.corpus.final).utterances()]
    for (number, line), theirs, units in zip(
        tokens.items(), text.numbers, utterances, strict=False
    ):
        words = ["".join(word) for word in _words(line, layout, syllables=False)]
        ours, wanted = (unicodedata.normalize("NFD", "".join(parts)) for parts in (words, units))
        if ours != wanted:
            raise InputError(
                f"{name}, line {number}, has {' '.join(words)!r}, but {text.name}, line {theirs}, "
                f"has {''.join(units)!r}: the two must differ only in their spaces"
            )
        boundaries.append(np.isin(_ends(units), _ends(words)))
        require(boundaries[-1].sum() == len(words), f"{name}, line {number}: a space is in a unit")
    require(
        len(tokens) == len(utterances),
        f"{name} has {len(tokens)} utterances, but {text.name} has {len(utterances)}",
    )
    return Segmentation(text.corpus, np.concatenate(boundaries))


def _ends(parts: Sequence[str]) -> np.ndarray:
    return np.cumsum([len(unicodedata.normalize("NFD", part)) for part in parts])


def parse_words(lines: Sequence[str], name: str, *, punctuation: str = "") -> Transcript:
    """Read a gold text for scoring as wordseg does: by code points, with spaces between words."""
    tokens = _phoneme_tokens(lines, name, "gold", punctuation)
    layout = _layout(tokens)
    utterances = (_words(line, layout, syllables=False) for line in tokens.values())
    gold = from_words(["".join(word) for word in words] for words in utterances)
    return Transcript(name, name, gold.corpus, gold, tuple(tokens))


def parse_vocabulary(lines: Sequence[str], name: str, corpus: Corpus) -> list[Word]:
    """Read one word a line. Spaces, `/`, `_` or `|` may part units; else the longest are taken.

    >>> corpus = from_words([[["dh", "ax"], ["d", "ao", "g"]]]).corpus
    >>> parse_vocabulary(["dhax", "d ao g"], "known", corpus)
    [('dh', 'ax'), ('d', 'ao', 'g')]
    """
    alphabet, words = set(corpus.alphabet), []
    signs = "".join(sign for sign in "/_|" if sign not in "".join(alphabet))
    for number, tokens in _tokens(lines, name).items():
        line = [token for token in tokens if token not in separators.TAGS]
        parts = re.split(f"[ {signs}]", " ".join(line))
        spelt = [_spell(part, alphabet) for part in parts if part]
        require(
            len(line) == 1 or not any(len(part) > 1 and set(part) <= alphabet for part in spelt),
            f"{name}, line {number}: {' '.join(line)!r} is several words; write one a line",
        )
        words.append(tuple(symbol for part in spelt for symbol in part))
    usable = any(set(word) <= alphabet for word in words)
    require(usable, f"no word of {name} is spelt in the corpus's units: use the same symbols")
    return words


def parse_vowels(text: str, corpus: Corpus) -> Word:
    """The units that some symbols name, with their long, marked or numbered forms and diphthongs.

    >>> corpus = from_words([[["t", "aː", "a", "au", "ei", "EY1", "y"]]]).corpus
    >>> parse_vowels("aiu", corpus), parse_vowels("EY, ei", corpus)
    (('a', 'au', 'aː'), ('EY1', 'ei'))
    """
    units, text = corpus.alphabet, unicodedata.normalize("NFC", text)
    parts, whole = (
        (text if "," in units else text.replace(",", " ")).split(),
        {*units, *map(_bare, units)},
    )
    # Of "AA AE OY", a name that the corpus lacks is still one name.
    spelt = [part for part in parts if part not in whole and (not parts[1:] or len(part) > 3)]
    named = {*parts, *(symbol for part in spelt for symbol in symbols(part))}
    vowels = tuple(u for u in units if {u, _bare(u)} & named or set(_bare(u)) <= named)
    require(vowels, f"none of the vowels {text!r} is a unit of the corpus: use its symbols")
    return vowels


def _bare(unit: str) -> str:
    """A unit without its marks, modifier letters and stress digits."""
    letters = unicodedata.normalize("NFD", unit)
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Lm", "Nd")) or unit


def _spell(text: str, alphabet: set[str]) -> Word:
    """The longest units that spell the text, from the left; if none do, its phonemes or itself."""
    rest: dict[int, Word] = {len(text): ()}
    for start in reversed(range(len(text))):
        for end in sorted(rest):
            if text[start:end] in alphabet:
                rest[start] = (text[start:end], *rest[end])
    if 0 in rest:
        return rest[0]
    return symbols(text) if all(len(symbols(unit)) == 1 for unit in alphabet) else (text,)
