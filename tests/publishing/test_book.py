"""The real book, executed and rendered at a tiny size with warnings as errors."""

import os
import re
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pytest

from firstwords import store, tables
from firstwords.cli import main
from firstwords.publishing.chapters import chapters
from firstwords.sources import ROOT


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    assert main(["book", "--profile", "tiny", "--strict", "--out", str(folder)]) == 0
    return folder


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
    for table in map(pd.read_csv, files):
        assert list(table.columns[-4:]) == tables.MEASUREMENT
        assert table["value"].notna().any()
        assert not table.duplicated(list(table.columns[:-4])).any()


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


def test_a_second_build_computes_nothing_costly(out):
    def entries():
        return {file: file.stat().st_mtime_ns for file in store.folder().rglob("*.npz")}

    before = entries()
    assert main(["book", "--profile", "tiny", "--out", str(out)]) == 0
    assert entries() == before


def rerun(out, chapter, **parameters):
    options = [text for pair in parameters.items() for text in ("-p", *pair)]
    assert main(["chapter", chapter, "--strict", "--out", str(out), *options]) == 0
    return page(out, chapter)


def test_a_chapter_is_rerun_with_a_list_and_the_other_pages_stay(out):
    others = {chapter: page(out, chapter) for chapter in chapters()[1:]}
    rerun(out, "training", encoders="rnn,cnn1", runs="2")
    recall = pd.read_csv(out / "tables" / "training" / "recall.csv").dropna()
    assert set(zip(recall["encoder"], recall["seed"], strict=True)) == {
        (encoder, seed) for encoder in ("rnn", "cnn1") for seed in (0, 1)
    }
    assert others == {chapter: page(out, chapter) for chapter in others}


LINES = [
    f"{a} {b} {c}" for a in ("<b>", "$x$") for b in ("&si", "`*`") for c in ("dOgi", "bUk")
] * 3


def test_part_two_runs_on_a_users_file_and_scores_another_tool(out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.txt").write_text("\n".join(LINES))
    html = rerun(out, "unigram_bigram", corpus="mine.txt", spaces="words", segmentation="mine.txt")
    assert "the file mine.txt" in html
    assert "&lt;b&gt; (12)" in html
    baselines = pd.read_csv(out / "tables" / "unigram_bigram" / "baselines.csv")
    assert tables.select(baselines, model="other tool", measure="F")["value"].item() == 100


@pytest.mark.parametrize("chapter", ["unigram_bigram", "prior_vocabulary"])
def test_part_two_runs_on_a_corpus_with_no_gold(chapter, out, tmp_path):
    (file := tmp_path / "bare.txt").write_text("\n".join(LINES).replace(" ", ""))
    html = rerun(out, chapter, corpus=str(file))
    assert "the file bare.txt" in html
    assert str(tmp_path) not in html
    saved = pd.concat(map(pd.read_csv, (out / "tables" / chapter).glob("*.csv")))
    assert "word length" in set(saved["measure"])
    assert "F" not in set(saved["measure"])
