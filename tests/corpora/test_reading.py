"""CHAT transcripts, and ordinary spelling through a pronouncing dictionary."""

import random
import unicodedata
from pathlib import Path

import pytest

from firstwords.corpora.catalogue import transcript
from firstwords.corpora.lexicons import lexicon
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
    "Notepad's Unicode": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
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


def transcript_of(lines, folder, people="MOT Mother", ids=()):
    head = ["@Begin", f"@Participants:\t{people}", *(f"@ID:\teng|x|{each}|||" for each in ids)]
    (file := folder / "a.cha").write_text("\n".join([*head, *lines, "@End"]))
    return file


@pytest.mark.parametrize(
    ("coded", "words"),
    [
        ("a bi::g b↑all → .", "a big ball"),
        ("the ˈrhi^noˌceros un#did it ↓ .", "the rhinoceros undid it"),
        ("&g get &+th <&~ga the> [/] the ball$n .", "get the the ball"),
        ("&-um &uh &uhoh yes .", "um uh yes"),
        ("don('t) (a)n(d) sit(ting) .", "dont and sitting"),
        ("go &g [x 3] on [x 2] .", "go on on"),
        ("&{l=laughs so fun &}l=laughs ∙hh .", "so fun"),
        ("∆fa∆st °so°ft ↫b-b↫boy ⌈ th⌉ere goo@b$n .", "fast soft boy there goo"),
        ("0is he „ here (1.5) [% a(side)] .", "he here"),
    ],
)
def test_chats_marks_never_split_or_add_a_word(coded, words, tmp_path):
    file = transcript_of([f"*MOT:\t{coded}"], tmp_path)
    assert read(file, lexicon="letters").gold.lines() == [words]


@pytest.mark.parametrize("mark", ["xx", "yy", "xxx", "yyy", "www"])
def test_every_mark_of_unintelligible_speech_leaves_its_utterance_out(mark, tmp_path):
    text = read(
        transcript_of(["*MOT:\tyes .", f"*MOT:\ta {mark} b ."], tmp_path), lexicon="letters"
    )
    assert text.left_out == (("a.cha, utterance 2", "a word is unintelligible"),)


@pytest.mark.parametrize(
    ("role", "age", "adult"),
    [
        ("Mother", "1;06.00", True),
        ("Father", "17;", True),
        ("Target_Child", "30;", False),
        ("Sister", "20;", True),
        ("Visitor", "5;", False),
        ("Visitor", "", True),
    ],
)
def test_a_role_decides_who_is_an_adult_and_else_an_age(role, age, adult, tmp_path):
    lines, people = ["*MOT:\tyes .", "*WHO:\tno ."], f"MOT Mother, WHO {role}"
    file = transcript_of(lines, tmp_path, people, [f"WHO|{age}||||{role}"])
    assert read(file, lexicon="letters").gold.lines() == ["yes", "no"][: 1 + adult]


def test_files_that_give_no_age_are_listed_when_ages_are_asked_for(tmp_path):
    (tmp_path / "dated.cha").write_text(PLAY)
    for name in "ab":
        (tmp_path / f"{name}.cha").write_text(PLAY.replace("1;06.20", ""))
    text = read(tmp_path, lexicon="letters", ages="12-24")
    assert text.gold.lines() == HEARD
    why = "it gives no age for the target child"
    assert text.left_out[:2] == (("a.cha", why), ("b.cha", why))
    with pytest.raises(InputError, match=r"2 of its files give no age, such as a\.cha"):
        read(tmp_path, ages="30-40")


def test_chat_under_another_name_is_not_taken_for_plain_text(tmp_path):
    (file := tmp_path / "play.txt").write_text(PLAY)
    with pytest.raises(InputError, match="is a CHAT transcript"):
        read(file, lexicon="letters")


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
    name, why = text.left_out[0]
    assert (name, why.partition(";")[0]) == ("ann/3.cha", "this is not UTF-8 text")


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
    "weighted.csv": "Mine, v2\nWord;Probability;IPA\ncafé;1;k a f e\nel;0,2;l\nel;0,8;e l\n"
    "niño;1;n i ɲ o\n",
    "reordered.tsv": "\tIPA\tWord\n\tk a f e\tcafé\n\te l\tel\n\tn i ɲ o\tniño\n",
    "tagged.tsv": "café\tk a f e\tnoun\nel\te l\tarticle\nniño\tn i ɲ o\tnoun\n",
    "htk.dict": "café [café] 1.0 k a f e\nel [] 0.1 l\nel [el] 0.9 e l\nniño n i ɲ o\n",
    "european.csv": "café;k a f e;noun\nel;e l;\nniño;n i ɲ o;noun\n",
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", LEXICONS)
def test_dictionaries_of_every_kind_read_alike_and_lines_keep_their_numbers(name, saved, tmp_path):
    (entries := tmp_path / name).write_bytes(SAVED[saved](LEXICONS[name]))
    (file := tmp_path / "a.txt").write_bytes(
        SAVED[saved]("¿El niño?\n\nel té\n—\n«Café», el-niño\n")
    )
    text = read(file, lexicon=str(entries))
    assert dict(zip(text.numbers, text.gold.lines(), strict=True)) == {
        1: "el niɲo",
        5: "kafe el niɲo",
    }
    assert text.left_out == (("line 3", "the lexicon lacks 'té'"),)


