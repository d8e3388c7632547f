"""The real book, executed and rendered at a tiny size with warnings as errors."""

import os
import re
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pytest
from reference.planted import write_corpus

from firstwords import store, tables
from firstwords.cli import main
from firstwords.corpora.speech import aligned_speech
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


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    """A researcher's folder of recordings, with awkward words, and the manual's own module."""
    folder, (speech,) = (
        tmp_path_factory.mktemp("home"),
        aligned_speech("picture_book", utterances=32),
    )
    speech.tokens["label"] = speech.tokens["label"].replace({"the": "=a<b>$x$", "a": "=a<b>$x$"})
    write_corpus(folder / "my speech", speech)
    write_corpus(folder / "more", speech.only(range(20)))
    (folder / "my speech" / "<i>.wav").write_text("no sound")
    manual = (ROOT / "book" / "manual" / "analysing.md").read_text(encoding="utf-8")
    (folder / "filters.py").write_text(
        re.search(r"```python\n(.*model = Filters..)", manual, re.S)[1]
    )
    return folder


@pytest.mark.parametrize("chapter", ["search_semantics", "selectivity", "temporal_dynamics"])
def test_an_analysis_runs_on_a_users_folder_and_model_and_keeps_them_private(chapter, out, mine):
    given = {"corpus": mine / "my speech", "model": mine / "filters.py", "compared": mine / "more"}
    html = rerun(out, chapter, **{k: str(path) for k, path in given.items()}, encoders="none")
    assert "the recordings in my speech" in html
    assert "&lt;i&gt;.wav" in html
    assert not any(private in html for private in (str(mine), "<audio", "=a<b>"))
    saved = pd.concat(map(pd.read_csv, (out / "tables" / chapter).glob("*.csv")))
    assert {"filters", "log-mel"} <= set(saved["encoder"])
    assert {"my speech", "more"} <= set(saved["corpus"])
    assert chapter != "selectivity" or "'=a<b>$x$" in set(saved["label"])


def test_the_picture_book_can_be_heard_and_a_users_speech_when_they_ask(out, mine):
    assert "<audio" in rerun(out, "temporal_dynamics", encoders="flickr8k-rnn")
    mine = {
        "corpus": str(mine / "more"),
        "encoders": "flickr8k-rnn",
        "trained": "",
        "media": "true",
    }
    assert rerun(out, "search_semantics", **mine).count("<audio") == 8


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


@pytest.mark.parametrize("chapter", ["unigram_bigram", "prior_vocabulary", "incremental_learners"])
def test_part_two_runs_on_a_corpus_with_no_gold(chapter, out, tmp_path):
    (file := tmp_path / "bare.txt").write_text("\n".join(LINES).replace(" ", ""))
    html = rerun(out, chapter, corpus=str(file))
    assert "the file bare.txt" in html
    assert str(tmp_path) not in html
    saved = pd.concat(map(pd.read_csv, (out / "tables" / chapter).glob("*.csv")))
    assert "word length" in set(saved["measure"])
    assert "F" not in set(saved["measure"])
