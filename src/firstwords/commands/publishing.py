"""`book`, `chapter`, `notebooks` and `data`."""

import argparse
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
    from firstwords.publishing.book import build, profile_of
    from firstwords.publishing.chapters import chapters

    if args.only == "render":
        require((args.out / "notebooks").is_dir(), f"{args.out} holds no executed notebooks")
        build(args.out, {}, profile=profile_of(args.out), strict=args.strict)
    else:
        runs = {chapter: _parameters(args, args.profile, chapter) for chapter in chapters()}
        build(args.out, runs, profile=args.profile, rendered=not args.only, strict=args.strict)
    print((args.out / ("notebooks" if args.only == "execute" else "html/index.html")).resolve())


def _chapter(args: argparse.Namespace) -> None:
    from firstwords.publishing.book import build, profile_of
    from firstwords.publishing.chapters import declared, notebook, parse_parameters

    node, profile = notebook(args.name), profile_of(args.out)
    parameters = _parameters(args, args.profile or profile, args.name)
    parameters |= parse_parameters(node, args.parameter)
    if args.list:
        for name, each in declared(node).items():
            print(f"{name}: {each.annotation} = {parameters.get(name, each.default)!r}")
            print(f"    {each.about}")
        return
    build(args.out, {args.name: parameters}, profile=profile, strict=args.strict)
    print((args.out / "html" / "notebooks" / f"{args.name}.html").resolve())


def _notebooks(args: argparse.Namespace) -> None:
    from firstwords.publishing.book import export
    from firstwords.publishing.chapters import chapters

    print(*export(args.folder, chapters()), sep="\n")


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
    book.add_argument("--profile", default="demo", help="demo (default), laptop, paper or tiny")
    book.add_argument("--only", choices=["execute", "render"], help="do just one of the two")
    book.set_defaults(run=_book)

    chapter = commands.add_parser("chapter", help="rerun one chapter and keep the other pages")
    chapter.add_argument("name", help="such as training or unigram_bigram")
    pair = {"nargs": 2, "action": "append", "default": [], "metavar": ("KEY", "VALUE")}
    chapter.add_argument("-p", "--parameter", help="a list is written a,b,c", **pair)
    chapter.add_argument("--profile", help="default: that of the book in --out, or else demo")
    chapter.add_argument("--list", action="store_true", help="show the parameters; run nothing")
    chapter.set_defaults(run=_chapter)
    for command in (book, chapter):
        command.add_argument("--out", type=Path, default="_build/book", help="default: %(default)s")
        command.add_argument("--strict", action="store_true", help="treat warnings as errors")
        command.add_argument("--media", action="store_true", help="embed your sound and photos")

    notebooks = commands.add_parser("notebooks", help="write the chapters as .ipynb files")
    notebooks.add_argument("folder", type=Path)
    notebooks.set_defaults(run=_notebooks)

    data = commands.add_parser("data", help="list the corpora, or download one")
    data.add_argument("name", nargs="?", help="brent, phillips-pearl, flickr8k or flickr_audio")
    data.set_defaults(run=_data)