@pytest.mark.parametrize(
    ("entries", "phonemes"),
    [
        ("w\t0.02\t0.9\t1.0\t1.0\tz\nw\t0.99\t0.1\t1.0\t1.0\tɪ z\nw\t0.99\ti z", "ɪ z"),
        ("w 0.5 z\nw ɪ z", "ɪ z"),  # No probability is a probability of one.
        ("w 6 b\nx a b", "6 b"),
        ("word\tphones\nw\t6 b\nx\ta b", "6 b"),
        ("w m ao2\nx b ao1\ny er2", "m ao2"),
        ("w M AO2\nx SH I4", "M AO2"),
        ("w m aa1\nx m aa5", "m aa1"),
        ("w D AO1 - G IY0\n!SIL SIL", "d ɔ g i"),
        ("w d ao1 g iy0", "d ɔ g i"),
        ("w\t/'ma:n.də/", "m a: n d ə"),
        ("w\t/²m'ɛlːan/", "m ɛ lː a n"),
        ("w\t/bˈɔ\u200dɪ/", "b ɔ\u200dɪ"),
        ("w\t[t͡ʃiː‿z]", "t͡ʃ iː z"),
        ("w\t/ma²¹⁴ pi:u˥˩/", "m a ²¹⁴ p i: u ˥˩"),
        ("w\t² 'a k' a: ‿ n", "a k' a: n"),
    ],
)
def test_a_dictionary_gives_its_likeliest_entry_with_tones_and_without_stress(
    entries, phonemes, tmp_path
):
    (file := tmp_path / "a.dict").write_text(entries)
    assert lexicon(file)("w") == tuple(phonemes.split())


def test_a_probability_that_is_no_number_is_not_taken_for_a_phoneme(tmp_path):
    (file := tmp_path / "a.csv").write_text("word,probability,phonemes\nis,#DIV/0!,ɪ z")
    with pytest.raises(InputError, match="the probability of 'is' is '#DIV/0!'"):
        lexicon(file)


STEMS = """doggie D AO1 G IY0\nball B AO1 L\ncat K AE1 T\nwatch W AA1 CH\nhop HH AA1 P
hope HH OW1 P\ncarry K AE1 R IY0\nmight M AY1 T\nbox B AA1 K S"""
FORMS = {
    **{"doggie's": "dɔgiz", "cat's": "kæts", "watch's": "wɑʧɪz", "balls": "bɔlz"},
    **{"boxes": "bɑksɪz", "hopes": "hoʊps", "carries": "kæriz", "carried": "kærid"},
    **{"hopped": "hɑpt", "hoped": "hoʊpt", "catted": "kætɪd", "watched": "wɑʧt"},
    **{"hopping": "hɑpɪŋ", "hoping": "hoʊpɪŋ", "watchin'": "wɑʧɪn", "doggie'd": "dɔgid"},
    **{"ball'll": "bɔləl", "doggie'll": "dɔgil", "might've": "maɪtəv", "mightn't": "maɪtənt"},
    **{"cats're": "kætsɚ", "wug's": "", "catss": ""},
}


def test_a_known_english_stem_takes_regular_clitics_and_endings(tmp_path):
    (file := tmp_path / "a.dict").write_text(STEMS)
    look_up = lexicon(file)
    assert {word: "".join(look_up(word) or "") for word in FORMS} == FORMS
    file.write_text("the ð ə\nwatch w ɒ tʃ")
    assert lexicon(file)("watch's") == ("w", "ɒ", "tʃ", "ɪ", "z")
    file.write_text("hond h ɔ n t")
    assert lexicon(file)("honds") is None


def test_a_joiner_or_a_soft_hyphen_does_not_split_a_word(tmp_path):
    (file := tmp_path / "a.txt").write_text("dog\xadgie mi\u200cxam")
    assert read(file, lexicon="letters").gold.lines() == ["doggie mixam"]


@pytest.mark.parametrize("kind", [str, Path])
def test_a_path_may_start_at_home_and_be_text_or_a_path(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "story").write_text("The dog")
    (tmp_path / "words").write_text("the ð ə\ndog d ɒ g")
    assert transcript(kind("~/story"), lexicon=kind("~/words")).gold.lines() == ["ðə dɒg"]
    (tmp_path / "play.cha").write_text(PLAY)
    assert read(kind("~"), lexicon="letters").gold.lines() == HEARD
    with pytest.raises(InputError, match="absent: No such file"):
        transcript(kind("~/absent"))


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
