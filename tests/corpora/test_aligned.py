import numpy as np
import pandas as pd
import pytest
from reference.planted import write_recording

from firstwords.corpora.aligned import UNKNOWN_NOTATION, UNKNOWN_PHONE
from firstwords.corpora.speech import aligned_speech
from firstwords.corpora.speech_folders import read_folder
from firstwords.corpora.syllables import syllabify
from firstwords.errors import InputError
from firstwords.fingerprints import digest

WORDS = [(0.1, 0.5, "Doggie"), (0.5, 0.6, "<unk>"), (0.6, 0.9, "hmm")]
PHONES = [(0.0, 0.1, "sil"), (0.1, 0.2, "D"), (0.2, 0.3, "AO1"), (0.3, 0.4, "G"), (0.4, 0.5, "IY0")]
PHONES += [(0.5, 0.6, "spn"), (0.6, 0.7, "HH"), (0.7, 0.9, "M")]
TIERS = {"words": WORDS, "phones": PHONES}
QUIET = np.zeros(16000)


def labels(speech, unit):
    return speech.tokens.query("unit == @unit")["label"].tolist()


def test_labels_are_cleaned_and_a_word_without_a_syllable_is_named(tmp_path):
    write_recording(tmp_path / "a.wav", QUIET, TIERS)
    (speech,) = read_folder(tmp_path)
    assert labels(speech, "phone") == ["d", "ao", "g", "iy", "hh", "m"]
    assert speech.texts == ["Doggie hmm"]
    assert labels(speech, "word") == ["doggie", "hmm"]
    syllables = speech.tokens.query("unit == 'syllable'")[["label", "start", "end"]]
    assert syllables.to_numpy().tolist() == [["d-ao", 0.1, 0.3], ["g-iy", 0.3, 0.5]]
    assert speech.left_out == [("hmm", "the word has no vowel, and so no syllable")]


@pytest.mark.parametrize(
    ("name", "rate", "channels", "options"),
    [
        ("a.WAV", 16000, 1, {"format": "NIST"}),
        ("a.flac", 44100, 2, {}),
        ("a.wav", 8000, 1, {}),
        ("a.ogg", 22050, 1, {}),
        ("a.mp3", 48000, 2, {}),
    ],
)
def test_any_rate_or_container_keeps_a_tone_at_its_time(name, rate, channels, options, tmp_path):
    seconds, sound = np.arange(rate) / rate, np.zeros((rate, channels))
    sound[:, -1] = 0.4 * channels * np.sin(2000 * np.pi * seconds) * (abs(seconds - 0.25) < 0.05)
    write_recording(tmp_path / name, sound, TIERS, rate=rate, **options)
    (speech,) = read_folder(tmp_path)
    samples = speech.clips[0].samples()
    assert (len(samples), samples.dtype) == (16000, np.float32)
    assert np.average(np.arange(16000), weights=samples**2) / 16000 == pytest.approx(
        0.25, abs=0.001
    )
    assert samples[3400:4600].std() == pytest.approx(0.4 / 2**0.5, rel=0.05)
    assert speech.tokens["end"].max() == 0.9


@pytest.mark.parametrize(("encoding", "newline"), [("utf-16", "\n"), ("utf-8-sig", "\r\n")])
def test_a_textgrid_as_people_save_it_reads_as_the_clean_one(encoding, newline, tmp_path):
    write_recording(tmp_path / "clean" / "a.wav", QUIET, TIERS)
    write_recording(
        tmp_path / "mine" / "a.wav", QUIET, {"Ann - Word": WORDS, "Ann - PHONES": PHONES}
    )
    grid = tmp_path / "mine" / "a.TextGrid"
    grid.write_text(grid.read_text(), encoding=encoding, newline=newline)
    (clean,), (mine,) = read_folder(tmp_path / "clean"), read_folder(tmp_path / "mine")
    pd.testing.assert_frame_equal(clean.tokens, mine.tokens)


