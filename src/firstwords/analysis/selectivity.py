"""Whether each layer's activations tell phones, syllables and words apart."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from firstwords import intervals
from firstwords.analysis.activations import token_means
from firstwords.analysis.measures import battery
from firstwords.errors import require
from firstwords.grounding.model import GroundedModel
from firstwords.parallel import in_parallel
from firstwords.store import Arrays, Stored

UNITS = ("phone", "syllable", "word")
HELD_OUT = 0.2


def sample_tokens(
    alignments: pd.DataFrame, texts: Sequence[str], *, least: int, most: int, seed: int
) -> pd.DataFrame:
    """Keep the types with at least `least` tokens, and at most `most` tokens of each.

    The new column `held_out` marks the tokens of a fifth of the sentences. Utterances of one
    sentence stay together, so no probe is tested on a sentence that it was fitted on.
    """
    require(2 <= least <= most, f"need 2 <= min_tokens <= max_tokens, not {least} and {most}")
    rng = np.random.default_rng(seed)
    sentences, sentence_of = np.unique(texts, return_inverse=True)
    held_out = rng.permutation(len(sentences)) < HELD_OUT * len(sentences)
    shuffled = alignments.sample(frac=1, random_state=rng)
    types = shuffled.groupby(["unit", "label"])
    tokens = shuffled[(types["start"].transform("size") >= least) & (types.cumcount() < most)]
    tokens = tokens.assign(held_out=held_out[sentence_of[tokens["utterance"]]])
    for unit in UNITS:
        own = tokens[tokens["unit"] == unit]
        require(
            own[~own["held_out"]]["label"].nunique() >= 2 and own["held_out"].any(),
            f"too few {unit} types have {least} tokens: lower min_tokens, or use more utterances",
        )
    return tokens.sort_index().reset_index(drop=True)


def selectivity(
    model: GroundedModel | None,
    speech: Sequence[np.ndarray],
    tokens: pd.DataFrame,
    *,
    tokens_each: int,
    seed: int,
) -> pd.DataFrame:
    """The four measures for each layer and unit. With no model, those of the log-mel input."""
    arrays = intervals.columns(tokens.to_dict("records"))
    return pd.DataFrame(_selectivity(model, speech, arrays, tokens_each, seed))


def baselines(
    speech: Sequence[np.ndarray], tokens: pd.DataFrame, *, tokens_each: int, seed: int
) -> pd.DataFrame:
    """The measures of the log-mel input, and by chance: with its labels shuffled."""
    rng = np.random.default_rng(seed)
    shuffled = tokens.assign(label=tokens.groupby("unit")["label"].transform(rng.permutation))
    tables = [
        selectivity(None, speech, labelled, tokens_each=tokens_each, seed=seed).assign(model=name)
        for name, labelled in {"input": tokens, "chance": shuffled}.items()
    ]
    return pd.concat(tables, ignore_index=True)


@Stored
def _selectivity(
    model: GroundedModel | None,
    speech: Sequence[np.ndarray],
    columns: Arrays,
    tokens_each: int,
    seed: int,
) -> Arrays:
    tokens = pd.DataFrame(columns)
    jobs = {}
    for layer, means in token_means(model, speech, tokens).items():
        for unit in UNITS:
            rows = columns["unit"] == unit
            _, types = np.unique(columns["label"][rows], return_inverse=True)
            split = columns["utterance"][rows], columns["held_out"][rows]
            jobs[layer, unit] = means[rows], types, *split, tokens_each, seed
    done = in_parallel(battery, list(jobs.values()), "probing")
    return intervals.columns(
        [
            {"layer": layer, "unit": unit, "measure": measure} | measurement
            for measures, (layer, unit) in zip(done, jobs, strict=True)
            for measure, measurement in measures.items()
        ]
    )
