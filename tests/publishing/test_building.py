"""The publishing machinery, on a book of two very short chapters."""

import shutil
import signal
import subprocess
import sys

import pytest
from filelock import FileLock

from firstwords import tables
from firstwords.cli import main
from firstwords.errors import InputError
from firstwords.publishing.book import Edition, build, edition_of
from firstwords.publishing.chapters import notebook, parse_sweep
from firstwords.publishing.failure import BuildError
from firstwords.publishing.profiles import profile_parameters
from firstwords.publishing.students import export
from firstwords.publishing.sweeps import sweep
from firstwords.sources import ROOT

DEMO = Edition()
FORMAT_1 = ROOT / "tests" / "fixtures" / "format1" / "output_folder"
HEADER = (ROOT / "notebooks" / "training.py").read_text(encoding="utf-8").partition("# %%")[0]
CHAPTER = """# %% [markdown]
# # A chapter
#
# See [the next](two) and [the first page](../book/introduction.md).

# %% tags=["parameters"]
# What to divide by.
by: list[int] = [1]
# What to say.
text: str = "{text}"

# %%
import sys, warnings
from firstwords.errors import require
from firstwords.figures import page
print("working" * 2, file=sys.stderr)

# %%
require(by != [-1], "by cannot be that")
if by == [2]:
    warnings.warn("two")
page.say(f"{{text}} {{600 // sum(by)}}")

# %%
import pandas as pd
from firstwords import tables
tables.save("{text}", shares=pd.DataFrame({{"text": ["NA"], "value": [600 // sum(by)]}}))

# %% tags=["solution"]
page.say("the secret")
"""
CONTENTS = """format: jb-book
root: book/introduction
parts: [{caption: Part, chapters: [{file: notebooks/one}, {file: notebooks/two}]}]
"""


@pytest.fixture
def root(tmp_path):
    (root := tmp_path / "sources" / "notebooks").mkdir(parents=True)
    for name in ("one", "two"):
        (root / f"{name}.py").write_text(HEADER + CHAPTER.format(text=name))
    shutil.copytree(ROOT / "book" / "static", root.parent / "book" / "static")
    shutil.copy(ROOT / "_config.yml", root.parent)
    (root.parent / "_toc.yml").write_text(CONTENTS)
    (root.parent / "book" / "introduction.md").write_text("# A book")
    return root.parent


def read(out, chapter):
    return (out / "html" / "notebooks" / f"{chapter}.html").read_text(encoding="utf-8")


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("[!.]*") if file.is_file()}


def test_a_rerun_changes_one_page_and_a_failure_changes_none(root, tmp_path, capfd):
    out, sources = tmp_path / "out", snapshot(root)
    build(out, {"one": {}, "two": {}}, DEMO, root=root)
    other = read(out, "two")
    assert "one 600" in read(out, "one")
    assert "workingworking" in capfd.readouterr().err
    assert "workingworking" not in other

    (out / "notes.txt").write_text("mine")
    parameters = {"by": [1, 2], "text": '<script>$x$ `y` "\\'}
    build(out, {"one": parameters}, DEMO, root=root, strict=True)
    assert "&lt;script&gt;$x$ `y` &quot;\\ 200" in read(out, "one")
    assert read(out, "two") == other
    assert (out / "notes.txt").read_text() == "mine"

    good = snapshot(out)
    with pytest.raises(BuildError, match=r"chapter two, code cell 4 \(require.*ZeroDivisionError"):
        build(out, {"one": {}, "two": {"by": [0]}}, DEMO, root=root)
    assert snapshot(out) == good
    assert snapshot(root) == sources


def test_a_users_mistake_in_a_cell_is_one_line_and_strict_makes_a_warning_fail(root, tmp_path):
    options = {"edition": DEMO, "root": root, "rendered": False}
    with pytest.raises(InputError, match=r"^chapter one, code cell 4: by cannot be that$"):
        build(tmp_path / "out", {"one": {"by": [-1]}}, **options)
    with pytest.raises(BuildError, match="UserWarning: two"):
        build(tmp_path / "out", {"one": {"by": [2]}}, strict=True, **options)


