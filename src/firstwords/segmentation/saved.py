"""A learner as a JSON file."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field, TypeAdapter

from firstwords.errors import InputError, require
from firstwords.segmentation import consistency
from firstwords.segmentation.grammar import Grammar
from firstwords.segmentation.learners import AnyModel, Learner
from firstwords.segmentation.methods import MODELS
from firstwords.segmentation.models import Model, is_plain
from firstwords.segmentation.rivals import Ngs
from firstwords.store import whole_or_not

FORMAT = 1
_Number = Annotated[int, Field(ge=0, lt=2**31)]
_Count = Annotated[int, Field(gt=0, lt=2**31)]


class _File(BaseModel):
    format: Literal[1]
    model: str
    settings: dict[str, Any]
    units: Annotated[dict[str, _Count], Field(min_length=1)]
    utterances: _Count
    tokens: _Count
    words: list[tuple[str, ...]]
    draws: list[Annotated[float, Field(ge=0, le=1e13, allow_inf_nan=False)]]
    bigrams: list[tuple[_Number, _Number, _Count]]
    trigrams: list[tuple[_Number, _Number, _Number, _Count]]
    syllables: bool


def _name(model: AnyModel) -> str:
    if isinstance(model, Ngs):
        return f"ngs{model.order}"
    return next(name for name, each in MODELS.items() if type(each) is type(model))


def save(file: Path, learner: Learner) -> None:
    """Write a learner, whole or not at all."""
    model = learner.model
    content = {"format": FORMAT, **vars(learner), "model": _name(model), "settings": asdict(model)}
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
            model = TypeAdapter(type(MODELS[read.model])).validate_python(read.settings)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(damaged) from error
    require(not later, f"{file} is of a later format than {FORMAT}: upgrade firstwords")
    if isinstance(model, Grammar) or (isinstance(model, Model) and not is_plain(model)):
        raise InputError(damaged)
    learner = Learner(
        model,
        read.units,
        read.utterances,
        read.tokens,
        read.words,
        np.array(read.draws),
        np.array(read.bigrams, int).reshape(-1, 3),
        np.array(read.trigrams, int).reshape(-1, 4),
        read.syllables,
    )
    try:
        agree = read.model == _name(model) and read.settings == asdict(model)
        require(agree, f"its settings are not those of the {read.model} model")
        consistency.check(learner)
    except InputError as error:
        raise InputError(f"{file} is damaged: {error}") from error
    return learner
