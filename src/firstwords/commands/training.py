"""`train` and `recall`."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from firstwords.corpora.text import expanded
from firstwords.errors import choose, require

if TYPE_CHECKING:
    from firstwords.grounding.model import GroundedModel
    from firstwords.grounding.pairs import Pairs
    from firstwords.grounding.settings import Settings

DEFAULTS: dict[str, dict[str, Any]] = {
    "picture_book": {
        "pictures": [1500, 200, 500],
        "image_model": "resnet18",
        "batch_size": 40,
    },
    "flickr8k": {
        "pictures": [6000, 1000, 1000],
        "image_model": "vgg16_fc1",
        "width": 0.5,
        "epochs": 7,
    },
}
DEFAULTS["flickr_audio"] = DEFAULTS["flickr8k"]
_RECIPE = ("width", "epochs", "batch_size", "learning_rate", "augment", "bfloat16")
_MODEL = ("initial_weights", "normalise")  # A run that has begun keeps these.


def _defaults(data: str) -> dict[str, Any]:
    """A user's own corpus is trained like Flickr8k, on all its pictures."""
    if data in DEFAULTS or not (expanded(data).exists() or Path(data).suffix):
        return DEFAULTS[choose("corpus", data, DEFAULTS)]
    return DEFAULTS["flickr8k"] | {"pictures": [10**9] * 3}


def _train(args: argparse.Namespace) -> None:
    from firstwords.grounding import processes
    from firstwords.grounding.folders import earlier_run, train_into
    from firstwords.grounding.recipes import named_recipe
    from firstwords.grounding.settings import Settings

    chosen = _defaults(args.data)
    usual_folder = Path("_build", "models", f"{Path(args.data).resolve().stem}-{args.encoder}")
    folder = expanded(args.out or usual_folder)
    if begun := earlier_run(folder):
        chosen = chosen | {name: getattr(begun.recipe, name) for name in _MODEL}
    chosen = chosen | {name: value for name, value in vars(args).items() if value is not None}

    recipe = named_recipe(args.recipe, **{name: chosen.get(name) for name in _RECIPE + _MODEL})
    data = args.data, chosen["pictures"], chosen["image_model"]
    settings = Settings(
        args.encoder, recipe, args.seed, *data, args.unheard, encoding=args.encoding
    )
    with processes.joined():
        if train_into(folder, settings, test=args.test):
            print(folder.resolve())


def _recall(args: argparse.Namespace) -> None:
    from firstwords.grounding import provenance
    from firstwords.grounding.cards import VOICE_PARTS
    from firstwords.grounding.pairs import by_voice, perceive, spoken_by
    from firstwords.grounding.reports import recall_of
    from firstwords.grounding.saved import load

    run, settings = load(args.model)
    model = run.untrained if args.untrained else run.trained
    source = _with_data(settings, args.data) if args.data else settings.located()
    pictures, encoding = args.pictures or source.pictures, args.encoding or source.encoding
    corpus = replace(source, pictures=pictures, encoding=encoding).corpus()
    if corpus.left_out:
        example = ": ".join(corpus.left_out[0])
        print(f"captions left out: {len(corpus.left_out):,}, such as {example}", file=sys.stderr)
    split = corpus.splits[choose("split", args.split, corpus.splits)]
    (pairs,) = perceive(corpus, settings.image_model, [args.split]).values()

    title, unheard = (
        f"{source.data}, {args.split} split",
        provenance.unheard_voice(settings, corpus),
    )
    if args.voice:
        pairs = pairs.only(spoken_by(split, args.voice))
        require(pairs.speech, f"{args.voice} says no caption of the {args.split} split")
    if args.json:
        if unheard and not args.voice:
            note = f"these scores mix heard voices with the unheard one: see --voice {unheard}"
            print(note, file=sys.stderr)
        recall: dict[str, dict[int, float]] = {}
        for row in recall_of(model, pairs).itertuples():
            recall.setdefault(row.direction, {})[row.k] = row.value
        print(json.dumps(recall))
    elif unheard and not args.voice:
        for name, part in by_voice(pairs, split, unheard).items():
            _print_recall(f"{title}, {VOICE_PARTS[name]}", model, part)
    else:
        _print_recall(title, model, pairs)


