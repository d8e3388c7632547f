"""A model's card: what it learned from, on what terms, how, and how well."""

from collections.abc import Mapping
from dataclasses import asdict

import pandas as pd

from firstwords.corpora.captions import CaptionedPictures
from firstwords.grounding.recipes import RECIPES
from firstwords.grounding.runs import Run
from firstwords.grounding.settings import Settings

TERMS = {
    "flickr8k": "Flickr8k (Hodosh, Young & Hockenmaier 2013) is for non-commercial research and "
    "teaching, so use this model for those alone. It holds no photo and no caption.",
    "picture_book": "The drawings are by OpenMoji, CC BY-SA 4.0.",
}
TERMS["flickr_audio"] = (
    f"{TERMS['flickr8k']} The recordings (Harwath & Glass 2015) are CC BY-SA 4.0."
)


def card(
    run: Run, settings: Settings, corpus: CaptionedPictures, recalls: Mapping[str, pd.DataFrame]
) -> str:
    """The card in Markdown. `recalls` holds the table of `reports.recalls` for some splits."""
    recipe = asdict(run.recipe)
    name = min(RECIPES, key=lambda n: len(asdict(RECIPES[n]).items() - recipe.items()))
    del recipe["bfloat16"]  # It says what was allowed, not what the device had.
    voices = sorted({line.voice for line in corpus.train.lines} - {settings.unheard})
    synthetic = f"{', '.join(voices)}. All are synthetic: it has heard no person"
    facts = {
        "Data": f"{corpus.description}; {len(corpus.train.pictures):,} training pictures",
        "Voices": "those of its recordings" if corpus.train.recordings else synthetic,
        "Pictures": f"seen as the frozen features {settings.image_model}",
        "Terms": TERMS.get(corpus.name, "Those of the data that it learned from"),
        "Width": f"{run.recipe.width:g} of the paper's; "
        f"{sum(weight.numel() for weight in run.trained.parameters()):,} weights in half precision",
        "Recipe": f"{name}: {', '.join(f'{key} {value}' for key, value in recipe.items())}",
        "Seed": f"{run.seed}, from which the untrained twin is rebuilt",
        "Chosen": "at the epoch with the best development recall@10 (mean of both directions)",
    }
    lines = [f"# {run.encoder.upper()} on {corpus.name}", ""]
    lines += [f"- **{key}:** {fact.rstrip('.')}." for key, fact in facts.items()]
    lines += ["", "Recall in percent within a whole split, with 95% intervals:", ""]
    lines += ["| Split | Pictures | Direction | Model | @1 | @5 | @10 |", "|---" * 7 + "|"]
    for split, table in recalls.items():
        for (way, model), rows in table.groupby(["direction", "model"], sort=False):
            cells = [split, f"{len(corpus.splits[split].pictures):,}", way.replace("_", " "), model]
            for value, low, high in 100 * rows[["value", "low", "high"]].to_numpy():
                cells.append(f"{value:.1f}" + f" ({low:.1f}–{high:.1f})" * bool(low < high))
            lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"
