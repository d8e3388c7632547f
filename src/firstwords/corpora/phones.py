"""What a phone's label says about it, in ARPAbet or IPA."""

import re
import unicodedata

import pandas as pd

# Beside CMUdict's phones, these are TIMIT's and Buckeye's. The latter's nasal vowels end in n.
MANNERS = {
    "vowel": "aa ae ah ao aw ax axr ay eh ax-h el em en eng er ey ih ix iy ow oy uh uw ux "
    "aan aen ahn aon awn ayn ehn ern eyn ihn iyn own oyn uhn uwn",
    "approximant": "l r w y",
    "nasal": "m n ng nx",
    "fricative": "ch dh f hh hv jh s sh th v z zh",
    "stop": "b d dx g k p q t tq bcl dcl gcl kcl pcl tcl",
}
ARPABET = {phone: manner for manner, phones in MANNERS.items() for phone in phones.split()}

_IPA_VOWELS = "aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶɿʅʉʊʌʏᵻᵿ"
_SYLLABIC, _NOT_SYLLABIC, _DIACRITICS = "\u0329\u030d", "\u032f\u0311", "\u0300-\u036f"
_IPA_NUCLEUS = re.compile(f"[{_IPA_VOWELS}{_SYLLABIC}](?![{_DIACRITICS}]*[{_NOT_SYLLABIC}])")
# Unicode's blocks of phonetic letters and modifiers, and the letters that IPA takes from others.
_BEYOND_LATIN = "\u0250-\u02ff\u1d00-\u1dffæðøħŋœβθχǀǁǂǃⱱⁿ"
_IPA_PHONE = re.compile(f"[a-z{_BEYOND_LATIN}{_DIACRITICS}\u200d‿:'.]+[0-9¹²³⁴⁵]*")
# These mean the same in IPA and in any spelling. In pinyin y is a consonant, and ang is a rhyme.
_PLAIN_PHONE = re.compile(f"([aeiou{_DIACRITICS}]+|[b-df-hj-np-tv-xz{_DIACRITICS}']+):?")


def is_arpabet(phones: pd.Series) -> bool:
    """Whether these tokens are in ARPAbet. IPA shares many of its consonants, but no vowel."""
    manners = phones.str.lower().map(ARPABET)
    return bool(manners.notna().mean() > 0.8 and (manners == "vowel").any())


def is_ipa(phones: pd.Series) -> bool:
    """Whether these tokens have letters that only IPA has, or none that it would misread.

    >>> [is_ipa(pd.Series(each.split())) for each in ("ð ə", "m a", "D @", "y ang", "phn1")]
    [True, True, False, False, False]
    """
    types = [unicodedata.normalize("NFD", phone) for phone in phones.unique()]
    if any(re.search(f"[{_BEYOND_LATIN}]", phone) for phone in types):
        return True
    return all(_PLAIN_PHONE.fullmatch(phone) for phone in types)


def phone_types(labels: pd.Series) -> pd.Series:
    """Labels without their stress, and if they are ARPAbet, in lower case.

    In other notations than ARPAbet and IPA, a digit is a tone or a part of the name, and stays.

    >>> phone_types(pd.Series(["AH0", "B", "AH1"])).tolist()
    ['ah', 'b', 'ah']
    >>> phone_types(pd.Series(["m", "a1", "m", "a2"])).tolist()
    ['m', 'a1', 'm', 'a2']
    """
    unmarked = labels.str.replace(r"[ˈˌ](?=.)", "", regex=True)
    plain = unmarked.str.replace(r"(?<=[A-Za-z])[012]$", "", regex=True)
    if is_arpabet(plain):
        return plain.str.lower()
    tones = plain.str.contains(r"[3-9]$").any()
    return plain if is_ipa(labels) and not tones else unmarked


def manners(phones: pd.Series) -> dict[str, str]:
    """The class of each phone that is known, which in IPA is only `vowel` or `consonant`.

    No phone is known in another notation, such as SAMPA or pinyin.

    >>> manners(pd.Series(["y", "uw"])), manners(pd.Series(["y", "tʃ", "N"]))
    ({'y': 'approximant', 'uw': 'vowel'}, {'y': 'vowel', 'tʃ': 'consonant'})
    """
    if is_arpabet(phones):
        return {phone: ARPABET[phone] for phone in phones.unique() if phone in ARPABET}
    if not is_ipa(phones):
        return {}
    spelt = {phone: unicodedata.normalize("NFD", phone) for phone in phones.unique()}
    return {
        phone: "vowel" if _IPA_NUCLEUS.search(letters) else "consonant"
        for phone, letters in spelt.items()
        if _IPA_PHONE.fullmatch(letters)
    }
