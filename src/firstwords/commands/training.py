"""`train` and `recall`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from firstwords.errors import choose, require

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


def _defaults(data: str) -> dict[str, Any]:
    """A user's own corpus is trained like Flickr8k, on all its pictures."""
    if data in DEFAULTS or not (Path(data).expanduser().exists() or Path(data).suffix):
        return DEFAULTS[choose("corpus", data, DEFAULTS)]
    return DEFAULTS["flickr8k"] | {"pictures": [10**9] * 3}


def _train(args: argparse.Namespace) -> None:
    given = {name: value for name, value in vars(args).items() if value is not None}
    chosen = _defaults(args.data) | given

    from firstwords.grounding import processes
    from firstwords.grounding.folders import train_into
    from firstwords.grounding.recipes import named_recipe
    from firstwords.grounding.settings import Settings

    recipe = named_recipe(args.recipe, **{name: chosen.get(name) for name in _RECIPE})
    data = args.data, chosen["pictures"], chosen["image_model"]
    settings = Settings(args.encoder, recipe, args.seed, *data, args.unheard)
    folder = args.out or Path(
        "_build", "models", f"{Path(args.data).resolve().stem}-{args.encoder}"
    )
    with processes.joined():
        if train_into(folder, settings, test=args.test):
            print(folder.resolve())


def _recall(args: argparse.Namespace) -> None:
    from firstwords.corpora.catalogue import captioned_pictures
    from firstwords.grounding.pairs import perceive, spoken_by
    from firstwords.grounding.retrieval import chance
    from firstwords.grounding.saved import load
    from firstwords.grounding.training import search

    run, settings = load(args.model)
    data = args.data or settings.data
    usual = settings.pictures if data == settings.data else _defaults(data)["pictures"]
    corpus = captioned_pictures(data, args.pictures or usual)
    if corpus.left_out:
        example = ": ".join(corpus.left_out[0])
        print(f"captions left out: {len(corpus.left_out):,}, such as {example}", file=sys.stderr)
    (pairs,) = perceive(corpus, settings.image_model, [args.split]).values()
    if args.voice:
        pairs = pairs.only(spoken_by(corpus.splits[args.split], args.voice))
        require(pairs.speech, f"{args.voice} says no caption of the {args.split} split")
    found = search(run.untrained if args.untrained else run.trained, pairs)
    ks, pool = (1, 5, 10), len(pairs.images)
    recall = {way: {k: float((ranks <= k).mean()) for k in ks} for way, ranks in found.items()}
    if args.json:
        print(json.dumps(recall))
        return
    print(f"{data}, {args.split} split: {pool:,} pictures, {len(pairs.speech):,} utterances")
    print(f"{'recall':16}{'@1':>8}{'@5':>8}{'@10':>8}{'chance @10':>12}")
    for way, values in recall.items():
        luck = chance(pairs.picture_of, pool, 10)[way]
        print(f"{way:16}{''.join(f'{value:8.1%}' for value in values.values())}{luck:12.1%}")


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
    switch = {"action": argparse.BooleanOptionalAction}
    train.add_argument("--augment", help="vary the voices; default: the recipe's", **switch)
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
