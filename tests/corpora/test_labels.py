"""Timed labels, as their tools write them and as people save them."""

import itertools
import json
import random
import shutil

import numpy as np
import pandas as pd
import pytest
import soundfile
from reference.planted import write_recording

from firstwords.corpora.speech_folders import read_folder
from firstwords.errors import InputError

WORDS = [(0.1, 0.5, "doggie"), (0.6, 0.9, "runs")]
PHONES = [(0.1, 0.2, "d"), (0.2, 0.3, "ao"), (0.3, 0.4, "g"), (0.4, 0.5, "iy")]
PHONES += [(0.6, 0.7, "r"), (0.7, 0.8, "ah"), (0.8, 0.85, "n"), (0.85, 0.9, "z")]
QUIET = np.zeros(16000)


def filled(rows, silence):
    """With a label for each gap."""
    ends = [0.0, *(end for _, end, _ in rows)]
    gaps = [(end, row[0], silence) for end, row in zip(ends, rows, strict=False) if row[0] > end]
    return sorted([*rows, *gaps])


def ticks(rows, rate, silence):
    return [f"{round(a * rate)} {round(b * rate)} {x}" for a, b, x in filled(rows, silence)]


def xlabel(rows, silence, tail=""):
    body = [f"  {b:.6f}  121 {x}{tail}" for _, b, x in filled(rows, silence)]
    return ["signal a", "separator ;", "#", *body]


def ctm(rows, tail=""):
    return [";; made by an aligner", *(f"a 1 {a:.3f} {b - a:.3f} {x}{tail}" for a, b, x in rows)]


def seconds(rows, silence, before="", between=" "):
    return [before + between.join([f"{a:.4f}", f"{b:.4f}", x]) for a, b, x in filled(rows, silence)]


def in_context(rows, pattern, states=("",)):
    """HTK's labels, with each phone between its neighbours, and parted evenly among its states."""
    rows = filled(rows, "sil")
    names = ["sil", *(label for _, _, label in rows), "sil"]
    return [
        f"{round(start)} {round(end)} {pattern.format(*names[n : n + 3])}{state}"
        for n, (a, b, _) in enumerate(rows)
        for state, (start, end) in zip(
            states, itertools.pairwise(np.linspace(a, b, len(states) + 1) * 1e7), strict=True
        )
    ]


def htk(words, phones, *context):
    return {"a.lab": in_context(phones, *context), "words/a.lab": ticks(words, 10**7, "sp")}


def aligner_csv(words, phones):
    tiers = {"words": words, "phones": phones}
    rows = [f"{a},{b},{x},{unit},ann" for unit, own in tiers.items() for a, b, x in own]
    return {"a.csv": ["Begin,End,Label,Type,Speaker", *rows], "a.txt": ["a transcript"]}


def aligner_json(words, phones):
    tiers = {"words": words, "phones": phones}
    content = {name: {"type": "interval", "entries": own} for name, own in tiers.items()}
    return {"a.json": json.dumps({"start": 0, "end": 1, "tiers": content}, indent=4).split("\n")}