def test_executing_and_rendering_can_run_apart(root, tmp_path):
    build(tmp_path / "node", {"one": {}}, DEMO, root=root, rendered=False)
    assert not (tmp_path / "node" / "html").exists()
    out = (tmp_path / "node").rename(tmp_path / "laptop")
    build(out, {}, DEMO, root=root, strict=True)
    assert "one 600" in read(out, "one")
    assert "Not run yet" in read(out, "two")


def test_strict_rendering_fails_on_a_broken_link(root, tmp_path):
    (root / "book" / "introduction.md").write_text("# A book\n\n[gone](gone.md)")
    with pytest.raises(BuildError, match="gone"):
        build(tmp_path / "out", {}, DEMO, root=root, strict=True)


def test_a_folder_of_the_users_or_in_use_is_left_alone(root, tmp_path):
    with pytest.raises(InputError, match="did not make"):
        build(root, {}, DEMO, root=root)
    build(out := tmp_path / "out", {}, DEMO, root=root, rendered=False)
    with FileLock(out / ".lock"), pytest.raises(InputError, match="another run"):
        build(out, {}, DEMO, root=root)


def started(root, out, change=""):
    """A build of chapter two in a process of its own, after a change to its Python."""
    script = f"""import os, pathlib, resource, sys
from firstwords.publishing.book import Edition, build
root, out = map(pathlib.Path, sys.argv[1:])
{change}
build(out, {{"two": {{"by": [3]}}}}, Edition(), root=root, rendered=False)"""
    command = [sys.executable, "-c", script, root, out]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True)


