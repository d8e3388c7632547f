"""`segment` and `score`."""

import argparse
import functools
import json
import math
import sys
from collections.abc import Collection
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from firstwords.commands.outputs import STANDARD, check_outputs
from firstwords.corpora.text import expanded, read_lines, write_lines
from firstwords.errors import require

if TYPE_CHECKING:
    from firstwords.corpora.phonemes import Corpus, Segmentation
    from firstwords.corpora.reading import Reading
    from firstwords.corpora.transcripts import Transcript
    from firstwords.segmentation.methods import Method
    from firstwords.segmentation.models import Vocabulary


_SETTINGS = (
    *("alpha0", "alpha1", "alpha2", "discount", "inferred", "p_stop", "phonemes", "backoff"),
    *("sweeps", "chains", "revisits", "memory", "decay", "forget"),
    *("direction", "threshold", "rate"),
)
_LEARNING = (
    *("model", "sampler", "vowels", "vocabulary", "count", "boost", "train", "save"),
    *_SETTINGS,
)


def _reading(args: argparse.Namespace) -> "Reading":
    from firstwords.corpora.reading import Reading

    return Reading(**{field.name: getattr(args, field.name) for field in fields(Reading)})


def _read(file: Path, how: "Reading", known: Collection[str] = ()) -> tuple["Transcript", int]:
    """A corpus, and how many lines answer it. What is left out is counted on standard error."""
    from firstwords.corpora.reading import read_text

    text, lines = read_text(file, how, known)
    if text.left_out:
        note = f"{file}: {len(text.left_out):,} left out, which --left-out FILE lists"
        print(f"{note}, such as {': '.join(text.left_out[0])}", file=sys.stderr)
    return text, lines


def _read_for(
    args: argparse.Namespace, heard: Collection[str], syllables: bool
) -> tuple["Transcript", int]:
    """The file to be segmented, in the kind of units that a learner has heard."""
    units, spaces = "syllables" if syllables else "phonemes", args.spaces or "words" * syllables
    require(
        args.units in ("", units) or spaces == "units",
        f"the learner has heard {units}: leave out --units",
    )
    text, lines = _read(args.file, replace(_reading(args), spaces=spaces, units=units), heard)
    new = sorted(set(text.corpus.alphabet) - set(heard))
    require(
        len(new) < len(text.corpus.alphabet),
        f"the learner has heard no unit of {args.file}: use the same symbols and --spaces",
    )
    if new:
        share = f"{len(new)} of the {len(text.corpus.alphabet)} units of {args.file}"
        print(f"the learner has never heard {share}, such as {new[0]!r}", file=sys.stderr)
    return text, lines


def _vocabulary(args: argparse.Namespace, corpus: "Corpus") -> "Vocabulary":
    from firstwords.corpora.transcripts import parse_vocabulary
    from firstwords.segmentation.models import Vocabulary

    use = {name: value for name in ("boost", "count") if (value := getattr(args, name)) is not None}
    for name in use:
        require(args.vocabulary, f"--{name} needs a --vocabulary")
    if not args.vocabulary:
        return Vocabulary()
    lines = read_lines(args.vocabulary, encoding=args.encoding)
    words = parse_vocabulary(lines, str(args.vocabulary), corpus)
    if absent := [word for word in words if not set(word) <= set(corpus.alphabet)]:
        note = f"{len(absent)} of {len(words)} known words have units that the corpus lacks"
        print(f"{note}, such as {''.join(absent[0])!r}", file=sys.stderr)
    return Vocabulary(tuple(words), **use)


def _with_vowels(method: "Method", text: "Transcript", args: argparse.Namespace) -> "Method":
    """The best model for a text. Its vowels are noted on standard error."""
    from firstwords.segmentation.grammar import grammar_for

    grammar = grammar_for(text, args.vowels, args.units)
    if vowels := grammar.fitted(text.corpus, 0).vowels:
        mend = ", or give --vowels" * (args.vowels is None)
        print(f"taking these for vowels{mend}: {' '.join(vowels)}", file=sys.stderr)
    return replace(method, model=grammar)


