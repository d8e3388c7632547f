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
import pandas as pd
import pytest
from PIL import Image
from reference.planted import write_corpus

from firstwords import store, tables
from firstwords.cli import main
from firstwords.corpora.speech import aligned_speech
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
    for table in map(pd.read_csv, files):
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
    assert "no TextGrid or other labels" in html
    assert "<i>.wav" in (out / "tables" / chapter / "left_out.csv").read_text()
    assert not any(private in html for private in (str(mine), "<audio", "=a<b>", "&gt;.wav"))
    saved = pd.concat(map(pd.read_csv, (out / "tables" / chapter).glob("*.csv")))
    assert {"filters", "log-mel"} <= set(saved["encoder"])
    assert {"my speech", "more"} <= set(saved["corpus"])
    assert chapter != "selectivity" or "'=a<b>$x$" in set(saved["label"])


def test_part_three_takes_a_users_folder_and_model(out, mine):
    given = {"compared": mine / "more", "encoders": mine / "filters.py", "amounts": 0}
    html = rerun(out, "sound_to_words", **{key: str(value) for key, value in given.items()})
    scores = pd.read_csv(out / "tables" / "sound_to_words" / "scores.csv")
    assert (
        "filters layer" in tables.select(scores, corpus="more", input="trained")["settings"].iloc[0]
    )
    assert str(mine) not in html


def test_the_manuals_sweep_runs(out, tmp_path, monkeypatch):
    manual = (ROOT / "book" / "manual" / "commands.md").read_text(encoding="utf-8")
    file, command = re.search(r"```yaml\n(.*?)```\s*```sh\n./run (.*?)\n", manual, re.S).groups()
    monkeypatch.chdir(tmp_path)
    Path("mine.yml").write_text(file)
    assert main([*command.split(), "--out", str(out)]) == 0
    curves = pd.read_csv(out / "sweep-incremental_learners-memory" / "curves.csv")
    assert (set(curves["memory"]), set(curves["heard"])) == ({1, 100}, {10, 27})


def test_a_users_speech_can_be_heard_when_they_ask(out, mine):
    mine = {
        "corpus": str(mine / "more"),
        "encoders": "flickr8k-rnn",
        "trained": "",
        "media": "true",
    }
    assert rerun(out, "search_semantics", **mine).count("<audio") == 8


def test_training_takes_a_users_list_and_shows_its_photos_only_when_asked(out, tmp_path):
    rows = ["image,caption,split", "=absent.png,a dog,train"]
    for n, split in enumerate(["train"] * 4 + ["dev", "test"] * 2):
        Image.new("RGB", (8, 8), (30 * n, 0, 0)).save(tmp_path / f"{n}.png")
        rows.append(f"{n}.png,a <script>$dog$ `{n}`,{split}")
    (listing := tmp_path / "mine.csv").write_text("\n".join(rows))
    html = rerun(out, "training", corpus=str(listing), encoders="cnn0")
    assert "a &lt;script&gt;$dog$ `2`" in html
    assert "left_out.csv lists: 1." in html
    assert not any(private in html for private in (str(tmp_path), "<audio", 'alt="A photo"'))
    assert "row 2" in (out / "tables" / "training" / "left_out.csv").read_text()
    html = rerun(out, "training", "--media", corpus=str(listing), encoders="cnn0")
    assert all(shown in html for shown in ("<audio", 'alt="A photo"'))


def test_part_two_takes_a_folder_of_chat(out, tmp_path):
    said = ["look at the dog", "the big dog", "look at it", "a big ball"] * 3 + ["xxx it"]
    (tmp_path / "one.cha").write_text("@Begin\n" + "".join(f"*MOT:\t{s} .\n" for s in said))
    html = rerun(out, "beyond_bigrams", corpus=str(tmp_path), vowels="ʊæəɔɪ", runs="1")
    assert f"the folder {tmp_path.name} (with 1 left out): 12 utterances" in html
    assert str(tmp_path) not in html
    assert "unintelligible" in (out / "tables" / "beyond_bigrams" / "left_out.csv").read_text()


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


@pytest.mark.parametrize(
    "chapter", ["unigram_bigram", "prior_vocabulary", "beyond_bigrams", "incremental_learners"]
)
def test_part_two_runs_on_a_corpus_with_no_gold(chapter, out, tmp_path):
    (file := tmp_path / "bare.txt").write_text("\n".join(LINES).replace(" ", ""))
    html = rerun(out, chapter, corpus=str(file))
    assert "the file bare.txt" in html
    assert str(tmp_path) not in html
    saved = pd.concat(map(pd.read_csv, (out / "tables" / chapter).glob("*.csv")))
    assert "word length" in set(saved["measure"])
    assert "F" not in set(saved["measure"])
