"""English clitics and regular endings, pronounced by rule after a stem that a lexicon knows."""

import re
from collections.abc import Callable, Iterator

from firstwords.corpora.phonemes import Word

_VOWELS = set("aeiouæɐɑɒɔəɚɛɜɝɪʉʊʌ")
_SIBILANTS = set("szʃʒʧʤ")
_VOICELESS = set("ptkcfθsʃʧ")
_CLITIC = re.compile(r"(.+?)('s|'ll|'d|'ve|'re|n't)")
_SHORTEST_STEM = 3  # letters; shorter entries are mostly abbreviations


def by_rule(word: str, look_up: Callable[[str], Word | None], *, rhotic: bool) -> Word | None:
    """A word's phonemes in IPA, if it is a known stem with an ending, a clitic or both.

    `rhotic` says whether the lexicon writes ɚ for the last vowel of "butter".

    >>> known = {"dog": ("d", "ɔ", "g"), "kiss": ("k", "ɪ", "s")}.get
    >>> ["".join(by_rule(word, known, rhotic=True)) for word in ("dogs'll", "kissed", "kiss's")]
    ['dɔgzəl', 'kɪst', 'kɪsɪz']
    """
    if not (parts := _CLITIC.fullmatch(word)):
        return _inflected(word, look_up)
    host, clitic = parts.groups()
    stem = look_up(host) or _inflected(host, look_up)
    return stem and stem + _suffix(clitic, stem, rhotic)


def _inflected(word: str, look_up: Callable[[str], Word | None]) -> Word | None:
    for spelling, ending in _analyses(word):
        if len(spelling) >= _SHORTEST_STEM and (stem := look_up(spelling)):
            return stem + _suffix(ending, stem, rhotic=False)
    return None


def _analyses(word: str) -> Iterator[tuple[str, str]]:
    """The stems that a word's spelling allows, likeliest first, each with the ending."""
    if word.endswith("s") and not word.endswith("ss"):
        if word.endswith(("sses", "xes", "zzes", "ches", "shes")):
            yield word[:-2], "s"
        yield word[:-1], "s"
        if word.endswith("ies"):
            yield f"{word[:-3]}y", "s"
        if word.endswith(("ses", "zes", "oes")):
            yield word[:-2], "s"
    elif parts := re.fullmatch("(.+)(ed|ing|in')", word):
        stem, ending = parts.groups()
        if ending == "ed" and stem.endswith("i"):
            yield f"{stem[:-1]}y", ending
        if re.search("(?<![aeiou])[aeiou][^aeiouwxy]$", stem):  # "hoping" is not from "hop".
            yield f"{stem}e", ending
        yield stem, ending
        yield f"{stem}e", ending
        if stem[-2:] == stem[-1] * 2:
            yield stem[:-1], ending


def _suffix(ending: str, stem: Word, rhotic: bool) -> Word:
    """An ending's sound, which depends on the stem's last phoneme."""
    sounds = set(stem[-1])  # Any of its symbols will do: tʃ is a sibilant, and aɪ a vowel.
    vowel = () if sounds & (_VOWELS | {"j", "w"}) else ("ə",)
    if ending in ("s", "'s"):
        if sounds & _SIBILANTS:
            return ("ɪ", "z")
        return ("s",) if sounds & _VOICELESS else ("z",)
    if ending in ("ed", "'d"):
        if sounds & {"t", "d"} and not sounds & _SIBILANTS:
            return ("ɪ", "d")
        if ending == "'d":
            return ("ə", "d") if sounds & (_VOICELESS | _SIBILANTS) else ("d",)
        return ("t",) if sounds & _VOICELESS else ("d",)
    return {
        "ing": ("ɪ", "ŋ"),
        "in'": ("ɪ", "n"),
        "'ll": (*vowel, "l"),
        "'ve": (*vowel, "v"),
        "n't": (*vowel, "n", "t"),
        "'re": ("ɚ",) if rhotic else ("ə",),
    }[ending]
