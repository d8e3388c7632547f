"""Users' own pictures with captions, in each layout, and with a few things wrong."""

import csv
import io
import json
import random
import shutil

import numpy as np
import pytest
import soundfile
from PIL import Image

from firstwords.corpora.catalogue import captioned_pictures
from firstwords.corpora.listings import items
from firstwords.corpora.pictures import pixels
from firstwords.errors import InputError

SPLITS = ["train"] * 4 + ["val"] * 2 + ["test"] * 2
TEXTS = [f'Dog {n}, "Rex"; a café' for n in range(8)]
ROWS = [
    [f"{n}.png", text, split] for n, (text, split) in enumerate(zip(TEXTS, SPLITS, strict=True))
]


def photo(file, number):
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (4 + number, 4), "red").save(file)


def sound(file, seconds=0.1, rate=16000):
    file.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(file, np.zeros(round(seconds * rate)), rate)


def sheet(file, rows, head=("image", "caption", "split"), encoding="utf-8", **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows([head, *rows])
    file.write_bytes(text.getvalue().encode(encoding))
    return file


def read(path, most=999):
    return captioned_pictures(str(path), [most] * 3)


def contents(corpus):
    return [
        (name, split.pictures[picture].name, line.text)
        for name, split in corpus.splits.items()
        for picture, line in zip(split.picture_of, split.lines, strict=True)
    ]


WANTED = [(split.replace("val", "dev"), image, text) for image, text, split in ROWS]


@pytest.fixture
def home(tmp_path):
    for number in range(8):
        photo(tmp_path / "photos" / f"{number}.png", number)
    return tmp_path


@pytest.mark.parametrize(
    "saved",
    [
        {"lineterminator": "\n"},
        {"encoding": "utf-8-sig", "head": ("Image ", "Caption", "SPLIT", "", "")},
        {"delimiter": ";", "quoting": csv.QUOTE_ALL},
        {"delimiter": "\t", "lineterminator": "\r"},
    ],
    ids=["clean", "Excel", "European", "tabs"],
)
@pytest.mark.parametrize("prefix", ["", "photos/", "photos\\", "./photos/"])
def test_a_csv_as_spreadsheets_save_it(saved, prefix, home):
    rows = [[prefix + image, text, split.title() + " "] for image, text, split in ROWS]
    corpus = read(sheet(home / "mine.csv", [*rows, ["", "", ""], []], **saved))
    assert (contents(corpus), corpus.left_out) == (WANTED, ())
    assert corpus.description == "the pictures of mine.csv, with captions spoken by flite"


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "above",
    [
        "Field trip\n\n",
        "Notes: an image, a caption; and more\nimage list\n",
        "Field trip{0}{0}\n{0}{0}\n",
        "sep={0}\n",
        "sep={0}\nField trip, 2024\n",
    ],
)
def test_a_title_or_notes_above_the_header_change_nothing(above, delimiter, home):
    file = sheet(home / "mine.csv", ROWS, delimiter=delimiter)
    file.write_bytes(above.format(delimiter).encode() + file.read_bytes())
    corpus = read(file)
    assert (contents(corpus), corpus.left_out) == (WANTED, ())


def test_a_bad_row_has_its_number_in_the_spreadsheet_and_names_no_file(home):
    header = ["image", "caption", "split"]
    rows = [[], header, *ROWS, header, ["absent.png", "a dog", "train"]]
    assert read(sheet(home / "ann.csv", rows, ["Title"])).left_out == (
        ("row 13", "its picture is missing"),
    )
    assert read(sheet(home / "ann_val.csv", rows, ["Title"])).left_out[0][0] == "val list, row 13"


def test_a_tilde_is_the_home_folder_in_a_lists_path_and_in_its_rows(home, monkeypatch):
    monkeypatch.setenv("HOME", str(home))
    (home / "lists").mkdir()
    sheet(home / "lists" / "mine.csv", [[f"~/photos/{row[0]}", *row[1:]] for row in ROWS])
    assert contents(read("~/lists/mine.csv")) == WANTED


