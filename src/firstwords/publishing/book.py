"""The output folder: executed notebooks, their tables and the site, replaced only on success."""

import json
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import nbformat

from firstwords.errors import InputError, require
from firstwords.locks import sole_writer
from firstwords.publishing.chapters import notebook
from firstwords.publishing.execution import execute
from firstwords.publishing.rendering import render
from firstwords.sources import ROOT

MANIFEST = "firstwords.json"  # marks a folder as ours, and names its edition
FORMAT = 1


class Edition(NamedTuple):
    """How a book was built. A chapter that is rerun into it follows suit."""

    profile: str = "demo"
    solutions: bool = True


def edition_of(out: Path) -> Edition:
    """That of the book in a folder; the default if there is none yet."""
    if not (file := out / MANIFEST).is_file():
        return Edition()
    try:
        fields = json.loads(file.read_text(encoding="utf-8"))
        return Edition(**{name: fields[name] for name in Edition._fields if name in fields})
    except (ValueError, TypeError) as error:
        raise InputError(f"{file} is damaged: restore it, or give another --out") from error


def build(
    out: Path,
    runs: Mapping[str, Mapping[str, Any]],
    edition: Edition,
    *,
    rendered: bool = True,
    strict: bool = False,
    media: bool = False,
    root: Path = ROOT,
) -> None:
    """Execute the chapters in `runs` with their parameters, keep the others, and render all.

    `out` ends up with `notebooks/`, `tables/` and, if `rendered`, `html/`.
    """
    with drafting(out.resolve(), edition) as draft:
        tables = draft / "tables"
        for number, (chapter, parameters) in enumerate(runs.items(), start=1):
            with step(f"[{number}/{len(runs)}] {chapter}"):
                shutil.rmtree(tables / chapter, ignore_errors=True)
                node = notebook(chapter, root)
                node = execute(chapter, node, parameters, tables, strict=strict, media=media)
                nbformat.write(node, draft / "notebooks" / f"{chapter}.ipynb")
        if rendered:
            with step("rendering"):
                pages = draft / "notebooks", draft / "html"
                render(root, *pages, solutions=edition.solutions, strict=strict)


@contextmanager
def step(name: str) -> Iterator[None]:
    """Announce some work on standard error, and then its time."""
    print(name, file=sys.stderr)
    start = time.perf_counter()
    yield
    print(f"\r  done in {time.perf_counter() - start:.0f} s", file=sys.stderr)


@contextmanager
def drafting(out: Path, edition: Edition) -> Iterator[Path]:
    """A copy of the book to work on, which takes the book's place if nothing goes wrong."""
    ours = (out / MANIFEST).is_file()
    require(
        ours or not out.exists() or (out.is_dir() and not any(out.iterdir())),
        f"{out} holds files that firstwords did not make: give --out a new or empty folder",
    )
    out.mkdir(parents=True, exist_ok=True)
    manifest, draft = json.dumps({"format": FORMAT, **edition._asdict()}), out / ".draft"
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
            for new in list(draft.glob("[!.]*")):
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
