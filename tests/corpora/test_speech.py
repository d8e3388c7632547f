import re
from collections import Counter

import numpy as np
import pytest

from firstwords.corpora.catalogue import captioned_pictures, transcript
from firstwords.corpora.flite import SAMPLE_RATE, VOICES, say
from firstwords.corpora.picture_book import picture_book
from firstwords.corpora.pictures import Drawing, Scene, draw
from firstwords.corpora.things import THINGS
from firstwords.errors import InputError

SENTENCE = "a little girl is climbing into the dog 's house ."
NOUNS = {thing.name: thing.emoji for thing in THINGS}


def labels(spans, unit):
    return [span.label for span in spans if span.unit == unit]


@pytest.mark.parametrize("voice", VOICES)
def test_speech_is_repeatable_and_its_times_fit_its_sound(voice):
    samples, spans = say("a yellow banana", voice)
    say("something else between", voice, 1.3)
    assert np.array_equal(samples, say("a yellow banana", voice)[0])
    loud = np.flatnonzero(abs(samples) > 0.03 * abs(samples).max()) / SAMPLE_RATE
    assert loud[[0, -1]] == pytest.approx([spans[0].start, spans[-1].end], abs=0.05)


@pytest.mark.parametrize("voice", VOICES)
def test_a_rate_scales_the_duration(voice):
    slow, fast = (say(SENTENCE, voice, rate)[1][-1].end for rate in (0.8, 1.2))
    assert slow / fast == pytest.approx(1.5, rel=0.02)


def test_words_are_made_of_syllables_and_syllables_of_phones():
    _, spans = say(SENTENCE)
    assert " ".join(labels(spans, "word")) == "a little girl is climbing into the dog's house"
    assert "-".join(labels(spans, "syllable")).split("-") == labels(spans, "phone")
    assert len(labels(spans, "syllable")) == 12
    word, syllable, phone = (
        {span.end for span in spans if span.unit == unit} for unit in ("word", "syllable", "phone")
    )
    assert word < syllable < phone


def test_a_repeated_word_is_two_words_and_markup_is_not_spoken():
    assert labels(say('<prosody rate="3">dog</prosody> dog')[1], "word") == ["dog", "dog"]
    with pytest.raises(InputError, match="no English word"):
        say("<br> ...")


def named(text):
    return [NOUNS[word] for word in re.findall(r"\w+", text) if word in NOUNS]


@pytest.mark.parametrize(("unnamed", "low", "high"), [(0, 1, 1), (0.3, 0.67, 0.76), (1, 0.3, 0.4)])
def test_sentences_name_some_of_what_is_shown_and_nothing_else(unnamed, low, high):
    split, shares = picture_book([300, 2, 2], unnamed=unnamed).train, []
    for text, page in zip(split.texts, split.picture_of, strict=True):
        shown = {drawing.emoji for drawing in split.pictures[page].drawings}
        assert 2 <= len(shown) <= 4
        assert set() < set(named(text)) <= shown
        shares.append(len(named(text)) / len(shown))
    assert low <= np.mean(shares) <= high


def test_the_book_is_zipfian_varied_and_shares_no_scene_between_splits():
    book = picture_book()
    counts = sorted(Counter(n for text in book.train.texts for n in named(text)).values())[::-1]
    slope = np.polyfit(np.log(np.arange(len(counts)) + 3.7), np.log(counts), 1)[0]
    assert slope == pytest.approx(-1, abs=0.15)
    assert len({(line.voice, line.rate) for line in book.train.lines}) == 12
    scenes = [scene for split in book.splits.values() for scene in split.pictures]
    assert len(set(scenes)) == len(scenes)
    assert picture_book([5, 2, 2]).train.lines == book.train.lines[:10]


def test_every_thing_has_a_drawing_of_its_own():
    images = [draw(Scene((Drawing(thing.emoji, 0.5, 0.5, 0.4),))) for thing in THINGS]
    assert len({image.tobytes() for image in images}) == len(NOUNS) == len(THINGS)
    assert all(np.asarray(image).min() < 100 for image in images)


def test_alignments_and_audio_keep_their_numbers_across_shards():
    split = picture_book([70, 2, 2], voices=["kal16"]).train
    samples, spans = say(split.lines[130].text, "kal16", split.lines[130].rate)
    rows = split.alignments().query("utterance == 130").drop(columns="utterance")
    assert list(rows.itertuples(index=False, name=None)) == spans
    assert np.array_equal(split.audio(130), samples)


def test_the_picture_books_transcript_has_its_words_as_phonemes():
    text = transcript("picture_book")
    assert text.gold.lines()[0] == "kæn ju faɪnd ə bənænə"
    assert ("ð", "æ", "t", "s") in text.contractions


def test_flickr8k_is_read_as_windows_saves_it(tmp_path, monkeypatch):
    monkeypatch.setenv("FIRSTWORDS_DATA", str(tmp_path))
    (folder := tmp_path / "flickr8k" / "Flicker8k_Dataset").mkdir(parents=True)
    files = {
        "Flickr8k.token.txt": [f"{n}_x.jpg#{i}\tDog {n} ." for n in range(7) for i in range(2)],
        "Flickr_8k.trainImages.txt": ["1_x.jpg", "0_x.jpg", ""],
        "Flickr_8k.devImages.txt": ["2_x.jpg", "3_x.jpg"],
        "Flickr_8k.testImages.txt": ["4_x.jpg", "5_x.jpg", "0_x.jpg"],
    }
    for name, lines in files.items():
        (folder.parent / name).write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    np.savez(folder.parent / "vgg16_fc1.npz")  # With ready-made features, no photo is opened.
    train = captioned_pictures("flickr8k", [9, 9, 2]).train
    assert train.pictures == (folder / "1_x.jpg", folder / "0_x.jpg")
    assert (train.texts[1:3], train.picture_of.tolist()) == (["Dog 1 .", "Dog 0 ."], [0, 0, 1, 1])
    twice = captioned_pictures("flickr8k", [9, 9, 9])
    assert twice.left_out[0] == ("0_x.jpg#0", "its picture is also in the train split")
    assert len(twice.test.pictures) == 2


def test_the_real_corpora_have_their_known_sizes(real, monkeypatch):
    real("flickr8k/Flickr8k.token.txt")
    monkeypatch.setenv("FIRSTWORDS_DATA", str(real("brent").parent))
    sizes = captioned_pictures("flickr8k", [9999] * 3).sizes()
    assert sizes["utterances"].tolist() == [30_000, 5000, 5000]
    gold = transcript("auto").gold
    assert (len(gold.lines()), len(gold.words()), len(gold.boundaries)) == (9790, 33_399, 95_809)