def _learn(args: argparse.Namespace) -> tuple["Transcript", int, "Segmentation"]:
    """Learn from the file, or from `--train`, and segment the file."""
    from firstwords.progress import track
    from firstwords.segmentation.methods import named_method

    model, kept = args.model or "bigram", args.train or args.save
    one_site = model in ("unigram", "bigram") and (args.boost or args.backoff == "types")
    settings = {name: getattr(args, name) for name in _SETTINGS}
    method = named_method(model, args.sampler or ("site" if one_site else None), **settings)
    require(
        args.vowels is None or model == "best", f"the {model} model has no vowels: leave it out"
    )
    require(not (kept and args.boost), "a boost is no model, and cannot be kept: use --count")
    lessons, lines = _read(args.train or args.file, _reading(args))
    text, heard = lessons, lessons.corpus.alphabet
    if args.train:
        text, lines = _read_for(args, heard, lessons.syllables)
    if model == "best":
        method = _with_vowels(method, lessons, args)
    known = _vocabulary(args, replace(text.corpus, alphabet=(*heard, *text.corpus.alphabet)))
    watch = functools.partial(track, label="sampling", total=getattr(method.how, "sweeps", None))
    found = method.segment(
        lessons.corpus, seed=args.seed, vocabulary=known, watch=watch, for_other_text=bool(kept)
    )
    if not kept:
        return text, lines, found
    learner = replace(method.learner(found, known), syllables=lessons.syllables)
    if learner.model != method.model:
        plain = type(learner.model).__name__.lower()
        print(f"the words that were found are kept as a plain {plain} learner", file=sys.stderr)
    if args.save:
        from firstwords.segmentation.saved import save

        save(args.save, learner)
    return text, lines, learner.segment(text.corpus, seed=args.seed) if args.train else found


def _segment(args: argparse.Namespace) -> None:
    from firstwords.corpora.reading import is_spelt

    if args.save:
        plain = args.save != STANDARD and (args.save.is_file() or not args.save.exists())
        require(plain, f"{args.save} is no ordinary file: give --save one")
    dictionary = None if args.lexicon in ("", "cmudict", "letters") else expanded(args.lexicon)
    check_outputs(
        {"-o": args.output, "--gold": args.gold, "--left-out": args.left_out, "--save": args.save},
        [args.file, args.vocabulary, args.train, args.load, dictionary],
    )
    spelt = is_spelt(args.file, _reading(args))
    require(
        spelt or not args.gold, "--gold is for CHAT, or spelling with a --lexicon: leave it out"
    )
    if args.load:
        from firstwords.segmentation.saved import load

        for name in _LEARNING:
            option = name.replace("_", "-")
            require(getattr(args, name) is None, f"a loaded learner is fixed: leave out --{option}")
        learner = load(args.load)
        text, lines = _read_for(args, learner.units, learner.syllables)
        segmentation = learner.segment(text.corpus, seed=args.seed)
    else:
        text, lines, segmentation = _learn(args)
    results = [(args.output, _line_for_line(segmentation, text, lines))]
    if args.gold and text.gold:
        results.append((args.gold, _line_for_line(text.gold, text, lines)))
    if args.left_out:
        results.append((args.left_out, [": ".join(item) for item in text.left_out]))
    # Standard output comes last, since a reader such as `head` may end the command there.
    for file, content in sorted(results, key=lambda result: result[0] == STANDARD):
        write_lines(None if file == STANDARD else file, content)


def _line_for_line(words: "Segmentation", text: "Transcript", lines: int) -> list[str]:
    """Each utterance on the line that it came from."""
    found = dict(zip(text.numbers, words.lines(), strict=True))
    return [found.get(number, "") for number in range(1, lines + 1)]


