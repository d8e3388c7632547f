"""The chapters on a user's own data, which the site neither names nor quotes unless she asks.

Her names and rarer words all hold the letters "zorb". She also says words that the book uses.
"""

import base64
import io
import re
import shutil
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from PIL import Image
from reference.planted import write_corpus

from firstwords import tables
from firstwords.cli import main
from firstwords.corpora.speech import aligned_speech
from firstwords.figures.exercises import RIGHT
from firstwords.privacy import NOTICE
from firstwords.sources import ROOT

AWKWARD = "=zorb<b>$x$"


@pytest.fixture
def out(book, tmp_path):
    return shutil.copytree(book, tmp_path / "zorb book")


def rerun(out, chapter, *flags, **parameters):
    options = [str(text) for pair in parameters.items() for text in ("-p", *pair)]
    assert main(["chapter", chapter, "--strict", "--out", str(out), *flags, *options]) == 0
    return (out / "html" / "notebooks" / f"{chapter}.html").read_text(encoding="utf-8")


def saved(out, chapter):
    return pd.concat(map(tables.read, (out / "tables" / chapter).glob("*.csv")))


def searchable(content):
    """A file, and what it embeds, less base64 and pixels: any short word turns up in those."""
    if content.startswith(b"\x89PNG"):
        with Image.open(io.BytesIO(content)) as image:
            return repr(image.info).encode()
    rest, *parts = re.split(rb";base64,([A-Za-z0-9+/]{40,}={0,2})", content)
    embedded = [searchable(base64.b64decode(part)) for part in parts[::2]]
    return b"\n".join([rest, *parts[1::2], *embedded])


def assert_private(out, chapter, *secrets):
    """Search every file of the site, and what is embedded in it, for the user's names and words."""
    wanted = [text.encode() for text in ("zorb", "Zorb", str(out.parents[1]), *secrets)]
    for file in filter(Path.is_file, (out / "html").rglob("*")):
        content = searchable(file.read_bytes())
        for text in wanted if file.stem == chapter else wanted[:3]:
            assert content.count(text) == 0, f"{file.name} holds {text}"
    html = (out / "html" / "notebooks" / f"{chapter}.html").read_text(encoding="utf-8")
    assert NOTICE in html
    assert not any(media in html for media in ("<audio", "A photo", '"url": "data:'))
    assert not re.search(r"<figcaption>[^<]*(spectrogram|One utterance|taken for|A map of)", html)
    # The scores, their figures and tables, and the exercises stay.
    assert all(kept in html for kept in ("This page ran on", "<img src=", "<a download="))
    for cell in nbformat.read(out / "notebooks" / f"{chapter}.ipynb", 4).cells:
        if "solution" in cell.metadata.tags:
            assert RIGHT in cell.outputs[-1].data["text/html"]


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    """A researcher's folders of recordings, her list of captions, and the manual's own module."""
    folder = tmp_path_factory.mktemp("home")
    (speech,) = aligned_speech("picture_book", utterances=32)
    speech.tokens["label"] = speech.tokens["label"].replace({"a": AWKWARD})
    write_corpus(folder / "my speech" / "zorb the child", speech)
    write_corpus(folder / "zorb more", speech.only(range(20)))
    (folder / "my speech" / "<zorb>.wav").write_text("no sound")
    manual = (ROOT / "book" / "manual" / "analysing.md").read_text(encoding="utf-8")
    module = re.search(r"```python\n(.*model = Filters..)", manual, re.S)[1]
    (folder / "zorb_filters.py").write_text(module)
    rows = ["image,caption,split", "=zorb.png,a dog,train"]
    for n, split in enumerate(["train"] * 8 + ["dev", "test"] * 4):
        Image.new("RGB", (8, 8), (15 * n, 0, 0)).save(folder / f"zorb{n}.png")
        said = "the dog that sees a car" if n % 2 else "a zorb <script>$dog$"
        rows.append(f"zorb{n}.png,{said} `{n}`,{split}")
    (folder / "zorb.csv").write_text("\n".join(rows))
    return folder


@pytest.mark.parametrize("chapter", ["search_semantics", "selectivity", "temporal_dynamics"])
def test_an_analysis_runs_on_a_users_folders_and_model(chapter, out, mine):
    given = {"corpus": mine / "my speech", "compared": mine / "zorb more"}
    html = rerun(out, chapter, **given, model=mine / "zorb_filters.py", encoders="none")
    assert "the recordings in private-corpus-1" in html
    assert_private(out, chapter, "my speech", "<td>the, ", ", the, ", ",word,the,", ",phone,dh,")
    assert "my speech: <zorb>.wav" in (out / "tables" / chapter / "left_out.csv").read_text()
    table = saved(out, chapter)
    assert {"zorb_filters", "log-mel"} <= set(table["encoder"])
    assert {"my speech", "zorb more"} <= set(table["corpus"])
    assert chapter != "selectivity" or AWKWARD in set(table["label"])