def _with_data(settings: "Settings", data: str) -> "Settings":
    """Settings that read this corpus. One that cannot be the model's own has its default size."""
    same = data == settings.data or (not settings.data and data not in DEFAULTS)
    pictures = settings.pictures if same else _defaults(data)["pictures"]
    return replace(settings, data=data, pictures=pictures, unheard="")


def _print_recall(title: str, model: "GroundedModel", pairs: "Pairs") -> None:
    from firstwords.grounding.cards import in_percent
    from firstwords.grounding.reports import KS, recall_by_chance, recall_of

    print(f"{title}: {len(pairs.images):,} pictures, {len(pairs.speech):,} utterances")
    if pairs.labels is not None:
        print("any picture or caption with the query's label is a right answer")
    rows = [["recall, % (95% CI)", *(f"@{k}" for k in KS)]]
    found, luck = recall_of(model, pairs), recall_by_chance(pairs)
    for way in found["direction"].unique():
        rows.append([way, *in_percent(found[found["direction"] == way])])
        rows.append(["  by chance", *in_percent(luck[luck["direction"] == way])])
    for row in rows:
        print("".join(f"{cell:22}" for cell in row).rstrip())


def sizes(text: str) -> list[int]:
    """Read `a,b,c`."""
    return [int(part) for part in text.split(",")]


def add_to(commands: Any) -> None:
    """Declare these subcommands."""
    train = commands.add_parser("train", help="train one model, alone or under torchrun")
    train.add_argument("--encoder", default="cnn0", help="cnn0 (default), cnn1 or rnn")
    train.add_argument(
        "--data",
        default="picture_book",
        help="picture_book (default), flickr8k, flickr_audio or a path",
    )
    train.add_argument("--out", type=Path, help="default: _build/models/DATA-ENCODER")
    train.add_argument("--recipe", default="quick", help="quick (default) or paper")
    train.add_argument("--width", type=float, help="a share of the paper's; default: by corpus")
    train.add_argument("--epochs", type=int, help="default: by corpus")
    train.add_argument("--batch-size", type=int, help="of all processes; default: the recipe's")
    train.add_argument("--learning-rate", type=float, help="default: the recipe's")
    train.add_argument("--initial-weights", help="tapered or ordinary; default: the recipe's")
    switch = {"action": argparse.BooleanOptionalAction}
    train.add_argument("--augment", help="vary the voices; default: the recipe's", **switch)
    train.add_argument(
        "--normalise", help="centre and scale the inputs; default: the recipe's", **switch
    )
    train.add_argument("--bfloat16", help="default: where the device has it", **switch)
    train.add_argument("--seed", type=int, default=0, help="default: 0")
    train.add_argument("--image-model", help="resnet18 or vgg16_fc1; default: by corpus")
    train.add_argument(
        "--unheard", default="", metavar="VOICE", help="leave this voice or speaker out"
    )
    train.add_argument("--test", action="store_true", help="score the test split for the card")
    train.set_defaults(run=_train)

    recall = commands.add_parser("recall", help="a model's recall@1, 5 and 10 in both directions")
    recall.add_argument("model", help="a folder of 'train', or flickr8k-cnn0, -cnn1 or -rnn")
    recall.add_argument("--data", help="default: what the model was trained on")
    recall.add_argument("--split", default="test", help="train, dev or test (default)")
    recall.add_argument("--voice", help="only the captions that this voice says")
    recall.add_argument("--untrained", action="store_true", help="score the untrained twin")
    recall.add_argument("--json", action="store_true")
    recall.set_defaults(run=_recall)
    for command in (train, recall):
        about = "at most so many pictures of each split"
        command.add_argument("--pictures", type=sizes, metavar="TRAIN,DEV,TEST", help=about)
        command.add_argument(
            "--encoding", default="", help="of a CSV list that is not UTF-8, such as cp1252"
        )
