"""The recorded runs on Flickr8k: the shipped encoders, the two recipes, and an unheard voice.

They take about an hour and a half on two cores. Each stays in `_build/learning`, and resumes.
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.timing import Row
from firstwords import tables
from firstwords.errors import require
from firstwords.grounding.encoders import ENCODERS
from firstwords.grounding.pairs import perceive
from firstwords.grounding.reports import (
    learning_curves,
    race,
    recall_by_voice,
    recalls,
    time_to_match,
)
from firstwords.grounding.saved import load

FOLDER = Path("_build", "learning")
UNHEARD = "awb"
RUNS = {
    "cnn0": "--test",
    "cnn1": "--test --encoder cnn1 --epochs 4 --batch-size 64",
    "rnn": "--test --encoder rnn --epochs 4 --batch-size 64",
    "paper": "--recipe paper --epochs 13 --initial-weights tapered --normalise",
    "varied": f"--width 0.25 --epochs 2 --unheard {UNHEARD}",
    "unvaried": f"--width 0.25 --epochs 2 --unheard {UNHEARD} --no-augment",
}


def recorded_runs() -> Iterator[Row]:
    """Train what is missing, and write the tables of `book/results/training/` under `tables/`."""
    runs = {}
    for name, options in RUNS.items():
        command = ["firstwords", "train", "--data", "flickr8k", "--out", str(FOLDER / name)]
        done = subprocess.run([sys.executable, "-m", *command, *options.split()], stdout=2)
        require(not done.returncode, f"the run {name} did not finish")
        runs[name], settings = load(FOLDER / name)
    corpus = settings.corpus()
    pairs = perceive(corpus, settings.image_model, ["dev", "test"])
    shipped = [runs[name] for name in ENCODERS]
    recipes = race({"quick": [runs["cnn0"]], "paper": [runs["paper"]]}, pairs["dev"])
    voices = pd.concat(
        recall_by_voice(run, pairs["test"], corpus.test, UNHEARD).assign(augment=run.recipe.augment)
        for run in (runs["varied"], runs["unvaried"])
    )
    tables.save(
        "training",
        learning_curves=learning_curves(shipped, pairs["dev"]).query("measure != 'minutes'"),
        recall=recalls(shipped, pairs["test"]),
        recipes=recipes,
        voices=voices,
    )
    goal, minutes = time_to_match(recipes)
    name = f"to development recall@10 {goal:.1%}, quick vs paper"
    yield Row(name, minutes["quick"], minutes["paper"], "min")
