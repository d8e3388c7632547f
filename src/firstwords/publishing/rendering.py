"""Turning executed notebooks and the book's pages into a site, with jupyter-book."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
import yaml

from firstwords.publishing.chapters import chapters, notebook
from firstwords.publishing.failure import BuildError
from firstwords.publishing.students import without_solutions


def render(root: Path, executed: Path, html: Path, *, solutions: bool, strict: bool) -> None:
    """Write the site to `html`, from a staged copy of the sources, running nothing.

    A chapter with no notebook in `executed` is shown without results, and says so.
    """
    with tempfile.TemporaryDirectory(prefix="firstwords-") as scratch:
        stage = Path(scratch)
        shutil.copytree(root / "book", stage / "book", copy_function=shutil.copyfile)
        shutil.copyfile(root / "_toc.yml", stage / "_toc.yml")
        config = yaml.safe_load((root / "_config.yml").read_text(encoding="utf-8"))
        config["execute"] = {"execute_notebooks": "off"}
        (stage / "_config.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
        (stage / "notebooks").mkdir()
        for chapter in chapters(root):
            if (file := executed / f"{chapter}.ipynb").exists():
                node = nbformat.read(file, nbformat.NO_CONVERT)
            else:
                node = notebook(chapter, root)
                note = f"**Not run yet.** `firstwords chapter {chapter}` fills in the results."
                node.cells.insert(1, nbformat.v4.new_markdown_cell(note))
            nbformat.write(
                node if solutions else without_solutions(node), stage / "notebooks" / file.name
            )
        command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
        options = ["-q", "-W", "--keep-going"] if strict else ["-q"]
        result = subprocess.run(
            [*command, ".", *options], cwd=stage, capture_output=True, text=True
        )
        if result.returncode:
            raise BuildError(f"jupyter-book failed:\n{result.stdout}{result.stderr}")
        sys.stderr.write(result.stderr)
        shutil.move(stage / "_build" / "html", html)