def test_a_users_speech_is_named_quoted_and_heard_when_she_asks(out, mine):
    given = {"corpus": mine / "zorb more", "encoders": "flickr8k-rnn", "trained": ""}
    html = rerun(out, "search_semantics", **given, media="true")
    assert html.count("<audio") == 8
    assert "the recordings in zorb more" in html
    assert not any(absent in html for absent in (NOTICE, str(mine), AWKWARD))


def test_part_three_takes_a_users_list_folder_and_model(out, mine):
    given = {"compared": mine / "zorb more", "encoders": mine / "zorb_filters.py", "amounts": 0}
    rerun(out, "sound_to_words", corpus=mine / "zorb.csv", **given)
    assert_private(out, "sound_to_words", "dog that sees", "d ao g", "dog, ")
    scores = tables.read(out / "tables" / "sound_to_words" / "scores.csv")
    settings = tables.select(scores, corpus="zorb more", input="trained")["settings"]
    assert "zorb_filters layer" in settings.iloc[0]


def test_training_takes_a_users_list_and_shows_it_only_when_asked(out, mine):
    html = rerun(out, "training", corpus=mine / "zorb.csv", encoders="cnn0")
    assert_private(out, "training", "dog that sees")
    assert "left_out.csv lists: 1." in html
    assert "row 2" in (out / "tables" / "training" / "left_out.csv").read_text()
    html = rerun(out, "training", "--media", corpus=mine / "zorb.csv", encoders="cnn0")
    shown = ("<audio", 'alt="A photo"', "a zorb &lt;script&gt;$dog$ `2`", "One utterance,")
    assert all(each in html for each in shown)


def test_part_two_takes_a_folder_of_chat(out, tmp_path):
    said = ["look at the dog", "the big dog", "look at it", "a big ball"] * 3 + ["xxx it"]
    (folder := tmp_path / "visits" / "zorb").mkdir(parents=True)
    (folder / "zorb.cha").write_text("@Begin\n" + "".join(f"*MOT:\t{s} .\n" for s in said))
    given = {"corpus": folder.parent, "child": "Zorb", "vowels": "ʊæəɔɪ", "runs": 1}
    html = rerun(out, "beyond_bigrams", **given)
    assert "the folder private-corpus-1 (with 1 left out): 12 utterances" in html
    assert_private(out, "beyond_bigrams", "visits", "ʊ", "<samp>")
    assert "unintelligible" in (out / "tables" / "beyond_bigrams" / "left_out.csv").read_text()


LINES = [
    f"{a} {b} {c}" for a in ("<b>", "$x$") for b in ("&si", "`*`") for c in ("zorb", "bUk")
] * 3


def test_part_two_scores_another_tool_and_quotes_a_file_when_asked(out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.txt").write_text("\n".join(LINES))
    given = {"corpus": "mine.txt", "spaces": "words", "segmentation": "mine.txt"}
    html = rerun(out, "unigram_bigram", "--media", **given)
    assert "the file mine.txt" in html
    assert "&lt;b&gt; (12)" in html
    baselines = tables.read(out / "tables" / "unigram_bigram" / "baselines.csv")
    assert tables.select(baselines, model="other tool", measure="F")["value"].item() == 100


@pytest.mark.parametrize(
    "chapter", ["unigram_bigram", "prior_vocabulary", "beyond_bigrams", "incremental_learners"]
)
def test_part_two_runs_on_a_corpus_with_no_gold(chapter, out, tmp_path):
    (file := tmp_path / "bare.txt").write_text("\n".join(LINES).replace(" ", ""))
    (settings := tmp_path / "zorb.yml").write_text(f"corpus: {file}\n")
    (words := tmp_path / "first words.txt").write_text("zorb\nbUk\n")
    given = {"vocabulary": words} if chapter == "prior_vocabulary" else {}
    html = rerun(out, chapter, "-f", str(settings), **given)
    assert "the file private-corpus-1" in html
    assert_private(out, chapter, "bare.txt", "first words.txt", "$x$", "`*`", "&amp;si")
    measures = set(saved(out, chapter)["measure"])
    assert "word length" in measures
    assert "F" not in measures
