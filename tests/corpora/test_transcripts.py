import random
import unicodedata

import pytest

from firstwords.corpora.transcripts import parse, parse_segmentation, parse_vocabulary
from firstwords.errors import InputError

TAGGED = ["dh ax ;esyll ;eword d ao ;esyll g iy ;esyll ;eword", "n ow ;esyll ;eword"]


def units(text):
    return [text.corpus.alphabet[unit] for unit in text.corpus.units]


@pytest.mark.parametrize(
    ("lines", "options", "words"),
    [
        (["D6 dOg"], {"spaces": "words"}, [("D", "6"), ("d", "O", "g")]),
        (["juː t͡ʃiːz"], {"spaces": "words"}, [("j", "uː"), ("t͡ʃ", "iː", "z")]),
        (["ˈpʰa b"], {"spaces": "words"}, [("ˈpʰ", "a"), ("b",)]),
        (["D6 dO/gi"], {}, [("D6",), ("dO", "gi")]),
        (["D6 dO/gi"], {"units": "phonemes"}, [("D", "6"), ("d", "O", "g", "i")]),
        (["a/ b"], {"spaces": "words"}, [("a", "/"), ("b",)]),  # Here / is a phoneme.
        (["a b c d e/f"], {"spaces": "words"}, [*map(tuple, "abcd"), ("e", "/", "f")]),
        (["a b c d e/f"], {"units": "syllables"}, [*map(tuple, "abcd"), ("e", "f")]),
        (TAGGED, {}, [("dh", "ax"), ("d", "ao", "g", "iy"), ("n", "ow")]),
        (TAGGED, {"units": "syllables"}, [("dhax",), ("dao", "giy"), ("now",)]),
    ],
)
def test_formats_with_gold(lines, options, words):
    assert parse(lines, "file", **options).gold.words() == words


@pytest.mark.parametrize(
    ("lines", "options", "expected"),
    [
        (["dh ax d"], {"spaces": "units"}, ["dh", "ax", "d"]),
        (["j uː t͡ʃ", "ə"], {}, ["j", "uː", "t͡ʃ", "ə"]),  # Both readings agree.
        (["D6dOg"], {}, list("D6dOg")),
    ],
)
def test_formats_without_gold(lines, options, expected):
    text = parse(lines, "file", **options)
    assert (units(text), text.gold) == (expected, None)


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (["a b", "", "dh ax"], {}, "file, line 3: is 'dh' a word or one unit.*--spaces"),
        (["", " "], {}, "holds no utterance"),
        (["ab c"], {"spaces": "word"}, "did you mean 'words'"),
        (["ab c"], {"spaces": "words", "units": "syllables"}, "marks no syllables"),
        (["yu;eword si;eword"], {}, "no spaces between its phonemes"),
        (["a ;eword", ";eword"], {}, "line 2"),
    ],
)
def test_what_cannot_be_read_is_named(lines, options, message):
    with pytest.raises(InputError, match=message):
        parse(lines, "file", **options)


def test_a_stray_slash_does_not_turn_the_separator_into_a_phoneme():
    text = parse([*(f"{letter}a/ti" for letter in "bcdfghklmnpq"), "tI/klR/ yu"], "file")
    assert text.gold.words()[-2:] == [("tI", "klR"), ("yu",)]


def test_any_text_comes_back_however_it_was_spaced_or_composed():
    rng = random.Random(0)
    for _ in range(100):
        symbols = ["a", "é", "uː", "t͡ʃ", "#", "<", "ñ"]
        words = [["".join(rng.choices(symbols, k=rng.randint(1, 4))) for _ in "ab"] for _ in "abc"]
        clean = [" ".join(line) for line in words]
        messy = [unicodedata.normalize("NFD", " " + " \t".join(line)) for line in words]
        text = parse(["", *messy, ""], "file", spaces="words")
        assert (text.gold.lines(), text.numbers) == (clean, (2, 3, 4))
        assert parse_segmentation(clean, "other", text).lines() == clean


def test_another_tools_segmentation_must_fit_the_corpus():
    text = parse(TAGGED, "gold")
    assert parse_segmentation(["dhaxdao giy", "now"], "theirs", text).boundaries.sum() == 3
    for lines, message in [
        (["d haxdaogiy", "now"], "line 1: a space is in a unit"),
        (["dhaxdaogiy", "new"], "line 2, has 'new', but gold, line 2, has 'now'"),
        (["dhaxdaogiy"], "has 1 utterances, but gold has 2"),
    ]:
        with pytest.raises(InputError, match=message):
            parse_segmentation(lines, "theirs", text)


def test_a_slash_that_is_a_phoneme_of_the_corpus_stays_one():
    text = parse(["ka/ ta"], "gold", spaces="words")
    assert parse_segmentation(["ka/ta"], "theirs", text).lines() == ["ka/ta"]


def test_a_vocabulary_that_would_be_ignored_or_misread_is_refused():
    corpus = parse(["D6 dOg"], "file", spaces="words").corpus
    assert parse_vocabulary(["d O g", "", "kAt"], "known", corpus) == [tuple("dOg"), tuple("kAt")]
    with pytest.raises(InputError, match=r"line 1.*several words"):
        parse_vocabulary(["D6 dOg"], "known", corpus)
    with pytest.raises(InputError, match="no word of known"):
        parse_vocabulary(["the", "dog"], "known", corpus)