HTS_STATES = [f"[{state}]" for state in range(2, 7)]
FORMATS = {
    "seconds": lambda w, p: {"a.wrd": seconds(w, "SIL"), "a.phn": seconds(p, "SIL")},
    "ZeroSpeech": lambda w, p: {
        "all.wrd": ["7 0 1 other", *seconds(w, "SIL", "a ")],
        "all.phn": seconds(p, "SIL", "a "),
    },
    "Julius": lambda w, p: {"a.lab": seconds(p, "silB"), "words/a.lab": seconds(w, "silE")},
    "Audacity": lambda w, p: {
        "words/a.txt": [*seconds(w, "", between="\t"), "\\\t100.0\t900.0", "0.95\t0.95\tpoint"],
        "phones/a.txt": seconds(p, "", between="\t"),
    },
    "two tracks": lambda w, p: {"a.txt": seconds(w, "", "", "\t") + seconds(p, "", "", "\t")},
    "aligner's CSV": aligner_csv,
    "aligner's JSON": aligner_json,
    "HTS states": lambda w, p: htk(w, p, "x^{}-{}+{}=x@1_2/A:0-0+1", HTS_STATES),
    "triphones": lambda w, p: htk(w, p, "{}-{}+{}"),
    "left biphones": lambda w, p: htk(w, p, "{0}-{1}"),
    "right biphones": lambda w, p: htk(w, p, "{1}+{2}"),
    "CTM": lambda w, p: {"one.ctm": ctm(w, " 0.98"), "ali/two.CTM": ctm(filled(p, "SIL"), "_I")},
    "TIMIT": lambda w, p: {"A.WRD": ticks(w, 16000, "h#"), "a.PHN": ticks(p, 16000, "h#")},
    "Buckeye": lambda w, p: {
        "a.words": xlabel(w, "<SIL>", "; d aa g; d ao g; NN"),
        "a.phones": [*xlabel(p, "IVER-LAUGH", "; *"), "0.999"],
    },
    "xlabel": lambda w, p: {"lab/a.lab": xlabel(p, "pau"), "wrd/a.lab": xlabel(w, "pau")},
    "HTK": lambda w, p: {"a.lab": ticks(p, 10**7, "sil"), "words/a.lab": ticks(w, 10**7, "sp")},
}
SAVED = {
    "clean": lambda lines: "\n".join(lines).encode(),
    "Unicode": lambda lines: "\r\n".join(lines).encode("utf-16"),
    "Notepad": lambda lines: "".join(f"{line} \r\n" for line in [*lines, ""]).encode("utf-8-sig"),
    "spreadsheet": lambda lines: "\r".join(line.replace(" ", "\t") for line in lines).encode(),
}


def tokens(folder, files, saved="clean"):
    for name, lines in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(SAVED[saved](lines))
    soundfile.write(folder / "a.wav", QUIET, 16000)
    return in_order(read_folder(folder)[0].tokens)


def in_order(table):
    return table.sort_values(["unit", "start"]).reset_index(drop=True)


def by_textgrid(folder, words, phones):
    write_recording(folder / "a.wav", QUIET, {"words": words, "phones": phones})
    return in_order(read_folder(folder)[0].tokens)


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_reads_as_the_textgrid_does(kind, saved, tmp_path):
    found = tokens(tmp_path / "theirs", FORMATS[kind](WORDS, PHONES), saved)
    pd.testing.assert_frame_equal(found, by_textgrid(tmp_path / "grid", WORDS, PHONES))
    assert found.query("unit == 'syllable'")["label"].tolist() == ["d-ao", "g-iy", "r-ah-n-z"]


@pytest.mark.parametrize("seed", range(5))
def test_so_do_random_utterances(seed, tmp_path):
    rng, words, phones, now = random.Random(seed), [], [], 0
    while now < 800:
        now = start = now + rng.choice([0, 0, 17])
        spelt = [rng.choice(kind) for kind in (["s", "m", "dh"], ["aa", "iy"])] * rng.randint(1, 2)
        for phone in spelt:
            phones.append((now / 1000, (now := now + rng.randint(1, 40)) / 1000, phone))
        words.append((start / 1000, now / 1000, "".join(spelt)))
    wanted = by_textgrid(tmp_path / "grid", words, phones)
    for kind, write in FORMATS.items():
        found = tokens(tmp_path / kind, write(words, phones), rng.choice(list(SAVED)))
        pd.testing.assert_frame_equal(found, wanted)


def test_a_timit_stop_takes_in_its_closure(tmp_path):
    lines = ["0 800 h#", "800 1600 dcl", "1600 2000 d", "2000 4000 ao", "4000 4800 gcl"]
    found = tokens(tmp_path, {"a.phn": lines})[["label", "start", "end"]].to_numpy().tolist()
    assert found == [["d", 0.05, 0.125], ["ao", 0.125, 0.25], ["g", 0.25, 0.3]]


