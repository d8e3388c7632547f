"""Which types are analysed, and which of their tokens."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from firstwords.analysis.scripts import Script
from firstwords.corpora.aligned import AlignedSpeech
from firstwords.errors import require

HELD_OUT = 0.2


def surviving_types(
    speech: AlignedSpeech, *, least: int, most: int, content: Collection[str] = ()
) -> pd.DataFrame:
    """The types with at least `least` tokens: `unit, rank, label, frequency, taken`.

    `taken` is their number of tokens, or `most`. Words among the `content` come again under the
    unit `content word`. A unit with fewer than two types is left out.
    """
    require(2 <= least <= most, f"need 2 <= min_tokens <= max_tokens, not {least} and {most}")
    counts = speech.tokens.groupby(["unit", "label"]).size().reset_index(name="frequency")
    often = counts[counts["frequency"] >= least].sort_values(
        ["unit", "frequency"], ascending=[True, False], kind="stable"
    )
    meaningful = often[(often["unit"] == "word") & often["label"].isin(content)]
    types = pd.concat([often, meaningful.assign(unit="content word")], ignore_index=True)
    types = types[types.groupby("unit")["label"].transform("size") >= 2]
    rank, taken = types.groupby("unit").cumcount(), types["frequency"].clip(upper=most)
    return types.assign(rank=rank, taken=taken).reset_index(drop=True)


def matched_types(corpora: Sequence[AlignedSpeech], *, least: int, most: int) -> list[pd.DataFrame]:
    """Each corpus's most frequent types: as many, with as many tokens each, as all can give."""
    tables = [surviving_types(each, least=least, most=most) for each in corpora]
    for each, table in zip(corpora, tables, strict=True):
        require(
            len(table),
            f"too few types in {each.name} have {least} tokens: lower compared_tokens, or leave "
            "that corpus out",
        )
    ranks = pd.concat(tables).groupby(["unit", "rank"])["taken"].agg(taken="min", corpora="size")
    common = ranks[ranks["corpora"] == len(tables)]["taken"].reset_index()
    require(len(common), "the corpora have no unit in common: give them tiers of the same names")
    return [table.drop(columns="taken").merge(common) for table in tables]


def sample_tokens(script: Script, types: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Draw the tokens of some `surviving_types`, in random order. `row` is theirs in the script.

    `held_out` marks those of a fifth of the sentences, so that no probe is tested on a sentence
    that it was fitted on, whoever says it.
    """
    rng, sentences = np.random.default_rng(seed), script.speech.sentences
    held_out = rng.permutation(sentences.max() + 1) < HELD_OUT * (sentences.max() + 1)
    pool = script.tokens.rename(columns={"unit": "tier"}).reset_index(names="row")
    wanted = types.assign(tier=types["unit"].replace("content word", "word"))
    tokens = pool.sample(frac=1, random_state=rng).merge(wanted, on=["tier", "label"])
    tokens = tokens[tokens.groupby(["unit", "rank"]).cumcount() < tokens["taken"]]
    require(
        len(tokens) == types["taken"].sum(),
        "the script keeps too few tokens for these types: give it the same least and most",
    )
    sentence = sentences[tokens["utterance"]]
    tokens = tokens.assign(sentence=sentence, held_out=held_out[sentence])
    taught = tokens[~tokens["held_out"]].groupby("unit")["rank"].nunique()
    usable = taught[taught >= 2].index.intersection(tokens[tokens["held_out"]]["unit"])
    require(
        len(usable),
        f"too few types in {script.speech.name} have enough tokens: lower min_tokens, or use "
        "more utterances",
    )
    columns = ["unit", "rank", "label", "frequency", "row", "sentence", "held_out"]
    return tokens.loc[tokens["unit"].isin(usable), columns].reset_index(drop=True)
