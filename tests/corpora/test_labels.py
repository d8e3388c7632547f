"""CTM, TIMIT, xlabel and HTK labels, as their tools write them and as people save them."""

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


FORMATS = {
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


@pytest.mark.parametrize("seed", range(10))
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


def test_a_transcript_beside_a_textgrid_is_passed_over_and_alone_is_explained(tmp_path):
    wanted = by_textgrid(tmp_path, WORDS, PHONES)
    pd.testing.assert_frame_equal(tokens(tmp_path, {"a.lab": ["doggie runs"]}), wanted)
    (tmp_path / "a.TextGrid").unlink()
    with pytest.raises(InputError, match="a transcript but no times"):
        read_folder(tmp_path)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"x.ctm": ["a 1 0.1 0.2 dog", "a 1 0.3 dog"]}, "line 2 of its CTM needs"),
        ({"x.ctm": ["a 1 0.1 nan dog"]}, "line 1 of its CTM needs"),
        ({"ctm": ["a 1 0.1 0.2 17"]}, "phones are numbers"),
        ({"x.ctm": ["a 1 0.9 0.5 dog"]}, "run past its audio"),
        ({"a.phn": ["0.1 0.2 d"]}, ".phn file cannot be read"),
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