def syllables_of(*words):
    rows, now = [], 0
    for word in map(str.split, words):
        rows.append((0, "word", "w", now, now + len(word)))
        rows += [(0, "phone", phone, now + n, now + n + 1) for n, phone in enumerate(word)]
        now += len(word)
    tokens = pd.DataFrame(rows, columns=["utterance", "unit", "label", "start", "end"])
    return " ".join(syllabify(tokens)[0]["label"])


def test_an_onset_is_as_long_as_the_language_allows_and_stays_in_its_word():
    english = syllables_of("eh k s t r ah", "s ih ng er", "ae t l ah s", "ay d iy ah", "ah")
    assert english == "eh-k s-t-r-ah s-ih-ng er ae-t l-ah-s ay d-iy ah ah"
    assert syllables_of("k n a b ə", "t ɛ k n ɪ k", "a l t ɐ") == "k-n-a b-ə t-ɛ k-n-ɪ-k a-l t-ɐ"


def test_buckeyes_nasal_vowels_are_vowels():
    found = syllables_of("w aan t ih d", "s ehn t er", "own l iy", "b ah tq en")
    assert found == "w-aan t-ih-d s-ehn t-er own l-iy b-ah-tq en"


def read_words(folder, *words):
    """A corpus of one recording, whose words are given as their phones."""
    tiers, now = {"words": [], "phones": []}, 0
    for word in map(str.split, words):
        tiers["words"].append((now / 32, (now + len(word)) / 32, "".join(word)))
        tiers["phones"] += [(n / 32, (n + 1) / 32, phone) for n, phone in enumerate(word, now)]
        now += len(word)
    write_recording(folder / "a.wav", QUIET, tiers)
    return read_folder(folder)[0]


@pytest.mark.parametrize(
    "words",
    [
        ("D @", "d O g i", "r V n z"),
        ("m a1 m a2", "h ao3", "y ang2"),
        ("y i", "l v", "zh ong g uo"),
        ("y āng", "h ǎo"),
        ("by o: i N",),
        ("phn1 phn2 phn21",),
    ],
    ids=["SAMPA", "pinyin", "without tones", "with tone marks", "Julius", "numbered"],
)
def test_other_notations_stay_as_written_and_get_no_syllables(words, tmp_path):
    speech = read_words(tmp_path, *words)
    assert labels(speech, "phone") == " ".join(words).split()
    assert speech.units == ["phone", "word"]
    assert speech.left_out == [("all syllables", UNKNOWN_NOTATION)]


@pytest.mark.parametrize(
    ("words", "syllables"),
    [(("dh ax", "d oh g iy"), ["dh-ax"]), (("ð ə", "d O ɡ i"), ["ð-ə"])],
)
def test_a_word_with_an_unknown_phone_gets_no_syllables(words, syllables, tmp_path):
    speech = read_words(tmp_path, *words)
    assert labels(speech, "syllable") == syllables
    assert [why for _, why in speech.left_out] == [UNKNOWN_PHONE]


def test_ipa_with_tones_glides_or_only_latin_letters_gets_syllables(tmp_path):
    marked = read_words(tmp_path / "a", "tɕʰ y˥˩ m a˧˥", "b a ɪ̯ t n̩")
    assert labels(marked, "syllable") == ["tɕʰ-y˥˩", "m-a˧˥", "b-a-ɪ̯", "t-n̩"]
    assert labels(read_words(tmp_path / "b", "k a: ts u"), "syllable") == ["k-a:", "ts-u"]


def test_a_syllable_tier_is_kept_and_ipa_keeps_its_case_and_loses_its_stress(tmp_path):
    tiers = {
        "phone": [(0, 0.2, "ˈe\u0301"), (0.2, 0.4, "\u00e9"), (0.4, 0.5, "N")],
        "syllables": [(0, 0.5, "x")],
    }
    write_recording(tmp_path / "a.wav", QUIET, tiers | {"word": [(0, 0.5, "w")]})
    (speech,) = read_folder(tmp_path)
    assert (labels(speech, "phone"), labels(speech, "syllable")) == (["é", "é", "N"], ["x"])