def _score(args: argparse.Namespace) -> None:
    from firstwords.corpora.transcripts import parse_segmentation, parse_words
    from firstwords.segmentation.scores import score

    check_outputs({"the scores": STANDARD}, [args.segmented, args.gold])
    # This comes first: an earlier stage of a pipe may still be writing the gold.
    lines = read_lines(args.segmented, encoding=args.encoding)
    gold = read_lines(args.gold, encoding=args.encoding)
    text = parse_words(gold, str(args.gold), punctuation=args.punctuation)
    found = parse_segmentation(lines, str(args.segmented), text, punctuation=args.punctuation)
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
    option("file", type=expanded, help="one utterance a line; - is standard input; or CHAT files")
    option("-o", "--output", type=expanded, default="-", help="default: standard output")
    option("--spaces", default="", metavar="units|words", help="what the file's spaces part")
    option("--units", default="", metavar="phonemes|syllables", help="of tagged or / text")
    option("--lexicon", default="", help="for ordinary spelling: cmudict, letters or a file")
    option("--speakers", default="", help="CHAT only: all, or codes or roles; default: the adults")
    option("--child", default="", help="CHAT only: a target child's name or folder")
    option("--ages", default="", metavar="FROM-TO", help="CHAT only: the child's age in months")
    option(
        "--gold", type=expanded, help="write the true words of spelt text, as phonemes, to score by"
    )
    option("--left-out", type=expanded, help="list the utterances that were left out, and why")
    option(
        "--model",
        help="bigram (default), best, unigram, trigram, bidirectional, "
        "ngs1, ngs2, ngs3, mbdp, tp or random",
    )
    option("--vowels", metavar="SYMBOLS", help="best only; default: inferred from the corpus")
    option("--sampler", help="block (default) or site; or online: greedy, sampled or decayed")
    option("--sweeps", type=int, help="default: 200 for block, 20000 for site, 150 for best")
    option("--chains", type=int, help="give the consensus of so many; default: none, 4 for best")
    option("--seed", type=int, default=0)
    option("--alpha0", type=float, help="default: 20 for unigram, 3000 for bigram; online, 10000")
    option("--alpha1", type=float, help="all but unigram; default: 100; online, 10000")
    option("--alpha2", type=float, help="trigram only; default: 100")
    option("--discount", type=float, help="Pitman and Yor's, at every level; default: 0")
    option("--inferred", action="store_const", const=True, help="learn each α, discount and p#")
    option("--p-stop", type=float, help="p#; default: 0.5 for unigram, 0.2 for bigram and online")
    option("--phonemes", help="uniform (default) or empirical")
    option("--backoff", help="bigram only: tables (default), or types as in the paper")
    option("--revisits", type=int, help="decayed only: after each utterance; default: 40")
    option("--memory", type=int, help="decayed only: utterances within reach; default: 100")
    option("--decay", type=float, help="decayed only: the power of an utterance's age; default: 1")
    option("--forget", type=int, help="online only: count just so many recent utterances")
    option("--direction", help="of tp (forward), or of bidirectional's second model (backward)")
    option("--threshold", help="tp only: relative (default) or absolute")
    option("--rate", type=float, help="random only: the chance of a boundary; default: 0.5")
    option(
        "--train", type=expanded, help="learn from this corpus, and apply the learner to the file"
    )
    option("--save", type=expanded, help="write the learner to this JSON file")
    option("--load", type=expanded, help="apply a saved learner, which does not change")
    option("--vocabulary", type=expanded, help="words known beforehand, one a line")
    use = segment.add_mutually_exclusive_group().add_argument
    use("--count", type=float, help="times each known word was heard; default: 10")
    use("--boost", type=float, help="use known words as the paper does, with this b (may be inf)")
    segment.set_defaults(run=_segment)

    score = commands.add_parser("score", help="the twelve scores of wordseg-eval")
    score.add_argument("segmented", type=expanded, help="- is standard input")
    score.add_argument("gold", type=expanded)
    score.add_argument("--json", action="store_true", help="at full precision")
    score.set_defaults(run=_score)

    for command in (segment, score):
        command.add_argument(
            "--punctuation",
            default="",
            metavar="drop|phonemes",
            help="in a text of phonemes: drop it, or take every sign for a phoneme",
        )
        command.add_argument(
            "--encoding",
            default="",
            metavar="[FILE=]NAME,...",
            help="of all inputs, or of the one named; default: UTF-8, or as a byte-order mark says",
        )
