"""The `firstwords` command. Each subcommand imports only what it needs."""

import argparse
import json
import math
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from firstwords.errors import InputError, require
from firstwords.publishing.failure import BuildError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")


def _book(args: argparse.Namespace) -> None:
    from firstwords.publishing.book import build, profile_of
    from firstwords.publishing.chapters import chapters
    from firstwords.publishing.profiles import profile_parameters

    if args.only == "render":
        require((args.out / "notebooks").is_dir(), f"{args.out} holds no executed notebooks")
        build(args.out, {}, profile=profile_of(args.out), strict=args.strict)
    else:
        runs = {chapter: profile_parameters(args.profile, chapter) for chapter in chapters()}
        build(args.out, runs, profile=args.profile, rendered=not args.only, strict=args.strict)
    print((args.out / ("notebooks" if args.only == "execute" else "html/index.html")).resolve())


def _chapter(args: argparse.Namespace) -> None:
    from firstwords.publishing.book import build, profile_of
    from firstwords.publishing.chapters import declared, notebook, parse_parameters
    from firstwords.publishing.profiles import profile_parameters

    node, profile = notebook(args.name), profile_of(args.out)
    parameters = profile_parameters(args.profile or profile, args.name)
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
        print("built in" if args.name == "picture_book" else downloads.fetch(args.name))
        return
    print(f"{'picture_book':14}{'built in':10}Drawings, with sentences spoken by flite")
    for name, source in downloads.SOURCES.items():
        status = "missing" if downloads.missing(name) else "present"
        print(f"{name:14}{status:10}{source.about}\n{'':24}{downloads.folder(name)}")


def _segment(args: argparse.Namespace) -> None:
    from firstwords.corpora.text import read_lines, write_lines
    from firstwords.corpora.transcripts import parse, parse_vocabulary
    from firstwords.progress import track
    from firstwords.segmentation.chains import segment
    from firstwords.segmentation.models import Vocabulary, named_model
    from firstwords.segmentation.sampler import schedule

    if args.output:
        inputs = [file.resolve() for file in (args.file, args.vocabulary) if file]
        require(
            args.output.resolve() not in inputs, f"{args.output} is an input: choose another -o"
        )
        writable = args.output.parent.is_dir() and not args.output.is_dir()
        require(writable, f"cannot write {args.output}: give -o a file in a folder that exists")
    settings = ("alpha0", "alpha1", "p_stop", "phonemes", "backoff")
    model = named_model(args.model, **{name: getattr(args, name) for name in settings})
    sampler = args.sampler or ("site" if args.boost or args.backoff == "types" else "block")
    plan, lines = schedule(sampler, args.sweeps), read_lines(args.file)
    text, known = parse(lines, str(args.file), spaces=args.spaces, units=args.units), Vocabulary()
    if args.vocabulary:
        words = parse_vocabulary(read_lines(args.vocabulary), str(args.vocabulary), text.corpus)
        use = {"count": args.count} if args.boost is None else {"boost": args.boost}
        known = Vocabulary(tuple(words), **use)
    require(args.vocabulary or args.boost is None, "--boost needs a --vocabulary")
    chain = segment(
        text.corpus,
        model,
        sampler=sampler,
        sweeps=plan.sweeps,
        seed=args.seed,
        vocabulary=known,
        watch=lambda sweeps: track(sweeps, "sampling", total=plan.sweeps),
    )
    found = dict(zip(text.numbers, chain.segmentation.lines(), strict=True))
    write_lines(args.output, [found.get(number, "") for number in range(1, len(lines) + 1)])


def _score(args: argparse.Namespace) -> None:
    from firstwords.corpora.text import read_lines
    from firstwords.corpora.transcripts import parse_segmentation, parse_words
    from firstwords.segmentation.scores import score

    text = parse_words(read_lines(args.gold), str(args.gold))
    found = parse_segmentation(read_lines(args.segmented), str(args.segmented), text)
    assert text.gold is not None
    scores = {name: None if math.isnan(x) else x for name, x in score(found, text.gold).items()}
    if args.json:
        print(json.dumps(scores))
    else:
        print(
            *(f"{name}\t{x if x is None else f'{x:.4g}'}" for name, x in scores.items()), sep="\n"
        )


def _segmenting_commands(commands: Any) -> None:
    segment = commands.add_parser("segment", help="find the words in a corpus")
    option = segment.add_argument
    option("file", type=Path, help="one utterance a line; - is standard input")
    option("-o", "--output", type=Path, help="default: standard output")
    option("--spaces", default="", metavar="units|words", help="what the file's spaces part")
    option("--units", default="", metavar="phonemes|syllables", help="of tagged or / text")
    option("--model", default="bigram", help="bigram (default) or unigram")
    option("--sampler", help="block (default), or site: the paper's, one boundary at a time")
    option("--sweeps", type=int, help="default: 200 for block, 20000 for site")
    option("--seed", type=int, default=0)
    option("--alpha0", type=float, help="default: 20 for unigram, 3000 for bigram")
    option("--alpha1", type=float, help="bigram only; default: 100")
    option("--p-stop", type=float, help="p#; default: 0.5 for unigram, 0.2 for bigram")
    option("--phonemes", help="uniform (default) or empirical")
    option("--backoff", help="bigram only: tables (default), or types as in the paper")
    option("--vocabulary", type=Path, help="words known beforehand, one a line")
    use = segment.add_mutually_exclusive_group().add_argument
    use("--count", type=float, default=10.0, help="times each known word was heard; default: 10")
    use("--boost", type=float, help="use known words as the paper does, with this b (may be inf)")
    segment.set_defaults(run=_segment)

    score = commands.add_parser("score", help="the twelve scores of wordseg-eval")
    score.add_argument("segmented", type=Path, help="- is standard input")
    score.add_argument("gold", type=Path)
    score.add_argument("--json", action="store_true", help="at full precision")
    score.set_defaults(run=_score)


def _publishing_commands(commands: Any) -> None:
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

    notebooks = commands.add_parser("notebooks", help="write the chapters as .ipynb files")
    notebooks.add_argument("folder", type=Path)
    notebooks.set_defaults(run=_notebooks)

    data = commands.add_parser("data", help="list the corpora, or download one")
    data.add_argument("name", nargs="?", help="brent or flickr8k")
    data.set_defaults(run=_data)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0, 1 if a build failed, or 2 for a mistake in the input."""
    parser = _Parser("firstwords", description="How could an infant find words in speech?")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _publishing_commands(commands)
    _segmenting_commands(commands)
    try:
        args = parser.parse_args(arguments)
        args.run(args)
    except BrokenPipeError:  # such as `| head`; Python would flush the dead pipe again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError, BuildError) as error:
        print(f"firstwords: {error}", file=sys.stderr)
        return 1 if isinstance(error, BuildError) else 2
    except KeyboardInterrupt:
        return 130
    return 0
