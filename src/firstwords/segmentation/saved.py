"""A learner as a JSON file."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from firstwords.errors import InputError, require
from firstwords.segmentation.grammar import Grammar
from firstwords.segmentation.learners import Learner
from firstwords.segmentation.methods import MODELS
from firstwords.segmentation.models import Bigram, Model, is_plain
from firstwords.segmentation.rivals import Ngs, Transitions
from firstwords.store import whole_or_not

FORMAT = 1
_Number = Annotated[int, Field(ge=0, lt=2**31)]
_Count = Annotated[int, Field(gt=0, lt=2**31)]


class _File(BaseModel):
    model: str
    settings: dict[str, Any]
    units: Annotated[dict[str, _Count], Field(min_length=1)]
    utterances: _Count
    tokens: _Count
    words: list[tuple[str, ...]]
    draws: list[Annotated[float, Field(ge=0, le=1e13)]]
    bigrams: list[tuple[_Number, _Number, _Count]]
    trigrams: list[tuple[_Number, _Number, _Number, _Count]]
    syllables: bool


def save(file: Path, learner: Learner) -> None:
    """Write a learner, whole or not at all."""
    model = learner.model
    name = next(n for n, each in MODELS.items() if type(each) is type(model))
    name = f"ngs{model.order}" if isinstance(model, Ngs) else name
    content = {"format": FORMAT, **vars(learner), "model": name, "settings": asdict(model)}
    with whole_or_not(file.resolve()) as stream:
        stream.write(json.dumps(content, ensure_ascii=False, default=np.ndarray.tolist).encode())


def load(file: Path) -> Learner:
    """Read what `save` wrote. Compiled code trusts a learner, so all of it is checked."""
    damaged = f"{file} was not written by 'firstwords segment --save', or is damaged"
    try:
        content = json.loads(file.read_bytes())
        later = content["format"] > FORMAT
        if not later:
            read = _File.model_validate(content)
            model = replace(MODELS[read.model], **read.settings)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(damaged) from error
    require(not later, f"{file} is of a later format than {FORMAT}: upgrade firstwords")
    if isinstance(model, Grammar):
        raise InputError(damaged)
    bigrams = np.array(read.bigrams, int).reshape(-1, 3)
    trigrams = np.array(read.trigrams, int).reshape(-1, 4)
    order = model.order if isinstance(model, Ngs) else 1 + isinstance(model, Bigram | Transitions)
    require(
        (is_plain(model) or not isinstance(model, Model))
        and read.words[:1] == [()]
        and len(read.words) == len(set(read.words)) == len(read.draws)
        and all((rows[:, :-1] < len(read.words)).all() for rows in (bigrams, trigrams))
        and (order > 1 or not len(bigrams))
        and (order > 2 or not len(trigrams))
        and (len(bigrams) or not isinstance(model, Transitions))
        and (not isinstance(model, Model) or read.utterances <= read.tokens),
        damaged,
    )
    counts = read.units, read.utterances, read.tokens, read.words, np.array(read.draws)
    return Learner(model, *counts, bigrams, trigrams, read.syllables)
