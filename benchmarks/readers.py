"""Each reader on made-up files of a usual size, and of ten times that."""

import json
import os
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

import numpy as np
import soundfile
from PIL import Image
from praatio import textgrid

from benchmarks.timing import Row, seconds
from firstwords.corpora.catalogue import captioned_pictures, transcript
from firstwords.corpora.speech_folders import read_folder

WORDS = {"look": "l uh k", "at": "ae t", "the": "dh ah", "big": "b ih g", "doggie": "d ao g iy"}
Reader = Callable[[], object]


def _sentences(count: int) -> list[str]:
    rng = random.Random(0)
    return [" ".join(rng.choices(list(WORDS), k=6)) for _ in range(count)]


def _text(folder: Path, count: int, kind: str) -> Reader:
    chat, file = kind == "CHAT", folder / "a.txt"
    lines = [f"*MOT:\t{line} ." if chat else line for line in _sentences(count)]
    for at in range(0, count if chat else 0, 1000):
        (folder / f"{at}.cha").write_text("\n".join(["@Begin", *lines[at : at + 1000], "@End"]))
    file.write_text("\n".join(lines))
    lexicon = "" if kind == "phonemes" else "cmudict"
    return lambda: transcript(str(folder if chat else file), spaces="words", lexicon=lexicon)


def _aligned(folder: Path, count: int, kind: str) -> Reader:
    ctms: dict[str, list[str]] = {"words": [], "phones": []}
    for name, line in enumerate(_sentences(count)):
        soundfile.write(folder / f"{name}.flac", np.zeros(32_000), 16_000)
        tiers: dict[str, list[tuple[float, float, str]]] = {"words": [], "phones": []}
        for word in line.split():
            first = len(tiers["phones"])
            phones = list(enumerate(WORDS[word].split(), first))
            tiers["phones"] += [(n / 16, (n + 1) / 16, phone) for n, phone in phones]
            tiers["words"].append((first / 16, len(tiers["phones"]) / 16, word))
        grid = textgrid.Textgrid()
        for (unit, rows), suffix in zip(tiers.items(), ("wrd", "phn"), strict=True):
            grid.addTier(textgrid.IntervalTier(unit, rows, 0, 2))
            ctms[unit] += [f"{name} 1 {a} {b - a} {label}" for a, b, label in rows]
            if kind == "TIMIT":
                ticks = (f"{a * 16_000:.0f} {b * 16_000:.0f} {label}" for a, b, label in rows)
                (folder / f"{name}.{suffix}").write_text("\n".join(ticks))
            if kind == "xlabel":
                ends = (f"{b} 121 {label}" for _, b, label in rows)
                (folder / f"{name}.{unit}").write_text("\n".join(["#", *ends]))
        if kind == "TextGrid":
            grid.save(str(folder / f"{name}.TextGrid"), "long_textgrid", True)
    for unit, lines in ctms.items() if kind == "CTM" else ():
        (folder / f"{unit}.ctm").write_text("\n".join(lines))
    return lambda: read_folder(folder)


def _captioned(folder: Path, count: int, kind: str) -> Reader:
    for number in range(count // 5):
        Image.new("RGB", (16, 16)).save(folder / f"{number}.jpg", comment=str(number))
    rows = [(number // 5, line) for number, line in enumerate(_sentences(count))]
    if kind == "CSV":
        content = "image,caption\n" + "".join(f"{n}.jpg,{line}\n" for n, line in rows)
    else:
        images = [{"id": n, "file_name": f"{n}.jpg"} for n in range(count // 5)]
        captions = [{"image_id": n, "caption": line} for n, line in rows]
        content = json.dumps({"images": images, "annotations": captions})
    (file := folder / f"captions.{'csv' if kind == 'CSV' else 'json'}").write_text(content)
    return lambda: captioned_pictures(str(file), [count] * 3)


def speed() -> Iterator[Row]:
    """A first reading, with an empty store. Pictures and sounds are small, to show the rest."""
    makers = [(_text, 10_000, kind) for kind in ("phonemes", "spelling", "CHAT")]
    makers += [(_aligned, 250, kind) for kind in ("TextGrid", "CTM", "TIMIT", "xlabel")]
    makers += [(_captioned, 1250, kind) for kind in ("CSV", "COCO")]
    for make, count, kind in makers:
        taken = []
        for size in (count, 10 * count):
            with (
                tempfile.TemporaryDirectory() as folder,
                mock.patch.dict(os.environ, FIRSTWORDS_CACHE=f"{folder}/.store"),
            ):
                taken.append(seconds(make(Path(folder), size, kind)))
        yield Row(f"{kind}: {count:,} utterances", taken[0], None, "s")
        yield Row(f"{kind}: × 10 vs ten times that", taken[1], 10 * taken[0], "s")