def rows(table):
    return table[["label", "start", "end"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("sounds", "labels"),
    [
        (["SA1.WAV.wav"], "SA1.PHN"),
        (["SA1.WAV", "SA1.WAV.wav"], "SA1.PHN"),
        (["SA1.WAV.wav"], "SA1.WAV.PHN"),
        (["sa1.wav"], "sa1.wav.phn"),
    ],
)
def test_a_second_extension_does_not_part_a_recording_from_its_labels(sounds, labels, tmp_path):
    for name in sounds:
        soundfile.write(tmp_path / name, QUIET, 16000)
    (tmp_path / labels).write_text("0 1600 sh")
    (speech,) = read_folder(tmp_path)
    assert (speech.texts, speech.left_out) == (["sh"], [])


def test_whole_seconds_are_not_taken_for_samples(tmp_path):
    assert rows(tokens(tmp_path, {"a.wrd": ["0 1 dog"]})) == [["dog", 0, 1]]


def test_a_phone_said_twice_is_two_phones_of_several_states(tmp_path):
    lines = [f"{n}000000 {n + 1}000000 n[{2 + n % 3}]" for n in range(6)]
    assert rows(tokens(tmp_path, {"a.lab": lines})) == [["n", 0, 0.3], ["n", 0.3, 0.6]]


def test_audacitys_tracks_are_parted_even_if_they_start_together(tmp_path):
    lines = ['"1e-1"\t"0,5"\t"bee"', "0.1\t0.2\tb", "0.2\t0.5\tiy"]
    found = tokens(tmp_path, {"a.txt": lines})[["unit", "label"]].to_numpy().tolist()
    assert found == [["phone", "b"], ["phone", "iy"], ["syllable", "b-iy"], ["word", "bee"]]


def test_a_hyphen_that_is_no_context_stays(tmp_path):
    files = {"a.lab": ["0 0.2 very", "0.2 0.6 well-known"], "a.phn": ["0 800 t", "800 1600 ax-h"]}
    assert tokens(tmp_path / "a", files).query("unit == 'phone'")["label"].iloc[1] == "ax-h"
    assert tokens(tmp_path / "b", {"a.lab": files["a.lab"]})["label"].iloc[1] == "well-known"


@pytest.mark.parametrize(
    "files",
    [
        {"words/a.lab": ["0 2000000 um", "3000000 5000000 bye", "///", "0 5000000 umpire"]},
        {
            "words.ctm": [
                *("a A * * <ALT_BEGIN>", "a A 0 0.2 um", "a A * * <ALT>", "a A 0 0.2 uh"),
                *("a A * * <ALT_END>", "a A 0.2 0 <ALT_BEGIN>", "a A 0.2 0.1 @"),
                *("a A 0.2 0 <ALT>", "a A 0.2 0.1 a", "a A 0.3 0 <ALT_END>", "a A 0.3 0.2 bye"),
            ]
        },
    ],
)
def test_of_several_alternatives_the_first_is_taken(files, tmp_path):
    assert rows(tokens(tmp_path, files)) == [["um", 0, 0.2], ["bye", 0.3, 0.5]]


HELLO = {"word": " Hello,", "start": 0.1, "end": 0.4, "probability": 0.9}
THERE = {"word": " there's...", "start": 0.5, "end": 0.9, "probability": 0.8}


@pytest.mark.parametrize(
    "content",
    [
        {"text": "", "segments": [{"words": [HELLO]}, {"words": []}, {"words": [THERE]}]},
        {"segments": [{"words": [HELLO, {"word": "2"}, THERE]}], "word_segments": [HELLO, THERE]},
        {"words": [HELLO, THERE], "segments": [{"text": "Hello, there's..."}]},
    ],
    ids=["Whisper", "WhisperX", "web service"],
)
def test_whispers_words_lose_their_punctuation(content, tmp_path):
    files = {"a.json": [json.dumps(content)], "a.txt": ["Hello, there's..."]}
    assert rows(tokens(tmp_path, files)) == [["hello", 0.1, 0.4], ["there's", 0.5, 0.9]]


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": ["Begin,End,Label,Type,Speaker", "0,1,Hello,words,A", "0,1,there's,words,B"]},
        {"a.json": [json.dumps({"segments": [{"words": [HELLO, THERE | {"speaker": "B"}]}]})]},
    ],
)
def test_an_aligners_speakers_stay_apart(files, tmp_path):
    tokens(tmp_path, files)
    assert read_folder(tmp_path)[0].texts == ["Hello", "there's"]


