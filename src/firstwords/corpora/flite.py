"""The flite synthesiser, through its C library, which knows when it says each unit."""

import ctypes
import ctypes.util
import functools
import itertools
import re
import sys
import unicodedata
from collections.abc import Iterator
from ctypes import c_char_p, c_float, c_int, c_void_p
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from firstwords.errors import InputError, choose, require

VOICES = ("slt", "rms", "awb", "kal16")
SAMPLE_RATE = 16_000  # of all four voices


class Span(NamedTuple):
    """One phone, syllable or word, with its times in seconds."""

    unit: str
    label: str
    start: float
    end: float


class _Phone(NamedTuple):
    label: str
    start: float
    end: float
    syllable: int  # The addresses of flite's items tell two tokens of one type apart.
    word: int
    spelling: str


class _Wave(ctypes.Structure):  # cst_wave in cst_wave.h
    _fields_ = (
        ("type", c_char_p),
        ("sample_rate", c_int),
        ("num_samples", c_int),
        ("num_channels", c_int),
        ("samples", ctypes.POINTER(ctypes.c_short)),
    )


class _Voice(ctypes.Structure):  # the start of cst_voice in cst_voice.h
    _fields_ = (("name", c_char_p), ("features", c_void_p))


_SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result, then the arguments
    "flite_synth_text": (c_void_p, c_char_p, ctypes.POINTER(_Voice)),
    "flite_feat_set_float": (None, c_void_p, c_char_p, c_float),
    "flite_ffeature_string": (c_char_p, c_void_p, c_char_p),
    "flite_ffeature_float": (c_float, c_void_p, c_char_p),
    "flite_path_to_item": (c_void_p, c_void_p, c_char_p),
    "utt_wave": (ctypes.POINTER(_Wave), c_void_p),
    "utt_relation": (c_void_p, c_void_p, c_char_p),
    "relation_head": (c_void_p, c_void_p),
    "item_next": (c_void_p, c_void_p),
    "delete_utterance": (None, c_void_p),
}


def _load(name: str) -> ctypes.CDLL:
    in_environment = sorted(Path(sys.prefix, "lib").glob(f"lib{name}.*[0-9]*"))
    file = str(in_environment[0]) if in_environment else ctypes.util.find_library(name)
    if file is None:
        raise InputError("flite is not installed: use ./run, or install the system's package flite")
    return ctypes.CDLL(file, mode=ctypes.RTLD_GLOBAL)


@functools.cache
def _library() -> ctypes.CDLL:
    library, _, _ = map(_load, ["flite", "flite_usenglish", "flite_cmulex"])
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    library.flite_init()
    return library


@functools.cache
def _voice(name: str) -> Any:
    register = _load(f"flite_cmu_us_{name}")[f"register_cmu_us_{name}"]
    register.restype, register.argtypes = ctypes.POINTER(_Voice), [c_char_p]
    return register(None)


def speakable(text: str) -> str:
    """Reduce a caption to what is to be said: no markup, no accents, no detached clitics.

    Gives "" if nothing is left to say.

    >>> speakable("The <b>café</b> 's dog does n't bark .")
    "The cafe's dog doesn't bark."
    """
    text = re.sub(r"</?[A-Za-z][^<>]*>", " ", text).replace("\u2019", "'").replace("&", " and ")
    text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    text = " ".join(re.sub(r"[^A-Za-z0-9'.,;:!?$%-]", " ", text).split())
    text = re.sub(r" (?=[,;:!?]|\.(?!\d)|n't\b|'(?:s|re|ve|ll|d|m)\b)", "", text)
    return text if re.search("[A-Za-z0-9]", text) else ""


def say(text: str, voice: str = "slt", rate: float = 1.0) -> tuple[np.ndarray, list[Span]]:
    """Speak English text; a rate above 1 is faster. The same call gives the same samples.

    Returns 16-bit samples at 16 kHz, and the phones, syllables and words, without the pauses.

    >>> samples, spans = say("a doggie")
    >>> [span.label for span in spans if span.unit == "syllable"]
    ['ax', 'd-ao', 'g-iy']
    """
    choose("voice", voice, VOICES)
    require(0.25 <= rate <= 4, f"a speaking rate must lie between 0.25 and 4, not {rate}")
    spoken = speakable(text)
    require(spoken, f"the caption {text!r} has no English word to speak")
    library = _library()
    library.flite_feat_set_float(_voice(voice).contents.features, b"duration_stretch", 1 / rate)
    library.srand(1)  # The vocoders draw their noise from C's generator.
    utterance = library.flite_synth_text(spoken.encode(), _voice(voice))
    require(utterance, f"flite cannot speak the caption {text!r}")
    try:
        wave = library.utt_wave(utterance).contents
        samples = np.ctypeslib.as_array(wave.samples, (wave.num_samples,)).copy()
        return samples, list(_spans(list(_phones(utterance))))
    finally:
        library.delete_utterance(utterance)


def _phones(utterance: int) -> Iterator[_Phone]:
    library = _library()
    segment = library.relation_head(library.utt_relation(utterance, b"Segment"))
    start = 0.0
    while segment:
        end = library.flite_ffeature_float(segment, b"end")
        label = library.flite_ffeature_string(segment, b"name").decode()
        if label != "pau":
            syllable = library.flite_path_to_item(segment, b"R:SylStructure.parent")
            word = library.flite_path_to_item(syllable, b"parent")
            spelling = library.flite_ffeature_string(word, b"name").decode().lstrip("_")
            yield _Phone(label, start, end, syllable, word, spelling)
        segment, start = library.item_next(segment), end


def _spans(phones: list[_Phone]) -> Iterator[Span]:
    phones = list(_join_clitics(phones))
    for phone in phones:
        yield Span("phone", phone.label, phone.start, phone.end)
    for _, group in itertools.groupby(phones, lambda phone: phone.syllable):
        parts = list(group)
        yield Span("syllable", "-".join(p.label for p in parts), parts[0].start, parts[-1].end)
    for _, group in itertools.groupby(phones, lambda phone: phone.word):
        parts = list(group)
        spelling = "".join(dict.fromkeys(p.spelling for p in parts))
        yield Span("word", spelling, parts[0].start, parts[-1].end)


def _join_clitics(phones: list[_Phone]) -> Iterator[_Phone]:
    """flite makes a word and a syllable of the 's in "dog's". Give it back to its host."""
    before = None
    for _, group in itertools.groupby(phones, lambda phone: phone.word):
        word = list(group)
        if before and word[0].spelling.startswith("'"):
            has_vowel = any(phone.label[0] in "aeiou" for phone in word)
            syllable = word[0].syllable if has_vowel else before.syllable
            word = [phone._replace(word=before.word, syllable=syllable) for phone in word]
        yield from word
        before = word[-1]
