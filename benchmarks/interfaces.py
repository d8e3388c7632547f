"""Every feature through the library, the command and the notebook, at two sizes.

Each row's baseline is the library's time for the same work, so a low ratio is a costly interface.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import nbformat

from benchmarks.timing import Row, command_seconds, seconds
from firstwords.corpora.catalogue import captioned_pictures, transcript
from firstwords.corpora.text import read_lines
from firstwords.corpora.transcripts import Transcript, parse, parse_segmentation
from firstwords.grounding.pairs import Pairs, perceive
from firstwords.grounding.recipes import Recipe
from firstwords.grounding.saved import load
from firstwords.grounding.training import learn, search
from firstwords.publishing.chapters import chapters
from firstwords.segmentation.methods import named_method
from firstwords.segmentation.scores import score

FIRSTWORDS = sys.executable, "-m", "firstwords"
CHANGED = {
    "unigram_bigram": ("phonemes", "empirical"),
    "prior_vocabulary": ("boosts", "3,30,300"),
    "beyond_bigrams": ("sweeps", 30),
    "incremental_learners": ("memory", 50),
}


def _chapter(name: str, label: str, out: Path, *options: object, env: dict[str, str]) -> list[Row]:
    """One run times all three: its cells, the notebook with its kernel, and the whole command."""
    command = command_seconds(*FIRSTWORDS, "chapter", name, "--out", out, *options, env=env)
    node = nbformat.read(out / "notebooks" / f"{name}.ipynb", nbformat.NO_CONVERT)
    cells = [cell for cell in node.cells if cell.cell_type == "code"]
    work = sum(c.metadata.papermill.duration for c in cells if "from firstwords" not in c.source)
    return [
        Row(f"{name}, {label}: notebook", node.metadata.papermill.duration, work, "s"),
        Row(f"{name}, {label}: command", command, work, "s"),
    ]


def _chapters(scratch: Path) -> Iterator[Row]:
    env = os.environ | {"FIRSTWORDS_CACHE": str(scratch / "store")}
    for profile in ("tiny", "demo"):
        for name in chapters():
            yield from _chapter(name, profile, scratch / profile, "--profile", profile, env=env)
    for name, (key, value) in CHANGED.items():
        yield _chapter(name, f"new {key}", scratch / "demo", "-p", key, value, env=env)[1]


def _pair(name: str, library: Callable[[], object], *words: object) -> Row:
    command = command_seconds(*FIRSTWORDS, *words)
    return Row(f"{name}: command", command, seconds(library), "s")


def _segmenting(file: Path, found: Path, size: str) -> Iterator[Row]:
    def read() -> Transcript:
        return parse(read_lines(file), file.name, spaces="words")

    for model in ("ngs1", "bigram", "best"):
        method = named_method(model, sweeps=None if model == "ngs1" else 20)
        method.segment(read().first(20).corpus)  # compiles
        words = "segment", file, "--spaces", "words", "--model", model, "-o", found
        words += ("--sweeps", 20) * (model != "ngs1")
        yield _pair(f"segment {model}, {size}", lambda m=method: m.segment(read().corpus), *words)
    yield _pair(
        f"score, {size}",
        lambda: score(parse_segmentation(read_lines(found), "", text := read()), text.gold),
        *("score", found, file),
    )


def _training(folder: Path, pictures: list[int]) -> Iterator[Row]:
    def pairs(*splits: str) -> Iterable[Pairs]:
        return perceive(captioned_pictures("picture_book", pictures), "resnet18", splits).values()

    pairs("train", "dev", "test")  # Both sides find the speech and the features in the store.
    recipe, checkpoint = Recipe(epochs=2, batch_size=40), folder.with_suffix(".npz")
    yield _pair(
        f"train, {pictures[0]:,} pictures",
        lambda: learn("cnn0", *pairs("train", "dev"), recipe, 0, checkpoint),
        *("train", "--pictures", ",".join(map(str, pictures)), "--epochs", 2, "--out", folder),
    )
    yield _pair(
        f"recall, {pictures[2]:,} pictures",
        lambda: search(load(folder)[0].trained, *pairs("test")),
        *("recall", folder),
    )


def commands() -> Iterator[Row]:
    """`segment`, `score`, `train` and `recall` against the calls that do their work."""
    with tempfile.TemporaryDirectory() as name:
        scratch, lines = Path(name), transcript("auto").gold.lines()
        for count in (100, len(lines)):
            (file := scratch / "text.txt").write_text("\n".join(lines[:count]), encoding="utf-8")
            yield from _segmenting(file, scratch / "found.txt", f"{count:,} lines")
        for pictures in ([24, 8, 16], [1500, 200, 500]):
            yield from _training(scratch / f"model-{pictures[0]}", pictures)


def notebooks() -> Iterator[Row]:
    """Each chapter in turn from an empty store, and then Part II's with a parameter changed."""
    with tempfile.TemporaryDirectory() as scratch:
        yield from _chapters(Path(scratch))