def labelled(home, labels, more=()):
    rows = [[*row, label] for row, label in zip(ROWS, labels, strict=True)]
    return read(sheet(home / "mine.csv", [*rows, *more], ("image", "caption", "split", "Label")))


def test_pictures_share_a_number_only_if_they_share_a_label(home):
    corpus = labelled(home, ["Dog", "", "dog ", "", "0", "1.0", "", ""], [["2.png", "a", "", ""]])
    assert [list(split.label_of) for split in corpus.splits.values()] == [
        [0, 1, 0, 3],
        [0, 1],
        [0, 1],
    ]
    assert corpus.dev.labels == ("0", "1")
    assert labelled(home, [""] * 8).train.labels == ()


def test_a_spreadsheets_error_is_no_label(home):
    corpus = labelled(home, ["#N/A", *"bababab"])
    assert corpus.left_out == (("row 2", "its label is a spreadsheet's error"),)


def test_a_speaker_whose_name_is_typed_in_two_cases_is_one_speaker(home):
    sound(home / "a.wav")
    speakers = ["Ann", "ann", "ann", "bo", "ANN", "bo", "bo", "ann"]
    rows = [[row[0], "a.wav", row[2], name] for row, name in zip(ROWS, speakers, strict=True)]
    corpus = read(sheet(home / "mine.csv", rows, ("image", "audio", "split", "speaker")))
    voices = [line.voice for split in corpus.splits.values() for line in split.lines]
    assert voices == [name.lower() for name in speakers]


def test_labels_that_cannot_be_scored_are_refused(home):
    with pytest.raises(InputError, match="row 2 and row 10 give one picture different labels"):
        labelled(home, "abababab", [["0.png", "a cat", "train", "b"]])
    with pytest.raises(InputError, match=r"dev split of mine\.csv has the same label"):
        labelled(home, "ababaaab")


def test_karpathys_json_keeps_its_splits(home):
    images = [
        {"filepath": "photos", "filename": image, "split": split, "sentences": [{"raw": text}]}
        for image, text, split in ROWS
    ]
    images[0]["split"] = "restval"
    (home / "dataset_coco.json").write_text(json.dumps({"images": images}), encoding="utf-8-sig")
    assert contents(read(home)) == WANTED


def coco(rows):
    images = [{"id": n, "file_name": image} for n, (image, _, _) in enumerate(rows)]
    captions = [{"image_id": n, "caption": f"{text}\n"} for n, (_, text, _) in enumerate(rows)]
    return {"images": images, "annotations": captions}


def spoken_coco(rows):
    said = [
        [{"text": text, "wav": f"wavs/{image}.wav", "speaker": "m1"}] for image, text, _ in rows
    ]
    return {"data": [{"image": row[0], "captions": c} for row, c in zip(rows, said, strict=True)]}


def places(rows):
    data = [{"image": i, "asr_text": t, "wav": f"{i}.wav", "speaker": "m1"} for i, t, _ in rows]
    return {"image_base_path": "/not/edited", "audio_base_path": "/nor/this", "data": data}


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("annotations/captions_{}2017.json", coco),
        ("SpokenCOCO_{}.json", spoken_coco),
        ("metadata/{}.json", places),
    ],
)
def test_a_set_of_json_files_is_read_from_its_folder_or_its_first(name, write, home):
    for split in set(SPLITS):
        (file := home / name.format(split)).parent.mkdir(exist_ok=True)
        file.write_text(json.dumps(write([row for row in ROWS if row[2] == split])))
    for image, _, _ in ROWS:
        sound(home / "wavs" / f"{image}.wav")
    corpus = read(home)
    assert contents(corpus) == contents(read(home / name.format("train"))) == WANTED
    assert [file.name for file in corpus.dev.recordings] == ["4.png.wav", "5.png.wav"] * (
        write is not coco
    )


