"""The output folder: executed notebooks, their tables and the site, replaced only on success."""

import json
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat

from firstwords.errors import require
from firstwords.locks import sole_writer
from firstwords.publishing.chapters import notebook
from firstwords.publishing.execution import execute
from firstwords.publishing.rendering import render
from firstwords.sources import ROOT

MANIFEST = "firstwords.json"  # marks a folder as ours, and names the profile of its book
FORMAT = 1


def profile_of(out: Path) -> str:
    """The profile that the book in a folder was built with; `demo` if there is none yet."""
    file = out / MANIFEST
    return json.loads(file.read_text(encoding="utf-8"))["profile"] if file.exists() else "demo"


def build(
    out: Path,
    runs: Mapping[str, Mapping[str, Any]],
    *,
    profile: str,
    rendered: bool = True,
    strict: bool = False,
    root: Path = ROOT,
) -> None:
    """Execute the chapters in `runs` with their parameters, keep the others, and render all.

    `out` ends up with `notebooks/`, `tables/` and, if `rendered`, `html/`.
    """
    with _draft(out.resolve(), profile) as draft:
        for number, (chapter, parameters) in enumerate(runs.items(), start=1):
            with _step(f"[{number}/{len(runs)}] {chapter}"):
                shutil.rmtree(draft / "tables" / chapter, ignore_errors=True)
                node = notebook(chapter, root)
                node = execute(chapter, node, parameters, draft / "tables", strict=strict)
                nbformat.write(node, draft / "notebooks" / f"{chapter}.ipynb")
        if rendered:
            with _step("rendering"):
                render(root, draft / "notebooks", draft / "html", strict=strict)


@contextmanager
def _step(name: str) -> Iterator[None]:
    print(name, file=sys.stderr)
    start = time.perf_counter()
    yield
    print(f"\r  done in {time.perf_counter() - start:.0f} s", file=sys.stderr)


@contextmanager
def _draft(out: Path, profile: str) -> Iterator[Path]:
    """A copy of the book to work on, which takes the book's place if nothing goes wrong."""
    ours = (out / MANIFEST).is_file()
    require(
        ours or not out.exists() or (out.is_dir() and not any(out.iterdir())),
        f"{out} holds files that firstwords did not make: give --out a new or empty folder",
    )
    out.mkdir(parents=True, exist_ok=True)
    manifest, draft = json.dumps({"format": FORMAT, "profile": profile}), out / ".draft"
    if not ours:
        (out / MANIFEST).write_text(manifest, encoding="utf-8")
    with sole_writer(out):
        _clear(draft)  # what a killed build left
        try:
            for part in ("notebooks", "tables"):
                (out / part).mkdir(exist_ok=True)
                shutil.copytree(out / part, draft / part)
            (draft / MANIFEST).write_text(manifest, encoding="utf-8")
            yield draft
            for new in list(draft.iterdir()):
                if (out / new.name).is_dir():
                    (out / new.name).rename(draft / f"old-{new.name}")
                new.replace(out / new.name)
        finally:
            _clear(draft)


def _clear(draft: Path) -> None:
    """Remove a draft, but first put back any part of the book whose successor never arrived."""
    for old in draft.glob("old-*"):
        if not (place := draft.parent / old.name.removeprefix("old-")).exists():
            old.rename(place)
    shutil.rmtree(draft, ignore_errors=True)


def export(folder: Path, names: list[str], root: Path = ROOT) -> list[Path]:
    """Write chapters as `.ipynb` files, and return the files. None is overwritten."""
    files = {name: folder / f"{name}.ipynb" for name in names}
    for file in files.values():
        require(not file.exists(), f"{file} exists already: move it, or choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name, file in files.items():
        nbformat.write(notebook(name, root), file)
    return list(files.values())
