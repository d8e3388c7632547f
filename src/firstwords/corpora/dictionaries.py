"""The entries of a pronouncing dictionary, as the field's tools write them."""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from firstwords.corpora.phonemes import Word, symbols
from firstwords.corpora.text import read_lines, read_rows
from firstwords.errors import require

# ARPAbet's names run together when a word is written without spaces; these do not.
IPA = dict(
    zip(
        "aa ae ah ao aw ax ay ch dh eh er ey hh ih iy jh ng ow oy sh th uh uw y zh".split(),  # noqa: SIM905
        "ɑ æ ʌ ɔ aʊ ə aɪ ʧ ð ɛ ɚ eɪ h ɪ i ʤ ŋ oʊ oɪ ʃ θ ʊ u j ʒ".split(),  # noqa: SIM905
        strict=True,
    )
)
_ARPABET = re.compile(
    "(?i)(a[aehowxy]|axr|e[hry]|i[hxy]|o[wy]|u[hwx])[012]?"
    "|[bdfgklmnpqrstvwyz]|[cdhjstwz]h|ng|[dn]x|e[lmn]|sil|sp|[sn][ps]n|[-.]"
)
# Lower case needs a stress digit, on a vowel that pinyin lacks: ao1 and er2 prove nothing.
_ARPABET_VOWEL = re.compile("(A[AEHOWY]|E[HY]|I[HY]|O[WY]|U[HW])[012]?|(a[aehwy]|[eiou][hwy])[012]")
_NUMBER = r"\d+(?:[.,]\d*)?(?:[eE]-?\d+)?"
_WEIGHTS = re.compile(rf"({_NUMBER})(?:\s+{_NUMBER})*\s+(?=\S)")
_TABBED_WEIGHTS = re.compile(rf"({_NUMBER})(?:\t{_NUMBER})*\t(?=[^\t]* )")
_COLUMNS = {  # as a header may name them
    "word": "words?|orthography|spelling|graphemes?|entry|token",
    "probability": "prob(ability)?|weight",
    "phonemes": "phon(e|eme|etic)s?|pron(unciation)?s?|ipa|arpabet|sampa|transcription",
}
_TONE_MARKS = "˥˦˧˨˩⁰¹²³⁴⁵⁶⁷⁸⁹"


@dataclass(frozen=True)
class Dictionary:
    """Each word's pronunciation as it is written, and how the dictionary writes them."""

    entries: dict[str, list[str]]
    spaced: bool  # whether spaces part the phonemes
    arpabet: bool

    def get(self, word: str) -> Word | None:
        """A word's phonemes, with no stress and no syllable marks. ARPAbet becomes IPA."""
        if not (parts := self.entries.get(word)):
            return None
        if self.arpabet:
            names = (
                "ax" if part.upper() == "AH0" else part.lower().rstrip("012") for part in parts
            )
            return tuple(IPA.get(name, name) for name in names if name not in ("-", "."))
        parts = [unicodedata.normalize("NFC", part) for part in parts]
        return _spaced_phonemes(parts) if self.spaced else _joined_phonemes(parts[0])


def plain(word: str) -> str:
    """A word as it is looked up: in lower case, and without soft hyphens or joiners."""
    word = unicodedata.normalize("NFC", word).lower().replace("’", "'")
    return word if word.isascii() else re.sub("[\xad\u200c-\u200f\u2060]", "", word)


def read_dictionary(file: Path, encoding: str = "") -> Dictionary:
    """Read a text file or a `.csv`. A header may give its columns in any order."""
    if file.suffix.lower() == ".csv":
        rows = read_rows(file, encoding=encoding)
    else:
        rows = [line.split("\t") for line in read_lines(file, stripped=False, encoding=encoding)]
    return parse_dictionary("\t".join(row).strip() for row in _named_columns(rows, str(file)))


def _named_columns(rows: list[list[str]], name: str) -> list[list[str]]:
    """The word, probability and phonemes of each row below a header. Without one, all the rows."""
    for number, header in enumerate(rows[:20]):
        columns = {
            column: index
            for column, names in _COLUMNS.items()
            for index, cell in reversed(list(enumerate(header)))
            if re.fullmatch(names, cell.strip().lower())
        }
        if {"word", "phonemes"} <= columns.keys():
            return [_named_cells(row, columns, name) for row in rows[number + 1 :]]
    return rows


def _named_cells(row: list[str], columns: dict[str, int], name: str) -> list[str]:
    cells = {column: row[index].strip() for column, index in columns.items() if index < len(row)}
    if not (cells.get("word") and cells.get("phonemes")):
        return []
    probability = cells.get("probability") or "1"
    require(
        re.fullmatch(_NUMBER, probability),
        f"{name}: the probability of {cells['word']!r} is {probability!r}; write one such as 0.5",
    )
    return [cells["word"], probability, cells["phonemes"]]


