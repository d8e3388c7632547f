"""What a phone's label says about it, in ARPAbet or IPA."""

import re
import unicodedata

import pandas as pd

MANNERS = {
    "vowel": "aa ae ah ao aw ax axr ay eh ax-h el em en eng er ey ih ix iy ow oy uh uw ux",
    "approximant": "l r w y",
    "nasal": "m n ng nx",
    "fricative": "ch dh f hh hv jh s sh th v z zh",
    "stop": "b d dx g k p q t",
}
ARPABET = {phone: manner for manner, phones in MANNERS.items() for phone in phones.split()}
_IPA_NUCLEUS = re.compile("[aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻ\u0329\u030d](?!\u032f)")


def is_arpabet(phones: pd.Series) -> bool:
    """Whether these tokens are in ARPAbet. IPA shares many of its consonants, but no vowel."""
    manners = phones.str.lower().map(ARPABET)
    return bool(manners.notna().mean() > 0.8 and (manners == "vowel").any())


def phone_types(labels: pd.Series) -> pd.Series:
    """Labels without their stress, and if they are ARPAbet, in lower case.

    >>> phone_types(pd.Series(["AH0", "B", "AH1"])).tolist()
    ['ah', 'b', 'ah']
    """
    plain = labels.str.replace(r"(?<=[A-Za-z])[012]$|[ˈˌ](?=.)", "", regex=True)
    return plain.str.lower() if is_arpabet(plain) else plain


def manner(phone: str, *, arpabet: bool) -> str:
    """A phone's class. Outside ARPAbet that is only `vowel`, for any nucleus, or `consonant`.

    >>> manner("y", arpabet=True), manner("y", arpabet=False), manner("tʃ", arpabet=False)
    ('approximant', 'vowel', 'consonant')
    """
    if arpabet:
        return ARPABET.get(phone, "consonant")
    return "vowel" if _IPA_NUCLEUS.search(unicodedata.normalize("NFD", phone)) else "consonant"
