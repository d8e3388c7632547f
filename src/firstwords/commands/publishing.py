"""`book`, `chapter`, `notebooks` and `data`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from firstwords.errors import require


def _parameters(args: argparse.Namespace, profile: str, chapter: str) -> dict[str, Any]:
    """A profile's parameters, and `--media` for a chapter that has any to show."""
    from firstwords.publishing.chapters import declared, notebook
    from firstwords.publishing.profiles import profile_parameters

    shown = args.media and "media" in declared(notebook(chapter))
    return profile_parameters(profile, chapter) | ({"media": True} if shown else {})


def _book(args: argparse.Namespace) -> None:
    from firstwords.publishing.book import Edition, build, edition_of
    from firstwords.publishing.chapters import chapters

    apart = args.only == "execute" and args.solutions is not None
    require(not apart, "solutions are left out of the site: give that option with --only render")
    before = edition_of(args.out)
    solutions = before.solutions if args.solutions is None else args.solutions
    if args.only == "render":
        require((args.out / "notebooks").is_dir(), f"{args.out} holds no executed notebooks")
        build(args.out, {}, Edition(before.profile, solutions), strict=args.strict)
    else:
        edition = Edition(args.profile or before.profile, solutions)
        runs = {chapter: _parameters(args, edition.profile, chapter) for chapter in chapters()}
        build(args.out, runs, edition, rendered=not args.only, strict=args.strict, media=args.media)
    print((args.out / ("notebooks" if args.only == "execute" else "html/index.html")).resolve())


def _chapter(args: argparse.Namespace) -> None:
    from firstwords.publishing import chapters
    from firstwords.publishing.book import edition_of

    names = ", ".join(chapters.chapters())
    if not args.name:
        require(args.help, f"name a chapter: {names}")
        return print(f"{args.usage()}\nThe chapters: {names}")
    node, edition = chapters.notebook(args.name), edition_of(args.out)
    parameters = _parameters(args, args.profile or edition.profile, args.name)
    parameters |= chapters.read_parameters(node, args.file) if args.file else {}
    parameters |= chapters.parse_parameters(node, args.parameter)
    if args.help:
        print(f"{args.usage()}\nparameters of {args.name}:")
        for name, each in chapters.declared(node).items():
            print(f"  {name}: {each.annotation} = {parameters.get(name, each.default)!r}")
            print(f"      {each.about}")
    elif args.sweep:
        from firstwords.publishing.sweeps import sweep

        require(len(args.sweep) == 1, "--sweep varies one parameter: give it once")
        swept = chapters.parse_sweep(node, *args.sweep)
        print(sweep(args.out, args.name, parameters, *swept, strict=args.strict, media=args.media))
    else:
        from firstwords.publishing.book import build

        build(args.out, {args.name: parameters}, edition, strict=args.strict, media=args.media)
        print((args.out / "html" / "notebooks" / f"{args.name}.html").resolve())


def _notebooks(args: argparse.Namespace) -> None:
    from firstwords.publishing.students import export

    for file, written in export(args.folder, solutions=args.solutions).items():
        if written:
            print(file)
        else:
            print(f"kept {file}, which was there: move it to get a fresh copy", file=sys.stderr)


def _data(args: argparse.Namespace) -> None:
    from firstwords.corpora import downloads

    if args.name:
        print(
            "built in"
            if args.name == "picture_book"
            else downloads.fetch(args.name, stand_ins=False)
        )
        return
    print(f"{'picture_book':16}{'built in':10}Drawings, with sentences spoken by flite")
    for name, source in downloads.SOURCES.items():
        status = "missing" if downloads.missing(name) else "present"
        print(f"{name:16}{status:10}{source.about}\n{'':26}{downloads.folder(name)}")


def add_to(commands: Any) -> None:
    """Declare these subcommands."""
    book = commands.add_parser("book", help="execute every chapter and render the site")
    book.add_argument("--only", choices=["execute", "render"], help="do just one of the two")
    book.add_argument(
        "--solutions",
        action=argparse.BooleanOptionalAction,
        help="whether the site has the exercises' solutions; default: as in --out, or else yes",
    )
    book.set_defaults(run=_book)

    about = "rerun one chapter and keep the other pages"
    chapter = commands.add_parser("chapter", help=about, add_help=False)
    chapter.add_argument("name", nargs="?", help="such as training or unigram_bigram")
    chapter.add_argument("-h", "--help", action="store_true", help="this, and its parameters")
    chapter.add_argument("-f", "--file", type=Path, help="parameters in YAML or JSON; -p overrides")
    chapter.add_argument("--sweep", action="append", metavar="KEY=A,B,C", help="run once a value")
    pair = {"nargs": 2, "action": "append", "default": [], "metavar": ("KEY", "VALUE")}
    chapter.add_argument("-p", "--parameter", help="a list is written a,b,c", **pair)
    chapter.set_defaults(run=_chapter, usage=chapter.format_help)
    for command in (book, chapter):
        command.add_argument(
            "--profile",
            help="demo, laptop, paper or tiny; default: that of the book in --out, or else demo",
        )
        command.add_argument("--out", type=Path, default="_build/book", help="default: %(default)s")
        command.add_argument("--strict", action="store_true", help="treat warnings as errors")
        command.add_argument(
            "--media",
            action="store_true",
            help="put your corpus's words, sound and photos, and your files' names, on the pages",
        )

    notebooks = commands.add_parser("notebooks", help="write the chapters as .ipynb files")
    notebooks.add_argument("folder", type=Path)
    notebooks.add_argument("--solutions", action="store_true", help="keep those of the exercises")
    notebooks.set_defaults(run=_notebooks)

    data = commands.add_parser("data", help="list the corpora, or download one")
    data.add_argument("name", nargs="?", help="brent, phillips-pearl, flickr8k or flickr_audio")
    data.set_defaults(run=_data)