def test_speech_coco_gives_half_its_validation_pictures_to_the_test(tmp_path):
    for number in range(20):
        part = tmp_path / ("train2014" if number < 4 else "val2014")
        photo(tmp_path / "images" / f"COCO_{part.name}_{number:012}.jpg", number)
        sound(part / "wav" / f"{number}_7_Bruce_None_0-9.wav")
        (part / "json").mkdir(exist_ok=True)
        (part / "json" / f"{number}_7_Bruce_None_0-9.json").write_text(
            '{"synthesisedCaption": "Uh"}'
        )
    corpus = read(tmp_path)
    assert {(line.text, line.voice) for line in corpus.train.lines} == {("Uh", "Bruce")}
    assert (len(corpus.train.pictures), len(corpus.dev.pictures) + len(corpus.test.pictures)) == (
        4,
        16,
    )


@pytest.mark.parametrize("seed", range(5))
def test_no_picture_or_copy_of_one_is_in_two_splits_whatever_the_list_says(seed, tmp_path):
    rng = random.Random(seed)
    for number in range(90):
        photo(tmp_path / f"{number}.png", number % 80)
    given = rng.choice([[""], ["train"], ["train", "test"], ["train", "dev", "test", ""]])
    rows = [[f"{n}.png", "a dog", rng.choice(given)] for n in [*range(90), *range(20)]]
    corpus = read(sheet(tmp_path / "mine.csv", rows))
    shown = [file.read_bytes() for split in corpus.splits.values() for file in split.pictures]
    assert len(shown) == len(set(shown)) == 80
    assert len(contents(corpus)) + len(corpus.left_out) == len(rows)
    if given == [""]:
        again = read(sheet(tmp_path / "mine.csv", rows[:80][::-1]))
        assert set(contents(again)) == set(contents(read(sheet(tmp_path / "mine.csv", rows[:80]))))


def test_a_marked_test_set_stays_whole_and_fellow_lists_are_found(home):
    for number in range(8, 60):
        photo(home / f"{number}.png", number)
    rows = [[f"{n}.png", "a dog", split * (n < 20)] for n in range(60) for split in ("test", "")]
    corpus = read(sheet(home / "mine.csv", rows))
    assert ([p.stem for p in corpus.test.pictures], corpus.left_out) == ([*map(str, range(20))], ())
    for name, split in {"validation": "val", "testing": "test", "training": "train"}.items():
        file = sheet(home / f"{name}.csv", [row[:2] for row in ROWS if row[2] == split])
    assert contents(read(file)) == WANTED


def test_a_tsv_keeps_its_quotation_marks(home):
    texts = ['"A dog', '"Stop" it says', 'a 40"', *TEXTS[3:]]
    rows = [
        f"{image}\t{text}\t{split}" for (image, _, split), text in zip(ROWS, texts, strict=True)
    ]
    (file := home / "mine.tsv").write_text("\n".join(["image\tcaption\tsplit", *rows]))
    assert [text for *_, text in contents(read(file))] == texts


def test_a_few_bad_items_are_left_out_and_most_are_an_error(home):
    (home / "cut.png").write_bytes((home / "photos" / "7.png").read_bytes()[:45])
    Image.new("1", (10_000, 9000)).save(home / "huge.png")
    bad = {
        "its picture is missing": ["elsewhere/0.png", "a dog"],
        "cannot read this picture": ["cut.png", "a dog"],
        "the picture has over 89,478,485 pixels": ["huge.png", "a dog"],
        "its caption has no English to say": ["0.png", " … "],
        "its caption has over 1,000 characters": ["0.png", "dog " * 300],
    }
    rows = [[*row, "train"] for row in bad.values()]
    corpus = read(sheet(home / "mine.csv", ROWS + rows))
    assert contents(corpus) == WANTED
    assert {why: int(place.split()[-1]) for place, why in corpus.left_out} == dict(
        zip(bad, range(10, 15), strict=True)
    )
    with pytest.raises(InputError, match=r"9 of 17 captions .* row 10: its picture is missing"):
        read(sheet(home / "mine.csv", ROWS + rows[:1] * 9))