def test_a_few_bad_recordings_are_left_out_and_most_are_an_error(tmp_path):
    for name in "abcdefghijk":
        write_recording(tmp_path / f"{name}.wav", QUIET, TIERS)
    write_recording(tmp_path / "a.wav", QUIET[:8000], TIERS)
    write_recording(tmp_path / "b.wav", QUIET, {"notes": WORDS})
    (tmp_path / "c.TextGrid").unlink()
    (tmp_path / "d.TextGrid").write_bytes(bytes(range(256)))
    (tmp_path / "e.wav").write_text("no sound")
    (speech,) = read_folder(tmp_path)
    assert len(speech.clips) == 6
    causes = ["run past", "no labels in a tier", "no TextGrid", "TextGrid cannot", "audio cannot"]
    for name, cause, (file, why) in zip("abcde", causes, speech.left_out, strict=False):
        assert (file, cause in why) == (f"{name}.wav", True)
    (tmp_path / "f.TextGrid").write_bytes(b"\xe9")
    with pytest.raises(InputError, match=r"6 of 11 recordings .* d.wav: its TextGrid cannot"):
        read_folder(tmp_path)


def test_labels_in_a_tree_of_their_own_go_to_their_speaker_only(tmp_path):
    for speaker in ("ann", "bob", "cy"):
        tiers = {"words": [(0, 1, speaker)]}
        write_recording(tmp_path / "audio" / speaker / "one.wav", QUIET, tiers)
        (tmp_path / "labels" / speaker).mkdir(parents=True)
        (tmp_path / "audio" / speaker / "one.TextGrid").rename(
            tmp_path / "labels" / speaker / "one.TextGrid"
        )
    (tmp_path / "labels" / "ann" / "one.TextGrid").unlink()
    (speech,) = read_folder(tmp_path)
    assert [clip.file.parent.name for clip in speech.clips] == speech.texts == ["bob", "cy"]


def test_a_long_recording_is_cut_at_its_pauses_and_where_it_has_none(tmp_path):
    starts = np.r_[1:5, 10:80]
    sound = np.repeat(np.arange(81) / 100, 16000)
    write_recording(tmp_path / "a.wav", sound, {"words": [(t, t + 1.0, str(t)) for t in starts]})
    (speech,) = read_folder(tmp_path)
    assert speech.texts[0] == "1 2 3 4"
    assert labels(speech, "word") == [str(t) for t in starts]
    assert max(clip.seconds for clip in speech.clips) <= 30
    for token in speech.tokens.itertuples():
        heard = speech.clips[token.utterance].samples()[
            round(token.start * 16000) : round(token.end * 16000)
        ]
        assert heard == pytest.approx(np.full(16000, int(token.label) / 100), abs=1e-3)


def test_slt_stands_apart_and_a_changed_recording_has_another_key(tmp_path):
    for speaker in ("cmu_us_bdl_arctic", "cmu_us_slt_arctic"):
        write_recording(tmp_path / "mine" / speaker / "a.wav", QUIET, TIERS)
    before = aligned_speech(str(tmp_path / "mine"))
    assert [each.name for each in before] == ["mine", "mine, slt"]
    write_recording(tmp_path / "mine" / "cmu_us_slt_arctic" / "a.wav", QUIET + 0.1, TIERS)
    after = aligned_speech(str(tmp_path / "mine"))
    assert [digest(a.clips) == digest(b.clips) for a, b in zip(before, after, strict=True)] == [
        True,
        False,
    ]


def test_a_corpus_that_is_not_there_is_one_line(tmp_path):
    with pytest.raises(InputError, match="is no folder"):
        aligned_speech("flikr8k")
    with pytest.raises(InputError, match="holds no audio"):
        aligned_speech(str(tmp_path))