def test_other_files_of_a_recordings_name_do_not_disturb_its_labels(tmp_path):
    others = {"a.json": ["{"], "a.csv": ['"'], "a.txt": ["0.1\t0.9\tnoise"]}
    found = tokens(tmp_path, {"a.phn": ["0 1600 d"], **others})
    assert rows(found) == [["d", 0, 0.1]]


@pytest.mark.parametrize("name", ["all.ctm", "all.wrd"])
def test_a_whole_corpus_in_another_encoding_is_named(name, tmp_path):
    (tmp_path / name).write_bytes("a 0 0.1 0.2 été".encode("latin-1"))
    with pytest.raises(InputError, match=f"{name}: this is not UTF-8"):
        tokens(tmp_path, {})


def test_a_transcript_beside_a_textgrid_is_passed_over_and_alone_is_explained(tmp_path):
    wanted = by_textgrid(tmp_path, WORDS, PHONES)
    pd.testing.assert_frame_equal(tokens(tmp_path, {"a.lab": ["doggie runs"]}), wanted)
    (tmp_path / "a.TextGrid").unlink()
    with pytest.raises(InputError, match="align a transcript that has no times"):
        read_folder(tmp_path)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"x.ctm": ["a 1 0.1 0.2 dog", "a 1 0.3 dog"]}, "line 2 of its CTM needs"),
        ({"x.ctm": ["a 1 0.1 nan dog"]}, "line 1 of its CTM needs"),
        ({"ctm": ["a 1 0.1 0.2 17"]}, "phones are numbers"),
        ({"x.ctm": ["a 1 0.9 0.5 dog"]}, "run past its audio"),
        ({"x.ctm": ["a 1 * * <ALT_BEGIN>", "a 1 0 1 dog"]}, "no <ALT_END>"),
        ({"a.phn": ["0.1 0.2 d", "", "0.2 ao"]}, "line 3 of its .phn file needs"),
        ({"a.wrd": ["0.5 0.2 dog"]}, "line 1 of its .wrd file needs a start, a later end"),
        ({"x.wrd": ["a 0 0.1 a", "a 0.1 0.2 b", "a 0.2 c"]}, "line 3 of its .wrd file needs"),
        ({"a.phn": ["0 80 d", "80 200 ao"]}, "run past its audio"),  # in milliseconds
        ({"a.lab": ["#", "soon 125 d"]}, "line 2 of its .lab file needs an end time"),
        ({"a.txt": ["0.1\t0.2\ta", "0.2\t0.3\tb", "0.3\tc"]}, "line 3 of its .txt file needs"),
        ({"a.txt": ["0.1\t0.5\tdoggie", "0.0\t0.5\tpussy"]}, "export each track by itself"),
        ({"a.txt": ["0.1\t0.9\tthe dog runs"]}, "no timed labels"),
        ({"a.TXT": ["0 16000 Hello."]}, "no timed labels"),  # TIMIT's transcript
        ({"a.csv": ["Begin,End,Label,Type", "0.1,,dog,words"]}, "row 2 of its CSV needs"),
        ({"a.json": ["{", '"tiers": }']}, "JSON cannot be read at line 2"),
        ({"a.json": ['{"tiers": {"words": {"type": "interval"}}}']}, "an entry of its JSON"),
        ({"a.json": ['{"segments": [{"start": 0, "end": 1}]}']}, "--word_timestamps True"),
        ({"a.json": ['{"speaker": "ann"}']}, "no timed labels"),
        ({"a.lab": ["#", "0.5 125 pau"]}, "all silences"),
    ],
)
def test_bad_labels_name_their_cause(files, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        tokens(tmp_path, files)


def test_labels_never_go_to_another_speaker_and_a_tie_goes_to_nobody(tmp_path):
    for speaker, names in {"bdl": "1234", "clb": "234"}.items():
        (folder := tmp_path / f"cmu_us_{speaker}" / "wav").mkdir(parents=True)
        for name in names:
            soundfile.write(folder / f"{name}.wav", QUIET, 16000)
    for place in ("clb/1", "clb/2", "clb/3", "bdl/2", "bdl/3", "4"):
        (file := tmp_path / "labels" / f"{place}.wrd").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"0 800 {place}")
    (speech,) = read_folder(tmp_path)
    assert speech.texts == ["bdl/2", "bdl/3", "clb/2", "clb/3"]


