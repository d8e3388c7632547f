"""A model's card: what it learned from, on what terms, how, and how well."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict

import pandas as pd

from firstwords.corpora.captions import CaptionedPictures
from firstwords.grounding.pairs import Pairs, by_voice
from firstwords.grounding.recipes import RECIPES
from firstwords.grounding.reports import recalls
from firstwords.grounding.runs import Run
from firstwords.grounding.settings import Settings

VOICE_PARTS = {"heard": "heard voices", "unheard": "unheard voice"}
TERMS = {
    "flickr8k": "Flickr8k (Hodosh, Young & Hockenmaier 2013) is for non-commercial research and "
    "teaching, so use this model for those alone. It holds no photo and no caption.",
    "picture_book": "The drawings are by OpenMoji, CC BY-SA 4.0.",
}
TERMS["flickr_audio"] = (
    f"{TERMS['flickr8k']} The recordings (Harwath & Glass 2015) are CC BY-SA 4.0."
)


def _data(settings: Settings, corpus: CaptionedPictures) -> str:
    """Cards get passed on, and the description of a user's own corpus names her file."""
    about = corpus.description
    if settings.own_corpus:
        speech = "their recordings" if corpus.train.recordings else "captions spoken by flite"
        about = f"a user's own pictures, with {speech}"
    return f"{about}; {len(corpus.train.pictures):,} training pictures"


def _voices(settings: Settings, corpus: CaptionedPictures) -> str:
    """flite's voices by name. No person is named."""
    if corpus.train.recordings:
        return "those of its recordings" + ", less one speaker" * bool(settings.unheard)
    voices = sorted({line.voice for line in corpus.train.lines} - {settings.unheard})
    return f"{', '.join(voices)}. All are synthetic: it has heard no person"


def _rows(part: str, pairs: Pairs, run: Run) -> Iterator[str]:
    """The rows of the card's table for a split, or a part of one."""
    for (way, model), rows in recalls([run], pairs).groupby(["direction", "model"], sort=False):
        cells = [part, f"{len(pairs.images):,}", way.replace("_", " "), model, *in_percent(rows)]
        yield f"| {' | '.join(cells)} |"


def in_percent(table: pd.DataFrame) -> list[str]:
    """Each row's value in percent, with its interval if it has one."""
    return [
        f"{value:.1f}" + f" ({low:.1f}–{high:.1f})" * bool(low < high)
        for value, low, high in 100 * table[["value", "low", "high"]].to_numpy()
    ]


def card(
    run: Run, settings: Settings, corpus: CaptionedPictures, scored: Mapping[str, Pairs], k: int
) -> str:
    """The card in Markdown, with the recall in some splits. Recall@k chose the model's epoch.

    A voice that was left out of training is scored apart in the test split.
    """
    recipe = asdict(run.recipe)
    name = min(RECIPES, key=lambda n: len(asdict(RECIPES[n]).items() - recipe.items()))
    del recipe["bfloat16"]  # It says what was allowed, not what the device had.
    facts = {
        "Data": _data(settings, corpus),
        "Voices": _voices(settings, corpus),
        "Pictures": f"seen as the frozen features {settings.image_model}",
        "Terms": TERMS.get(settings.data, "Those of the data that it learned from"),
        "Width": f"{run.recipe.width:g} of the paper's; "
        f"{sum(weight.numel() for weight in run.trained.parameters()):,} weights in half precision",
        "Recipe": f"{name}: {', '.join(f'{key} {value}' for key, value in recipe.items())}",
        "Seed": f"{run.seed}, from which the untrained twin is rebuilt",
        "Chosen": f"at the epoch with the best development recall@{k} (mean of both directions)",
    }
    if any(pairs.labels is not None for pairs in scored.values()):
        facts["Right answers"] = "any picture or caption with the query's label"
    parts = dict(scored)
    if settings.unheard and "test" in parts:
        voices = by_voice(parts.pop("test"), corpus.test, settings.unheard)
        parts |= {f"test, {VOICE_PARTS[name]}": part for name, part in voices.items()}
        spoken = len(voices["unheard"].speech) if "unheard" in voices else 0
        facts["Unheard voice"] = f"says {spoken:,} of {len(corpus.test.lines):,} test captions"

    title = "a user's own corpus" if settings.own_corpus else corpus.name
    lines = [f"# {run.encoder.upper()} on {title}", ""]
    lines += [f"- **{key}:** {fact.rstrip('.')}." for key, fact in facts.items()]
    lines += ["", "Recall in percent within a whole split, with 95% intervals:", ""]
    lines += ["| Split | Pictures | Direction | Model | @1 | @5 | @10 |", "|---" * 7 + "|"]
    for part, pairs in parts.items():
        lines += _rows(part, pairs, run)
    return "\n".join(lines) + "\n"