def parse_dictionary(lines: Iterable[str]) -> Dictionary:
    """Keep each word's most probable entry, or among equals the first.

    >>> parse_dictionary(["is 0.02 z", "is 0.99 ɪ z"]).get("is")
    ('ɪ', 'z')
    """
    entries: dict[str, list[str]] = {}
    best: dict[str, float] = {}
    for word, probability, parts in _entries(_rows(lines)):
        if probability > best.get(word, -1):
            entries[word], best[word] = parts, probability
    spaced = 3 * sum(len(parts) > 1 for parts in entries.values()) > len(entries)
    return Dictionary(entries, spaced, spaced and _is_arpabet(entries.values()))


def _rows(lines: Iterable[str]) -> list[list[str]]:
    """Each word and the rest of its line, less comments."""
    bare = (line.partition(" # ")[0] for line in lines if not line.startswith(";;;"))
    return [row for line in bare if len(row := line.split("\t" if "\t" in line else None, 1)) > 1]


def _entries(rows: list[list[str]]) -> Iterator[tuple[str, float, list[str]]]:
    """Each row's word, probability and pronunciation.

    The Montreal Forced Aligner writes one number or four before the phonemes, and Kaldi one. The
    first is the pronunciation's probability, and the others are about silence.
    """
    # HTK may write the word to be put out, in brackets, before all that.
    rests = [re.sub(r"^\[\S*\]\s+", "", rest.strip()) for _, rest in rows]
    weights = [_TABBED_WEIGHTS.match(rest) or _WEIGHTS.match(rest) for rest in rests]
    # A digit alone may be a phoneme.
    if all(weights) or any(not each[1].isdigit() for each in weights if each):
        rests = [
            rest[each.end() if each else 0 :] for rest, each in zip(rests, weights, strict=True)
        ]
        probabilities = [float(each[1].replace(",", ".")) if each else 1.0 for each in weights]
    else:
        probabilities = [1.0] * len(rows)
    # Where spaces part the phonemes, a tab starts another column, such as the part of speech.
    columns = any(" " in rest.partition("\t")[0] for rest in rests)
    for (word, _), probability, rest in zip(rows, probabilities, rests, strict=True):
        said = rest.partition("\t")[0] if columns else rest
        if enclosed := re.match(r"/([^/]+)/|\[([^]]+)\]", said):  # the first of /a/, /b/
            parts = [_without_accents(enclosed[1] or enclosed[2]).replace(" ", "")]
        else:
            parts = said.split()
        if parts and parts != ["spn"]:
            yield plain(word.strip()), probability, parts


def _is_arpabet(pronunciations: Iterable[list[str]]) -> bool:
    """Pinyin shares some of ARPAbet's names, and its digits are tones, so nearly all must fit."""
    counts = Counter(itertools.chain.from_iterable(pronunciations))
    fitting = sum(count for name, count in counts.items() if _ARPABET.fullmatch(name))
    toned = any(re.fullmatch(r"\D+[3-9]", name) for name in counts)
    has_vowel = any(map(_ARPABET_VOWEL.fullmatch, counts))
    return has_vowel and not toned and fitting >= 0.9 * counts.total()


def _without_accents(text: str) -> str:
    """Swedish and Norwegian accents stand before a word. A digit after a syllable is a tone."""
    return re.sub(r"(^|\s)[¹²]", r"\1", text)


def _spaced_phonemes(parts: list[str]) -> Word:
    """An apostrophe before a phoneme is stress. After one it is kept, as in the ejective k'."""
    parts = [_without_accents(parts[0]), *parts[1:]]
    bare = (re.sub("[ˈˌ.‿]", "", part).lstrip("'") for part in parts)
    return tuple(filter(None, bare))


def _joined_phonemes(text: str) -> Word:
    """Cut IPA into phonemes. A colon is length, and the marks of one tone are one unit.

    >>> _joined_phonemes("'ma:n"), _joined_phonemes("tan˥˩")
    (('m', 'a:', 'n'), ('t', 'a', 'n', '˥˩'))
    """
    bare = re.sub(r"[ˈˌ'.‿()-]", "", _without_accents(text.rstrip(",")))
    units: list[str] = []
    for symbol in symbols(bare):
        if units and (
            symbol[0] == ":" or (symbol[0] in _TONE_MARKS and units[-1][0] in _TONE_MARKS)
        ):
            units[-1] += symbol
        else:
            units.append(symbol)
    return tuple(units)