DIE = "lambda *_: os.killpg(0, 9)"
MISHAPS = {
    "killed while writing": f"import nbformat; nbformat.write = {DIE}",
    "killed with the old notebooks moved away": f"""replace = pathlib.Path.replace
pathlib.Path.replace = lambda a, b: ({DIE} if a.name == "notebooks" else replace)(a, b)""",
    "the disk is full": "resource.setrlimit(resource.RLIMIT_FSIZE, (900, 900))",
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_build_that_dies_loses_no_chapter(mishap, root, tmp_path):
    options = {"edition": DEMO, "root": root, "rendered": False}
    build(out := tmp_path / "out", {"one": {}}, **options)
    good = snapshot(out)
    assert started(root, out, MISHAPS[mishap]).wait(120) == (
        -signal.SIGKILL if "killed" in mishap else 1
    )
    build(out, {}, **options)
    assert snapshot(out) == good
    assert not (out / ".draft").exists()


def test_plain_jupyter_book_executes_chapters_and_fails_with_them(root):
    command = ["jupyter-book", "build", ".", "-W"]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    assert "two 600" in read(root / "_build", "two")
    (root / "notebooks" / "two.py").write_text(
        HEADER + CHAPTER.replace("[1]", "[0]").format(text="two")
    )
    assert subprocess.run(command, cwd=root, capture_output=True).returncode != 0


def test_a_students_notebook_runs_anywhere_has_no_solution_and_is_never_overwritten(root, tmp_path):
    one, two = export(folder := tmp_path / "class", root=root)
    assert "See [the next](two.ipynb) and the first page." in one.read_text()
    command = ["papermill", one, result := tmp_path / "result.ipynb", "-p", "text", "hello"]
    subprocess.run(command, check=True, capture_output=True, cwd=folder)
    assert "hello 600" in result.read_text()
    assert "secret" not in result.read_text()
    one.write_text("my work")
    two.unlink()
    assert export(folder, solutions=True, root=root) == {one: False, two: True}
    assert one.read_text() == "my work"
    assert "secret" in two.read_text()


def test_a_book_without_solutions_has_none_in_any_file_of_its_site(root, tmp_path):
    build(out := tmp_path / "out", {"one": {}}, Edition(solutions=False), root=root)
    assert not edition_of(out).solutions  # so a chapter that is rerun into it has none either
    site = snapshot(out / "html")
    assert b"one 600" in site[out / "html" / "_sources" / "notebooks" / "one.ipynb"]
    assert not [file for file, content in site.items() if b"the secret" in content]
    assert b"secret" not in site[out / "html" / "searchindex.js"]


def test_a_sweep_gathers_the_tables_and_leaves_the_book_alone(root, tmp_path):
    build(out := tmp_path / "out", {"one": {}}, DEMO, root=root, rendered=False)
    book, node = snapshot(out), notebook("one", root)
    folder = sweep(out, "one", {}, *parse_sweep(node, "by=4, [1,2]"), root=root)
    shares = tables.read(folder / "shares.csv")
    assert shares.iloc[:, :3].values.tolist() == [["4", "NA", 150], ["1,2", "NA", 200]]
    assert "one 200" in (folder / "2-1,2.ipynb").read_text()
    swept = snapshot(out)
    assert book.items() <= swept.items()
    with pytest.raises(BuildError, match="ZeroDivisionError"):
        sweep(out, "one", {}, "by", [[0]], root=root)
    assert snapshot(out) == swept
    folder = sweep(out, "one", {}, "text", ["=a/b"], root=root)
    assert (
        (folder / "shares.csv").read_text().startswith("swept text,text,value,low,high,n\n'=a/b,")
    )


def test_an_output_folder_of_format_1_keeps_its_edition_pages_and_tables(root, tmp_path):
    out = shutil.copytree(FORMAT_1, tmp_path / "out")
    old = snapshot(out)
    assert edition_of(out) == Edition("laptop", solutions=False)
    build(out, {}, edition_of(out), root=root, strict=True)
    assert "7 words were counted" in read(out, "one")
    assert old.items() <= snapshot(out).items()


@pytest.mark.parametrize(
    ("folder", "options", "profile"),
    [("laptop", [], "laptop"), ("laptop", ["--profile", "demo"], "demo"), ("new", [], "demo")],
)
def test_a_book_keeps_its_profile_unless_another_is_asked_for(
    folder, options, profile, tmp_path, monkeypatch
):
    builds = []
    monkeypatch.setattr("firstwords.publishing.book.build", lambda *args, **_: builds.append(args))
    shutil.copytree(FORMAT_1, tmp_path / "laptop")
    assert main(["book", "--out", str(tmp_path / folder), *options]) == 0
    ((_, runs, edition),) = builds
    assert edition.profile == profile
    assert runs["training"] == profile_parameters(profile, "training")


def test_a_damaged_manifest_is_named(tmp_path, capsys):
    (tmp_path / "firstwords.json").write_text('{"format": 1, "prof')
    assert main(["book", "--out", str(tmp_path)]) == 2
    assert "firstwords.json is damaged" in capsys.readouterr().err


def test_a_chapter_that_knows_nothing_of_privacy_publishes_no_file_of_the_users(root, tmp_path):
    (file := tmp_path / "xqname.txt").write_text("xqword")
    cells = """# %% tags=["parameters"]
# A file.
file: str = ""
# %%
from pathlib import Path
from firstwords.figures import page
print(file)
page.say(f"There are {len(Path(file).read_text())} letters.")
page.say(Path(file).read_text())
Path(file).read_text()
"""
    (root / "notebooks" / "one.py").write_text(HEADER + cells)
    build(out := tmp_path / "out", {"one": {"file": str(file)}}, DEMO, root=root, rendered=False)
    published = (out / "notebooks" / "one.ipynb").read_text()
    assert "There are 6 letters." in published
    assert "--media" in published
    assert not any(private in published for private in ("xqname", "xqword"))
