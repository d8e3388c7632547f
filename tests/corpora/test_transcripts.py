import random
import unicodedata

import pytest

from firstwords.corpora.transcripts import parse, parse_segmentation, parse_vocabulary, parse_words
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
        (["a b # c d"], {}, "is '#' a phoneme, or the end of a word"),
        (["a UTT_BOUNDARY b"], {}, "one utterance a line"),
        (["ab"], {"punctuation": "phoneme"}, "did you mean 'phonemes'"),
    ],
)
def test_what_cannot_be_read_is_named(lines, options, message):
    with pytest.raises(InputError, match=message):
        parse(lines, "file", **options)


WORDS = [[("j", "uː"), ("s", "iː"), ("ə",), ("d", "ɔ", "ɡ", "i")], [("m", "aɪ"), ("b", "ʊ", "k")]]


@pytest.mark.parametrize("closed", [False, True])  # phonemizer closes each, unless told to --strip
@pytest.mark.parametrize(
    ("phone", "word"),
    [
        *((" ", word) for word in (" WORD_BOUNDARY ", " | ", "|", " _ ", " /w ", " ;eword ")),
        *((phone, " ") for phone in "_-|"),
        ("_", " | "),
    ],
)
def test_no_tools_separator_is_shown_to_the_learner(phone, word, closed):
    lines = [
        word.join(phone.join(phones) + phone * closed for phones in words) + word * closed
        for words in WORDS
    ]
    text = parse(lines, "file")
    assert text.gold.utterances() == WORDS
    assert parse_words(lines, "gold").gold.lines() == text.gold.lines()
    assert parse_segmentation(lines, "theirs", text).utterances() == WORDS


@pytest.mark.parametrize(
    ("lines", "options", "words"),
    [
        (["hh-ax-l|ow w-er-l-d"], {}, "hh·ax·l·ow w·er·l·d"),
        (["hh-ax-l-|ow-| w-er-l-d-|"], {"units": "syllables"}, "hhaxl·ow werld"),
        (["UTT_BOUNDARY a b WORD_BOUNDARY c"], {"known": "Wabc"}, "a·b c"),
        (["sil y_B uw_E ax_S d_B ao_I g_E"], {"spaces": "units"}, "sil y·uw ax d·ao·g"),
        (["a b # c #", "d e #"], {}, "a·b c d·e"),
        (["lə (en)fʊt(fr)", "(en-us)(fr)"], {"spaces": "words"}, "l·ə f·ʊ·t"),
        (["l ə | (en) f ʊ t (fr) |"], {}, "l·ə f·ʊ·t"),
        (["bɔ\u200dɪ a"], {"spaces": "words"}, "b·ɔ\u200dɪ a"),
        (["hɛ.loʊ, ju?"], {"spaces": "words", "punctuation": "drop"}, "h·ɛ·l·o·ʊ j·u"),
        (["a b , ;eword c ; ;eword"], {"punctuation": "drop"}, "a·b c"),
        # These signs are phonemes.
        (["yu # h(", "h(yu)"], {"spaces": "words"}, "y·u # h·( h·(·y·u·)"),
        (["- a!re ?a"], {"spaces": "words"}, "- a·!·r·e ?·a"),
        (["a_b c. |"], {"spaces": "words", "punctuation": "phonemes"}, "a·_·b c·. |"),
        (["a. b"], {"spaces": "words", "known": "ab."}, "a·. b"),
    ],
)
def test_signs_are_judged_by_their_use(lines, options, words):
    assert " ".join(map("·".join, parse(lines, "file", **options).gold.words())) == words


def test_phones_with_no_words_between_them_have_no_gold_and_x_sampa_keeps_its_underscore():
    text = parse(["ð_ə_b_ʊ_k"], "file")
    assert (units(text), text.gold) == (list("ðəbʊk"), None)
    assert units(parse(["t_h a k_h"], "file", spaces="units")) == ["t_h", "a", "k_h"]


@pytest.mark.parametrize(
    "line", ["Look, a dog", "a dog .", "A dog!", "is it?", "“a dog”", "你好。", "a b . ;eword"]
)
def test_punctuation_is_never_silently_a_phoneme(line):
    with pytest.raises(InputError, match=r"line 2: .*--lexicon letters.*--punctuation phonemes"):
        parse(["a", line], "file", spaces="words")


@pytest.mark.parametrize(
    "name",
    [
        "brent/br-phono.txt",
        *(f"phillips-pearl/{name}-phon.txt" for name in ("German", "Spanish", "Hungarian")),
        "texts/chinese.txt",
    ],
)
def test_real_alphabets_keep_every_sign_in_each_format(name, real):
    lines = [" ".join(line.split()) for line in real(name).read_text().splitlines()[:3000]]
    joined = [line.replace(" ", "") for line in lines]
    assert parse(lines, name, spaces="words").gold.lines() == [*filter(None, lines)]
    for unmarked in (joined, [" ".join(line) for line in joined]):
        assert units(parse(unmarked, name)) == list("".join(joined))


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
    assert parse_vocabulary(["d_O_g_", "D 6 WORD_BOUNDARY"], "known", corpus) == [
        tuple("dOg"),
        tuple("D6"),
    ]
    with pytest.raises(InputError, match=r"line 1.*several words"):
        parse_vocabulary(["D6 dOg"], "known", corpus)
    with pytest.raises(InputError, match="no word of known"):
        parse_vocabulary(["the", "dog"], "known", corpus)
