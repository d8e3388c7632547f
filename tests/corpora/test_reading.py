"""CHAT transcripts, and ordinary spelling through a pronouncing dictionary."""

import random
import unicodedata

import pytest

from firstwords.corpora.reading import Reading, read_text
from firstwords.corpora.transcripts import LONGEST
from firstwords.errors import InputError

PLAY = """@UTF8
@Begin
@Languages:\teng
@Participants:\tCHI Ann Target_Child, MOT Mother, BRO Brother, AUN Cousin
@ID:\teng|sample|CHI|1;06.20||||Target_Child|||
@ID:\teng|sample|MOT|||||Mother|||
@ID:\teng|sample|BRO|||||Brother|||
@ID:\teng|sample|AUN|34;||||Cousin|||
*MOT:\t&+l look at (th)e &*CHI:yeah doggie ! \x151000_2000\x15
*CHI:\tdoggie .
*BRO:\tmine .
*MOT:\t<where is> [/] where is (.) it &=laughs ?
%com:\tpoints under the table
*MOT:\txxx over there .
*MOT:\t0 [=! claps] .
*BRO:\t[- spa] no come pan .
*AUN:\tit's a big
\tice+cream [= a picture] .
@End
"""
HEARD = ["look at the doggie", "where is where is it", "its a big ice cream"]
SAVED = {
    "clean": lambda text: text.encode(),
    "Notepad": lambda text: text.replace("\n", " \r\n").encode("utf-8-sig"),
    "a Mac": lambda text: unicodedata.normalize("NFD", text + "\n\n").encode(),
}


def read(path, **how):
    return read_text(path, Reading(**how))[0]


@pytest.mark.parametrize("saved", SAVED)
def test_chat_gives_what_the_adults_were_heard_to_say(saved, tmp_path):
    (file := tmp_path / "play.CHA").write_bytes(SAVED[saved](PLAY))
    text = read(file, lexicon="letters")
    assert text.gold.lines() == HEARD
    assert text.left_out == (("play.CHA, utterance 5", "a word is unintelligible"),)
    assert read(file).gold.lines()[0] == "lʊk æt ðə dɔgi"


def test_an_utterance_in_another_language_is_left_out(tmp_path):
    (file := tmp_path / "a.cha").write_text(PLAY)
    assert read(file, speakers="BRO").left_out == (
        ("a.cha, utterance 7", "it is in another language"),
    )


def test_the_chat_case(real):
    text = read(real("../cases/play.cha"), lexicon="letters")
    lines = ["look at the doggie", "where is the ball", "its a big ball", "you want the book"]
    assert (text.gold.lines(), len(text.left_out)) == (lines, 1)


@pytest.fixture
def childes(tmp_path):
    for name, child, age in [
        ("ann/1", "Ann", "1;06"),
        ("ann/2", "Ann", "2;01"),
        ("b/1", "Bo", "1;00"),
    ]:
        text = (
            PLAY.replace("Ann", child)
            .replace("1;06", age)
            .replace("look", child + "one" * ("1" in name))
        )
        (file := tmp_path / f"{name}.cha").parent.mkdir(exist_ok=True)
        file.write_text(text)
    (tmp_path / "ann" / "3.cha").write_bytes(bytes(range(256)))
    return tmp_path


@pytest.mark.parametrize(
    ("how", "firsts"),
    [
        ({}, ["annone", "ann", "boone"]),
        ({"child": "bo"}, ["boone"]),
        ({"child": "b"}, ["boone"]),
        ({"ages": "12-18"}, ["annone", "boone"]),
        ({"child": "Ann", "ages": "19-30"}, ["ann"]),
    ],
)
def test_a_folder_is_filtered_by_child_and_age_and_loses_a_bad_file(how, firsts, childes):
    text = read(childes, lexicon="letters", **how)
    assert [line.split()[0] for line in text.gold.lines()[::3]] == firsts
    assert text.left_out[0] == ("ann/3.cha", "this is not UTF-8 text; save it as UTF-8")


@pytest.mark.parametrize(("speakers", "count"), [("all", 5), ("CHI,brother", 2), ("MOT", 2)])
def test_other_speakers_can_be_asked_for(speakers, count, childes):
    assert len(read(childes / "b", speakers=speakers, lexicon="letters").numbers) == count