def test_bad_recordings_are_found_before_any_is_used(home):
    for name in "abcdefgh":
        sound(home / f"{name}.flac", rate=44100)
    sound(home / "long.wav", 121, 8000)
    (home / "text.wav").write_text("no sound")
    rows = [[row[0], f"{name}.flac", row[2]] for row, name in zip(ROWS, "abcdefgh", strict=True)]
    rows += [["0.png", audio, "train"] for audio in ("long.wav", "text.wav", "", "absent.wav")]
    corpus = read(sheet(home / "mine.csv", rows, ("image", "audio", "split")))
    assert [why[14:21] for _, why in corpus.left_out] == ["is over", *["is miss"] * 3]
    assert len(corpus.train.audio(0)) == 1600


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "must name the columns"),
        ("a.csv", b"image,caption\n", "lists no picture"),
        ("a.csv", b"image,caption\n0.png,a dog, a cat\n", "row 2: it has too many cells"),
        ("a.csv", b'image,caption\n0.png,"a dog\n1.png,a cat\n', "check its quotes"),
        ("a.csv", b'image,caption\n0.png,"a dog\n1.png,a 40"\n', "line 3: .* holds other rows"),
        ("a.csv", b"image,caption\n0.png,caf\xe9\n", "not UTF-8"),
        ("a.csv", b"image,caption,split\n0.png,a dog,tarin\n", "row 2: its split is not train"),
        ("a.csv", b"image,caption,Caption\n0.png,a dog,a cat\n", "two columns"),
        ("a.csv", b"image,caption\n0.png,a dog\n", "under two pictures"),
        ("a.json", bytes(range(256)), "is not JSON like"),
        ("a.json", b'{"images": [{"id": 1}]}', "an entry lacks 'filename'"),
        ("a.json", b'{"images":\n[1,]}', "is not JSON like .* line 2"),
    ],
)
def test_a_list_that_cannot_be_read_names_the_cause(name, content, cause, home):
    (home / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(home / name)


def test_the_sample_of_coco(real, tmp_path):
    corpus = read(shutil.copytree(real("coco"), tmp_path / "coco"))
    assert (corpus.sizes()["pictures"].sum(), corpus.left_out) == (159, ())


def test_pictures_of_every_mode_look_as_they_do_in_a_viewer(tmp_path):
    picture = Image.new("RGB", (40, 20), "white")
    picture.paste((128, 128, 128), (0, 0, 20, 20))
    clear = Image.new("RGBA", picture.size, (0, 0, 0, 0))
    clear.paste((128, 128, 128, 255), (0, 0, 20, 20))
    (turned := Image.Exif())[0x0112] = 6
    deep = Image.fromarray(np.asarray(picture.convert("L")).astype(np.uint16) * 257)
    kinds = {
        "grey.png": picture.convert("L"),
        "cmyk.jpg": picture.convert("CMYK"),
        "deep.png": deep,
    }
    kinds |= {"clear.png": clear, "clear.gif": clear, "turned.jpg": picture.rotate(90, expand=True)}
    for name, image in kinds.items():
        image.save(tmp_path / name, **({"exif": turned} if name == "turned.jpg" else {}))
        seen = np.asarray(pixels(tmp_path / name), float)
        assert seen[20, [20, 200]] == pytest.approx(np.array([[128] * 3, [255] * 3]), abs=4), name


@pytest.mark.parametrize(
    ("folder", "count", "image"),
    [
        ("karpathy", 10, "2513260012_03d33305cf.jpg"),
        ("coco_captions", 10, "000000397133.jpg"),
        ("spokencoco", 2, "val2014/COCO_val2014_000000325114.jpg"),
    ],
)
def test_the_first_entries_of_the_real_lists(folder, count, image, real):
    _, listed = items(real(f"../formats/{folder}"))
    assert (len(listed), listed[0].image, listed[0].caption[:2]) == (count, image, "A ")
