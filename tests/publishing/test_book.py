"""The real book, executed and rendered at a tiny size with warnings as errors."""

import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest

from firstwords import store, tables
from firstwords.cli import main
from firstwords.figures.exercises import RIGHT, WAITING
from firstwords.publishing.chapters import chapters
from firstwords.sources import ROOT


@pytest.fixture(scope="module")
def out(book, tmp_path_factory):
    """A copy to rerun chapters into."""
    return shutil.copytree(book, tmp_path_factory.mktemp("copy") / "book")


def page(out, chapter):
    return (out / "html" / "notebooks" / f"{chapter}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("chapter", chapters())
def test_a_chapter_names_its_data_draws_figures_and_saves_tidy_tables(chapter, out):
    html = page(out, chapter)
    assert re.search("This page ran on [^.]*picture book", html)
    assert "<figcaption>" in html
    for private in (out, ROOT, sys.prefix, os.environ["FIRSTWORDS_CACHE"]):
        assert f"{private}/" not in html
    files = list((out / "tables" / chapter).glob("*.csv"))
    assert files
    for table in map(tables.read, files):
        assert list(table.columns[-4:]) == tables.MEASUREMENT
        assert table["value"].notna().any()
        assert not table.duplicated(list(table.columns[:-4])).any()


@pytest.mark.parametrize("chapter", chapters())
def test_a_chapter_has_three_exercises_whose_solutions_pass_and_no_stray_output(chapter, out):
    cells = nbformat.read(out / "notebooks" / f"{chapter}.ipynb", 4).cells
    for tag, verdict in {"exercise": WAITING, "solution": RIGHT}.items():
        own = [cell for cell in cells if tag in cell.metadata.tags]
        assert len(own) >= 3
        assert all(verdict in cell.outputs[-1].data["text/html"] for cell in own)
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert {output.output_type for output in outputs} == {"display_data"}
    assert all(fact in page(out, chapter) for fact in ("<dt>Seed</dt><dd>0", "firstwords 0."))


class Links(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.found = []
        self.feed(file.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.found += [(tag, value) for name, value in attributes if name in ("src", "href")]


def test_the_site_loads_nothing_from_a_network_and_has_no_broken_link(out):
    pages = [out / "html" / "index.html", *out.glob("html/[bn]*/**/*.html")]
    for file in pages:
        for tag, address in Links(file).found:
            parts = urlsplit(address)
            if parts.netloc:
                assert tag == "a", f"{file.name} loads {address}"
            elif parts.path and not parts.scheme:
                assert (file.parent / parts.path).exists(), f"{file.name} links to {address}"
    assert "_static/mathjax/tex-svg-full.js" in page(out, "training")


def test_with_a_copy_of_the_store_nothing_is_computed_and_neither_flite_nor_a_model_is_needed(
    book, tmp_path
):
    def entries():
        return {file: file.stat().st_mtime_ns for file in copy.rglob("*.npz")}

    copy = shutil.copytree(store.folder(), tmp_path / "handed out")
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nsys.modules.update(timm=None, spacy=None, sentence_transformers=None)\n"
        "sys.addaudithook(lambda e, args: e == 'ctypes.dlopen' and 'flite' in str(args) and 1 / 0)"
    )
    before, env = entries(), {"FIRSTWORDS_CACHE": str(copy), "PYTHONPATH": str(tmp_path)}
    command = [sys.executable, "-m", "firstwords", "book", "--profile", "tiny", "--only", "execute"]
    subprocess.run(command, check=True, cwd=tmp_path, env=os.environ | env)
    assert entries() == before


def rerun(out, chapter, *flags, **parameters):
    options = [text for pair in parameters.items() for text in ("-p", *pair)]
    assert main(["chapter", chapter, "--strict", "--out", str(out), *flags, *options]) == 0
    return page(out, chapter)


def test_a_chapter_is_rerun_with_a_list_and_the_other_pages_stay(out):
    others = {chapter: page(out, chapter) for chapter in chapters()[1:]}
    rerun(out, "training", encoders="rnn,cnn1", runs="2")
    recall = tables.read(out / "tables" / "training" / "recall.csv").dropna()
    assert set(zip(recall["encoder"], recall["seed"], strict=True)) == {
        (encoder, seed) for encoder in ("rnn", "cnn1") for seed in (0, 1)
    }
    assert others == {chapter: page(out, chapter) for chapter in others}


def test_the_manuals_sweep_runs(out, tmp_path, monkeypatch):
    manual = (ROOT / "book" / "manual" / "commands.md").read_text(encoding="utf-8")
    file, command = re.search(r"```yaml\n(.*?)```\s*```sh\n./run (.*?)\n", manual, re.S).groups()
    monkeypatch.chdir(tmp_path)
    Path("mine.yml").write_text(file)
    assert main([*command.split(), "--out", str(out)]) == 0
    curves = tables.read(out / "sweep-incremental_learners-memory" / "curves.csv")
    assert (set(curves["memory"]), set(curves["heard"])) == ({1, 100}, {10, 27})
