"""`firstwords segment` and `firstwords score`, as a wordseg pipeline uses them."""

import contextlib
import json
import os
import subprocess
import sys
import textwrap
from types import SimpleNamespace

import pytest

from firstwords.cli import main

LINES = [f"{a} {b} {c}" for a in ("yu", "wi") for b in ("si", "want") for c in ("dOgi", "bUk")] * 3


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Write some files, run a command, and give its output; or its one line, if it is to fail."""
    monkeypatch.chdir(tmp_path)

    def run(command, status=0, **files):
        for name, content in files.items():
            data = content if isinstance(content, bytes) else "\n".join(content).encode() + b"\n"
            (tmp_path / name).write_bytes(data)
        assert main(command.split()) == status
        output = capfd.readouterr()
        if status:
            assert (output.out, output.err.count("\n")) == ("", 1)
        return output.err if status else output.out

    return run


def test_gold_boundaries_in_the_input_change_nothing(run):
    joined = [line.replace(" ", "") for line in LINES]
    tagged = [" ".join(" ".join(w) + " ;esyll ;eword" for w in line.split()) for line in LINES]
    run("segment a", a=joined, b=map(" ".join, joined), c=LINES, d=tagged)
    outputs = {run(f"segment {file} --sweeps 2") for file in ("a", "b", "c --spaces words", "d")}
    assert len(outputs) == 1
    assert outputs.pop().replace(" ", "").split() == joined


def test_output_lines_answer_input_lines_however_the_file_was_saved(run):
    clean = run("segment a --spaces words", a=LINES).splitlines()
    saved = " \r\n".join(["", *LINES[:3], "", *LINES[3:]]).encode("utf-8-sig")
    assert run("segment b --spaces words", b=saved).splitlines() == ["", *clean[:3], "", *clean[3:]]


def test_the_gold_may_be_written_by_an_earlier_stage_of_the_pipe(run, monkeypatch, tmp_path):
    def read():
        (tmp_path / "gold").write_text("a b")
        return b"a b"

    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=SimpleNamespace(read=read)))
    assert run("score - gold").startswith("token_precision\t1\n")


def test_output_goes_to_a_file_or_to_standard_output(run, tmp_path):
    assert run("segment a -o found", a=["abab", "ab"]) == ""
    assert run("segment a -o -") == (tmp_path / "found").read_text() != ""


def test_no_boundary_falls_inside_a_unit(run):
    lines = ["j uː s iː", "t͡ʃ iː z", "ə"]
    assert (
        run("segment a --model unigram --p-stop 0.999999 --alpha0 1e9", a=lines).splitlines()
        == lines
    )


@pytest.mark.parametrize("use", ["", "--boost inf --sweeps 50"])
def test_a_vocabulary_is_used(use, run):
    command = "segment a --spaces words --model unigram --alpha0 1"
    files = {"a": ["yu si"] * 3, "known": ["yu", "si"]}
    assert run(command, **files).splitlines() == ["yusi"] * 3
    assert run(f"{command} --vocabulary known {use}").splitlines() == files["a"]


def test_a_pipe_works_and_torch_is_never_imported(tmp_path):
    (gold := tmp_path / "gold").write_text("\n".join(LINES))
    command = [sys.executable, "-X", "importtime", "-m", "firstwords"]
    options = {"capture_output": True, "text": True, "check": True}
    segmented = subprocess.run(
        [*command, "segment", "-", "--spaces", "words"], input=gold.read_text(), **options
    )
    scored = subprocess.run([*command, "score", "-", gold], input=segmented.stdout, **options)
    assert scored.stdout.startswith("token_precision\t")
    assert "numba" in segmented.stderr
    assert "torch" not in segmented.stderr + scored.stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("segment a", "--spaces words or --spaces units"),
        ("segment absent", "absent: No such file"),
        ("segment empty", "empty holds no utterance"),
        ("segment binary", "save it as UTF-8"),
        ("segment a --spaces words -o ./a", "is an input"),
        ("segment a --spaces words -o nowhere/out", "a folder that exists"),
        ("segment a --spaces words --model bigrm", "did you mean 'bigram'"),
        ("segment a --spaces words --model unigram --alpha1 3", "has no alpha1"),
        ("segment a --spaces words --sweeps 0", "at least 1"),
        ("segment a --spaces words --sweeps many", "--sweeps"),
        ("segment a --spaces words --seed -1", "seed must be"),
        ("segment a --spaces words --p-stop 1", "p_stop must be"),
        ("segment a --spaces words --boost 5", "needs a --vocabulary"),
        ("segment a --spaces words --count 5", "needs a --vocabulary"),
        ("score other a", "line 3, has 'yu want dOg', but a, line 3, has 'yuwantdOgi'"),
    ],
)
def test_a_mistake_is_one_line(command, message, run, tmp_path):
    files = {"a": LINES, "empty": b"", "binary": b"\x89PNG\0", "other": [*LINES[:2], "yu want dOg"]}
    assert message in run(command, status=2, **files)
    assert (tmp_path / "a").read_text().splitlines() == LINES


def test_scores_worked_on_paper(run):
    files = {"found": ["ab cd", "ab cd", "efg"], "gold": ["ab cd", "ab cd", "e fg"]}
    scores = json.loads(run("score found gold --json", **files))
    pairs = [(4 / 5, 4 / 6), (2 / 3, 2 / 4), (1, 8 / 9), (1, 2 / 3)]
    expected = [x for p, r in pairs for x in (p, r, 2 * p * r / (p + r))]
    assert list(scores.values()) == pytest.approx(expected)


def test_an_undefined_score_is_none(run):
    lines = run("score a a", a=["hello"]).splitlines()
    assert lines[2] == "token_fscore\t1"
    assert lines[9:] == [
        f"boundary_noedge_{name}\tNone" for name in ("precision", "recall", "fscore")
    ]


@pytest.mark.parametrize(
    ("every", "expected"),
    [
        (3, "222695 233570 228003 089044 328539 140113 614681 637894 626072 315769 337583 326312"),
        (1, "017691 050750 026237 180000 006813 013129 408991 1e6 580544 274463 1e6 430711"),
        (99, "209806 061499 095117 057770 258895 094462 1e6 453356 623875 None 0 0"),
    ],
)
def test_the_twelve_scores_on_brent_are_wordsegs_to_six_digits(every, expected, run, real):
    gold = real("brent/br-phono.txt").read_text().splitlines()
    found = [" ".join(textwrap.wrap(line.replace(" ", ""), every)) for line in gold]
    scores = json.loads(run("score found gold --json", found=found, gold=gold)).values()
    millionths = [None if value == "None" else float(value) for value in expected.split()]
    assert [None if value is None else round(1e6 * value) for value in scores] == millionths


@pytest.mark.parametrize(
    "options",
    ["", "--model ngs3", "--model mbdp", "--model tp --direction backward", "--sampler decayed"],
)
def test_a_learner_is_trained_on_one_file_saved_and_applied_to_another(options, run):
    lessons = ["yu", "wi", "si", "want", "dOgi", "bUk", *LINES]
    new = ["wi si bUk", "", "yu want ʒu"]
    found = run(f"segment b --train a --save l.json --spaces words {options}", a=lessons, b=new)
    assert [line.replace(" ", "") for line in found.splitlines()] == ["wisibUk", "", "yuwantʒu"]
    assert " " in found
    assert run("segment b --load l.json --spaces words") == found


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("a --load a", "not written by"),
        ("a --load l.json --model ngs1", "leave out --model"),
        ("c --load l.json", "has heard no unit"),
        ("a --save a", "is an input"),
        ("a --save new -o new", "another output"),
        ("a --train c -o c", "is an input"),
        ("- --train -", "standard input"),
        ("a --model ngs1 --sampler greedy", "has no sampler"),
        ("a --model mbdp --alpha0 3", "has no alpha0"),
        ("a --memory 3", "block sampler has no memory"),
        ("a --sampler greedy --sweeps 3", "greedy sampler has no sweeps"),
        ("a --sampler decayed --memory 0", "memory must lie between"),
        ("a --sampler greedy --phonemes empirical", "before they are heard"),
        ("a --model tp --vocabulary a", "only the unigram and bigram"),
        ("a --vocabulary a --boost 2 --save new", "cannot be kept"),
        ("a --sampler greedy --vocabulary a --count 1e308", "between 0 and 1e12"),
        ("a --model ngs1 --vocabulary a --boost 2", "only the unigram and bigram"),
        ("a --model random --rate 2", "between 0 and 1"),
    ],
)
def test_a_mistake_with_a_learner_is_one_line_and_writes_nothing(command, message, run, tmp_path):
    run("segment a --model ngs1 --save l.json", a=["abab", "ab"], c=["xy"])
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert message in run(f"segment {command}", status=2)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_learner_of_syllables_reads_a_few_lines_in_syllables(run):
    lessons = ["o", "no", "ki/ti", "o no", "ki/ti no", "do/gi"]
    run("segment a --model ngs1 --save l.json", a=lessons)
    assert run("segment b --load l.json", b=["o no no"]) == "o no no\n"
    assert run("segment b --model ngs1 --train a", b=["no ki/ti", *["o no"] * 9]).startswith(
        "no kiti\n"
    )


def test_a_known_word_with_a_unit_that_training_lacks_is_found_later(run):
    learn = "--model unigram --sampler greedy --vocabulary v --alpha0 1 --save l.json"
    run(f"segment a {learn}", a=["ab", "ba", "ab"], v=["ab", "xab"], b=["xabxabab"])
    assert run("segment b --load l.json") == run(f"segment b --train a {learn}") == "xab xab ab\n"


def test_known_words_need_occur_only_in_the_text_that_a_kept_learner_meets(run):
    learn = "--model unigram --sampler greedy --vocabulary v --alpha0 1"
    files = {"a": ["ab", "ba", "ab"], "v": ["bbb"], "b": ["bbbbbbab"]}
    assert "no known word, such as 'bbb', occurs" in run(f"segment a {learn}", status=2, **files)
    assert run(f"segment b --train a {learn}") == "bbb bbb ab\n"


def test_a_learner_is_saved_through_a_link_and_not_over_a_pipe(run, tmp_path):
    (tmp_path / "link").symlink_to("l.json")
    run("segment a --model ngs1 --save link", a=["ab"])
    assert (tmp_path / "link").is_symlink()
    assert json.loads((tmp_path / "l.json").read_text())["words"] == [[], ["a", "b"]]
    os.mkfifo(tmp_path / "pipe")
    assert "no ordinary file" in run("segment a --save pipe", status=2)


@pytest.mark.parametrize(
    "options",
    [
        "--model best",
        "--model best --vowels iuaOU --chains 0",
        "--model trigram --alpha2 5 --discount 0.3",
        "--model bidirectional --direction forward --sampler site",
        "--model unigram --inferred --chains 2",
    ],
)
def test_a_wider_model_segments_and_its_words_can_be_kept(options, run):
    command = f"segment a --spaces words --sweeps 8 {options}"
    assert run(f"{command} --save kept", a=LINES).replace(" ", "") == run(
        "segment a --spaces words --model random --rate 0"
    )
    assert run("segment a --spaces words --load kept") == run(f"{command} --train a")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--vowels a", "has no vowels"),
        ("--model best --vowels xz", "none of the vowels"),
        ("--model best --alpha0 3", "has no alpha0"),
        ("--model best --sampler site", "only the block sampler"),
        ("--model trigram --sampler greedy", "cannot learn online"),
        ("--sampler greedy --inferred", "infers no hyperparameter"),
        ("--sampler greedy --chains 2", "has no chains"),
        ("--chains -1", "chains must"),
        ("--chains 4 --seed -1", "not -1"),
        ("--model trigram --vocabulary v", "a vocabulary needs"),
        ("--child Ann", "no .cha file"),
        ("-o play.cha", "would be a transcript"),
        ("--gold g", "--gold is for"),
        ("--lexicon v -o v", "is an input"),
        ("--lexicon letters --gold g --left-out g", "another output"),
    ],
)
def test_options_that_do_not_go_together_are_one_line(options, cause, run):
    assert cause in run(f"segment a --spaces words {options}", 2, a=LINES, v=["yu"])


def test_each_input_can_have_its_own_encoding(run):
    files = {"a": ["déjà vu"], "old.dict": "DÉJÀ  D EY2 JH AA1\nVU  V UW1".encode("latin-1")}
    command = "segment a --lexicon old.dict --model random --rate 0"
    assert "--encoding old.dict=cp1252" in run(command, status=2, **files)
    assert run(f"{command} --encoding old.dict=cp1252") == "deɪʤɑvu\n"
    latin = {"b": "déjà vu".encode("latin-1"), "v": "déjà".encode("latin-1")}
    assert run(f"{command.replace(' a ', ' b ')} --encoding latin-1", **latin) == "deɪʤɑvu\n"
    found = run("segment b --spaces words --vocabulary v --encoding latin-1 --sweeps 1")
    assert found.replace(" ", "") == "déjàvu\n"
    assert run("score a b --encoding b=latin-1").startswith("token_precision\t1\n")


def test_punctuation_is_dropped_alike_for_segmenting_and_scoring(run):
    command = "segment a --spaces words --model random --rate 1"
    assert "--lexicon letters" in run(command, status=2, a=["a, b."])
    assert run(f"{command} --punctuation phonemes") == "a , b .\n"
    run(f"{command} --punctuation drop -o found")
    assert run("score found a --punctuation drop").startswith("token_precision\t1\n")


@pytest.mark.parametrize(
    ("command", "stdin", "stdout"),
    [
        ("segment - -o a", "a", None),
        ("segment - --save hard", "a", None),
        ("segment b --train - -o soft", "a", None),
        ("segment b --lexicon - --left-out a", "a", None),
        ("segment a -o hard", None, None),
        ("segment soft", None, "a"),
        ("segment -", "a", "hard"),
        ("segment a --lexicon letters --gold b", None, "b"),
        ("segment a --save b", None, "b"),
        ("segment a --lexicon letters --gold new --left-out dangling", None, None),
        ("segment chat -o copy", None, None),
        ("score a b", None, "b"),
    ],
)
def test_no_output_is_an_input_or_another_output_by_any_name(
    command, stdin, stdout, run, tmp_path, monkeypatch
):
    (tmp_path / "chat").mkdir()
    files = {"a": ["abab"], "b": ["ab ab"], "chat/x.cha": ["*MOT:\thi ."]}
    run("segment a --model random", **files)
    (tmp_path / "hard").hardlink_to(tmp_path / "a")
    (tmp_path / "copy").hardlink_to(tmp_path / "chat/x.cha")
    (tmp_path / "soft").symlink_to("a")
    (tmp_path / "dangling").symlink_to("new")
    with contextlib.ExitStack() as streams, monkeypatch.context() as patch:
        for name, file, mode in [("stdin", stdin, "r"), ("stdout", stdout, "a")]:
            if file:
                patch.setattr(sys, name, streams.enter_context((tmp_path / file).open(mode)))
        assert "is an input or another output" in run(command, status=2)
    assert {name: (tmp_path / name).read_text().splitlines() for name in files} == files


def test_one_output_at_a_time_may_be_standard_output(run, tmp_path):
    command = "segment a --lexicon letters --model random"
    assert run(f"{command} --gold - -o found", a=["A dog"]) == "a dog\n"
    assert "would share standard output" in run(f"{command} --gold -", status=2)
    assert run(f"{command} -o /dev/null --left-out /dev/null --gold -") == "a dog\n"
    assert {file.name for file in tmp_path.iterdir()} == {"a", "found"}


def test_a_log_that_is_named_by_its_descriptor_is_added_to(run, tmp_path):
    with (tmp_path / "log").open("a") as log:
        print("earlier", file=log, flush=True)
        run(f"segment a --model random --rate 0 -o /dev/fd/{log.fileno()}", a=["ab"])
    assert (tmp_path / "log").read_text() == "earlier\nab\n"


def test_spelt_text_is_segmented_line_for_line_and_can_be_scored(run, tmp_path):
    typed = ["Look, a dog!", "", "a xqzt", "A dog?"]
    run("segment a --lexicon cmudict --model ngs1 -o found --gold gold --left-out lost", a=typed)
    assert (tmp_path / "gold").read_text() == "lʊk ə dɔg\n\n\nə dɔg\n"
    assert (tmp_path / "found").read_text().replace(" ", "") == "lʊkədɔg\n\n\nədɔg\n"
    assert (tmp_path / "lost").read_text() == "line 3: the lexicon lacks 'xqzt'\n"
    assert json.loads(run("score found gold --json"))["boundary_all_precision"] > 0