@pytest.mark.parametrize(
    ("content", "how", "cause"),
    [
        (PLAY.replace("eng", "fra"), {}, "is in fra: give a lexicon"),
        (PLAY, {"ages": "1;06"}, "as in 12-24"),
        (PLAY, {"child": "Cy"}, "no utterance of such"),
        (PLAY, {"spaces": "units"}, "leave out spaces"),
        ("", {}, r"no line such as \*MOT:"),
    ],
)
def test_chat_that_cannot_be_read_names_the_cause(content, how, cause, tmp_path):
    (file := tmp_path / "a.cha").write_text(content)
    with pytest.raises(InputError, match=cause):
        read(file, **how)


LEXICONS = {
    "MFA.dict": "café\t0.99\t0.1\t1.0\t1.0\tk a f e\nel\t1\te l\nniño\tn i ɲ o\nniño\tn i n o\n",
    "wikipron.tsv": "Café\tk a ˈf e\nel\te l\nniño\tˈn i . ɲ o\n",
    "ipa-dict.txt": "café\t/kaˈfe/, /kafi/\nel\t/el/\nniño\t/ˈni.ɲo/\n",
    "cmu-like.txt": ";;; a comment\nCAFÉ  k a f e # French\nEL  e l\nEL(2)  l\nNIÑO  n i ɲ o\n",
    "lexiconp.txt": "café 1 k a f e\nel 5e-05 e l\nniño 1 n i ɲ o\nté 1 spn\n",
    "phrases.tsv": "el niño\te l n i ɲ o\nel\t[el] e l\ncafé\tk a f e\nniño\tn i ɲ o\n",
    "sheet.csv": 'word,phonemes\ncafé,"k a f e"\nel,e l\nniño,n i ɲ o\n',
    "european.csv": "café;k a f e;noun\nel;e l;\nniño;n i ɲ o;noun\n",
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", LEXICONS)
def test_dictionaries_of_every_kind_read_alike_and_lines_keep_their_numbers(name, saved, tmp_path):
    (lexicon := tmp_path / name).write_bytes(SAVED[saved](LEXICONS[name]))
    (file := tmp_path / "a.txt").write_bytes(
        SAVED[saved]("¿El niño?\n\nel té\n—\n«Café», el-niño\n")
    )
    text = read(file, lexicon=str(lexicon))
    assert dict(zip(text.numbers, text.gold.lines(), strict=True)) == {
        1: "el niɲo",
        5: "kafe el niɲo",
    }
    assert text.left_out == (("line 3", "the lexicon lacks 'té'"),)


def test_cmudict_takes_curly_apostrophes_and_refuses_a_text_that_it_mostly_lacks(tmp_path):
    (file := tmp_path / "a.txt").write_text("It’s ‘a’ cup, isn't it?\n'Go!'\nroom 101\n")
    text = read(file, lexicon="cmudict")
    assert text.gold.lines() == ["ɪts ə kʌp ɪzənt ɪt", "goʊ"]
    file.write_text("yu want D6 bUk\nD6 dOgi\nhello\n")
    with pytest.raises(InputError, match=r"2 of 3 utterances .* line 1: the lexicon lacks 'd6'"):
        read(file, lexicon="cmudict")


@pytest.mark.parametrize("seed", range(20))
def test_case_punctuation_and_spacing_never_change_the_words(seed, tmp_path):
    rng = random.Random(seed)
    lines = [rng.choices(["año", "sí", "ёж", "a"], k=rng.randint(0, 4)) for _ in range(8)] + [["a"]]

    def dressed(word):
        word = rng.choice([str.upper, str.title, str])(word)
        return rng.choice(["", "“", "(", "¿"]) + word + rng.choice(["", ",", "…", "!)", "'"])

    typed = "\n".join(rng.choice([" ", "\t", " \xa0"]).join(map(dressed, line)) for line in lines)
    (file := tmp_path / "a.txt").write_bytes(rng.choice(list(SAVED.values()))(typed))
    text = read(file, lexicon="letters")
    wanted = {number: " ".join(line) for number, line in enumerate(lines, start=1) if line}
    assert dict(zip(text.numbers, text.gold.lines(), strict=True)) == wanted


@pytest.mark.parametrize("how", [{}, {"lexicon": "letters"}])
def test_a_line_past_the_limit_is_refused(how, tmp_path):
    (file := tmp_path / "a.txt").write_text("ab\n" + "a" * (LONGEST + 1))
    with pytest.raises(InputError, match="line 2, has over 200,000 characters"):
        read(file, **how)
