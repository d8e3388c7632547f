"""`segment` and `score`."""

import argparse
import json
import math
import sys
from pathlib import Path
from typing import Any

from firstwords.errors import require


def _check_output(output: Path, *inputs: Path | None) -> None:
    """Refuse now, and not after the run, an output that cannot or must not be written."""
    writable = output.parent.is_dir() and not output.is_dir()
    require(writable, f"cannot write {output}: give -o a file in a folder that exists")
    for file in inputs:
        same = file and file.exists() and output.exists() and output.samefile(file)
        require(not same, f"{output} is an input: choose another -o")


def _segment(args: argparse.Namespace) -> None:
    from firstwords.corpora.text import read_lines, write_lines
    from firstwords.corpora.transcripts import parse, parse_vocabulary
    from firstwords.progress import track
    from firstwords.segmentation.chains import segment
    from firstwords.segmentation.models import Vocabulary, named_model
    from firstwords.segmentation.sampler import schedule

    output = None if str(args.output) == "-" else args.output
    if output:
        _check_output(output, args.file, args.vocabulary)
    settings = ("alpha0", "alpha1", "p_stop", "phonemes", "backoff")
    model = named_model(args.model, **{name: getattr(args, name) for name in settings})
    sampler = args.sampler or ("site" if args.boost or args.backoff == "types" else "block")
    use = {name: value for name in ("boost", "count") if (value := getattr(args, name)) is not None}
    for name in use:
        require(args.vocabulary, f"--{name} needs a --vocabulary")
    plan, lines = schedule(sampler, args.sweeps), read_lines(args.file)
    text, known = parse(lines, str(args.file), spaces=args.spaces, units=args.units), Vocabulary()
    if args.vocabulary:
        words = parse_vocabulary(read_lines(args.vocabulary), str(args.vocabulary), text.corpus)
        if absent := [word for word in words if not set(word) <= set(text.corpus.alphabet)]:
            note = f"{len(absent)} of {len(words)} known words have units that the corpus lacks"
            print(f"{note}, such as {''.join(absent[0])!r}", file=sys.stderr)
        known = Vocabulary(tuple(words), **(use or {"count": 10.0}))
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
    write_lines(output, [found.get(number, "") for number in range(1, len(lines) + 1)])


def _score(args: argparse.Namespace) -> None:
    from firstwords.corpora.text import read_lines
    from firstwords.corpora.transcripts import parse_segmentation, parse_words
    from firstwords.segmentation.scores import score

    lines = read_lines(args.segmented)  # first: an earlier stage of a pipe may be writing the gold
    text = parse_words(read_lines(args.gold), str(args.gold))
    found = parse_segmentation(lines, str(args.segmented), text)
    assert text.gold is not None
    scores = {name: None if math.isnan(x) else x for name, x in score(found, text.gold).items()}
    if args.json:
        print(json.dumps(scores))
    else:
        print(
            *(f"{name}\t{x if x is None else f'{x:.4g}'}" for name, x in scores.items()), sep="\n"
        )


def add_to(commands: Any) -> None:
    """Declare these subcommands."""
    segment = commands.add_parser("segment", help="find the words in a corpus")
    option = segment.add_argument
    option("file", type=Path, help="one utterance a line; - is standard input")
    option("-o", "--output", type=Path, default="-", help="default: standard output")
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
    use("--count", type=float, help="times each known word was heard; default: 10")
    use("--boost", type=float, help="use known words as the paper does, with this b (may be inf)")
    segment.set_defaults(run=_segment)

    score = commands.add_parser("score", help="the twelve scores of wordseg-eval")
    score.add_argument("segmented", type=Path, help="- is standard input")
    score.add_argument("gold", type=Path)
    score.add_argument("--json", action="store_true", help="at full precision")
    score.set_defaults(run=_score)