def test_files_of_one_recording_each_are_judged_together_and_fail_alone(tmp_path):
    for name, words in {"a": "it is me", "b": "hello there everyone", "c": ""}.items():
        soundfile.write(tmp_path / f"{name}.wav", QUIET, 16000)
        rows = [f"{name} 1 0.{n} 0.1 {word}" for n, word in enumerate(words.split(" "))]
        (tmp_path / f"{name}.ctm").write_text("\n".join(rows))
    (speech,) = read_folder(tmp_path)
    assert (speech.units, [name for name, _ in speech.left_out]) == (["word"], ["c.wav"])


def test_a_ctm_serves_many_recordings_and_its_channels_are_speakers(tmp_path):
    soundfile.write(tmp_path / "12_ab_0.wav", QUIET, 16000)
    rows = ["12_ab.jpg_#0 1 0 0.5 photo", "a.wav A 0 0.3 hello", "a.wav B 0,2 0,3 there"]
    tokens(tmp_path, {"all.ctm": rows})
    assert read_folder(tmp_path)[0].texts == ["photo", "hello", "there"]


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg"])
def test_audio_that_is_cut_short_is_found_while_reading(suffix, tmp_path):
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, 160_000)
    for name in "abc":
        write_recording(tmp_path / f"{name}.{suffix}", noise, {"words": [(0, 9.9, name)]})
    damaged = tmp_path / f"b.{suffix}"
    damaged.write_bytes(damaged.read_bytes()[: damaged.stat().st_size // 2])
    (speech,) = read_folder(tmp_path)
    assert (speech.texts, [file for file, _ in speech.left_out]) == (["a", "c"], [damaged.name])


def test_the_sample_files_of_other_tools(real, tmp_path):
    formats, found = real("../formats"), {}
    for name in ("xlabel/arctic_a0001.lab", "htk/arctic_a0001_fullcontext.lab"):
        (folder := tmp_path / name[0]).mkdir()
        shutil.copy(formats / name, folder / "a.lab")
        soundfile.write(folder / "a.wav", np.zeros(64000), 16000)
        found[name[0]] = read_folder(folder)[0].texts[0]
    assert all(text.startswith("ao th er ah v dh ax d ey n jh er") for text in found.values())
    shutil.copy(formats / "ctm" / "supervision_with_scores.ctm", tmp_path / "x")
    soundfile.write(tmp_path / "x" / "recording-1.wav", QUIET, 16000)
    speech = read_folder(tmp_path / "x")[0]
    assert speech.texts[1] == "transcript of the first segment"
    assert speech.tokens.iloc[-1][["unit", "end"]].tolist() == ["word", 0.4]