def test_the_real_corpora_read_whole(real):
    corpora = aligned_speech(str(real("arctic")), [str(real("librispeech"))])
    assert [(each.name, len(each.clips), each.left_out) for each in corpora] == [
        ("arctic", 1118, []),
        ("arctic, slt", 1120, []),
        ("librispeech", 93, []),
    ]
    for each in corpora:
        vowels = sum(phone[0] in "aeiou" for phone in labels(each, "phone"))
        assert (len(set(labels(each, "phone"))), len(labels(each, "syllable"))) == (39, vowels)


def test_mboshi_has_its_times_in_seconds_and_numbered_phones(real, tmp_path):
    name = "abiayi_2015-09-08-11-18-39_samsung-SM-T530_mdw_elicit_Dico18_1"
    for file in real("mboshi").rglob(f"{name}.*"):
        (tmp_path / file.name).symlink_to(file)
    (speech,) = read_folder(tmp_path)
    first = speech.tokens.groupby("unit")[["label", "start", "end"]].first()
    assert first.to_numpy().tolist() == [["phn23", 3.55, 3.6], ["kyéma", 3.55, 3.79]]
    assert "phn2" in labels(speech, "phone")


def test_webmaus_tiers_are_words_and_phones(tmp_path):
    canonical = [(0.1, 0.5, "d O g i")]
    phones = [(0.0, 0.1, "<p:>"), (0.1, 0.3, "d"), (0.3, 0.5, "O")]
    tiers = {"ORT-MAU": WORDS[:1], "KAN-MAU": canonical, "MAU": phones, "MAS": [(0.1, 0.5, "d O")]}
    write_recording(tmp_path / "a.wav", QUIET, tiers)
    (speech,) = read_folder(tmp_path)
    assert [labels(speech, unit) for unit in speech.units] == [["d", "O"], ["d O"], ["doggie"]]


def test_the_user_names_any_other_tier(tmp_path):
    mine, usual = tmp_path / "mine", tmp_path / "usual"
    write_recording(mine / "a.wav", QUIET, {"Ortho": WORDS, "seg": PHONES, "words": PHONES})
    write_recording(mine / "b.wav", QUIET, {"Ann - ortho": WORDS[:1], "Bob - ortho": WORDS[2:]})
    write_recording(usual / "a.wav", QUIET, TIERS)
    own, other = aligned_speech(str(mine), [str(usual)], tiers=["words=ortho", "phone = seg"])
    assert own.texts == ["Doggie hmm", "Doggie", "hmm"]
    assert labels(own, "syllable") == labels(other, "syllable") == ["d-ao", "g-iy"]
    with pytest.raises(InputError, match="no recording has a tier named 'orto'"):
        aligned_speech(str(usual), tiers=["words=orto"])
    with pytest.raises(InputError, match="tiers takes words=NAME"):
        aligned_speech(str(usual), tiers=["ortho"])


def test_a_tiers_prefix_is_a_speaker_only_if_there_are_several(tmp_path):
    write_recording(tmp_path / "a.wav", QUIET, {"words": WORDS, "IPA phones": PHONES})
    write_recording(tmp_path / "b.wav", QUIET, {"A words": WORDS[:1], "B words": WORDS[2:]})
    write_recording(tmp_path / "c.wav", QUIET, TIERS | {"phonemes": PHONES})
    (speech,) = read_folder(tmp_path)
    assert speech.texts == ["Doggie hmm", "Doggie", "hmm"]
    assert labels(speech, "syllable") == ["d-ao", "g-iy"]
    assert "two tiers of one unit" in dict(speech.left_out)["c.wav"]


def test_linked_folders_are_read_once_and_rms_alone_is_no_speaker(tmp_path):
    write_recording(tmp_path / "stimuli_rms" / "a_rms_1.wav", QUIET, TIERS)
    write_recording(tmp_path / "elsewhere" / "b.wav", QUIET, TIERS)
    (tmp_path / "stimuli_rms" / "link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "back").symlink_to(tmp_path / "stimuli_rms")
    (speech,) = read_folder(tmp_path / "stimuli_rms")
    assert (len(speech.clips), speech.description) == (2, "the recordings in stimuli_rms")
