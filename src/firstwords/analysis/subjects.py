"""The models under study by name, each with its untrained twin."""

import runpy
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from torch import nn

from firstwords.analysis.listeners import LOG_MEL, Listener, grounded
from firstwords.analysis.modules import detached_copy, module_listener, seeded, untrained_twin
from firstwords.analysis.pretrained import pretrained
from firstwords.errors import require
from firstwords.fingerprints import digest
from firstwords.grounding import saved
from firstwords.grounding.runs import Run
from firstwords.privacy import alias
from firstwords.tables import stack


@dataclass(frozen=True)
class Subject:
    """A model after training and before."""

    name: str
    trained: Listener
    untrained: Listener
    seed: int = 0  # tells several runs of one name apart


def from_run(name: str, run: Run) -> Subject:
    """One of our encoders."""
    return Subject(name, grounded(run.trained), grounded(run.untrained), run.seed)


def from_module(name: str, module: nn.Module, *, seed: int = 0) -> Subject:
    """A module whose `forward(samples)` gives `(frames, seconds)` for each layer.

    A copy is analysed, so the module stays as it is, and training it further changes no result.
    """
    own = detached_copy(module)
    return Subject(name, module_listener(own), module_listener(untrained_twin(own, seed)))


def subject(name: str, *, seed: int = 0) -> Subject:
    """Load a shipped encoder, a folder of `train`, `FILE.py[:NAME]`, or a huggingface.co model.

    The seed is that of the untrained twin, except that our encoders have their own.
    """
    path, (script, _, attribute) = Path(name).expanduser(), name.rpartition(".py")
    if name in saved.shipped() and not path.exists():
        return from_run(name.removeprefix("flickr8k-"), saved.load(name)[0])
    if script and attribute[:1] in ("", ":"):
        return _from_script(Path(f"{script}.py").expanduser(), attribute[1:] or "model", seed)
    if (path / "config.json").is_file():
        # Since version 5, transformers saves a processor's feature extractor in the second.
        settings = ("preprocessor_config.json", "processor_config.json")
        require(
            any((path / each).is_file() for each in settings),
            f"{path} lacks {' or '.join(settings)}: save the model's feature extractor there too",
        )
        return Subject(alias(path.resolve().name, "model"), *pretrained(str(path), seed))
    if path.exists():
        title = alias(path.resolve().name.removesuffix(".safetensors"), "model")
        return from_run(title, saved.load(path)[0])
    require(
        name.count("/") == 1 and name[0].isalnum(),
        f"the model {name!r} does not exist: give OWNER/NAME on huggingface.co, a folder, a .py "
        f"file, or one of {', '.join(saved.shipped())}",
    )
    return Subject(path.name, *pretrained(name, seed))


def _from_script(file: Path, attribute: str, seed: int) -> Subject:
    require(file.is_file(), f"{file} does not exist")
    sys.path.insert(0, folder := str(file.resolve().parent))  # so that it finds its neighbours
    try:
        with seeded(0):
            made = runpy.run_path(str(file)).get(attribute)
            module = made() if callable(made) and not isinstance(made, nn.Module) else made
    finally:
        sys.path.remove(folder)
    require(
        isinstance(module, nn.Module),
        f"{file} must define {attribute!r}: a torch module, or a class or function that gives one",
    )
    assert module is not None
    found = from_module(alias(file.stem, "model"), module, seed=seed)
    after, before = (
        replace(each, fingerprint=digest([each.fingerprint, file]))
        for each in (found.trained, found.untrained)
    )
    return Subject(found.name, after, before)


def subjects(names: Sequence[str], more: Sequence[Subject] = (), *, seed: int = 0) -> list[Subject]:
    """Load each of the names but "" and `none`, so that no two are called alike, and add `more`."""
    require(0 <= seed < 2**31, f"seed must be 0 or more, and below 2^31, not {seed}")
    found: list[Subject] = []
    for name in dict.fromkeys(name for name in names if name not in ("", "none")):
        new = subject(name, seed=seed)
        taken = new.name in [each.name for each in found]
        found.append(replace(new, name=new.name + f" ({len(found) + 1})" * taken))
    require(found or more, "there is nothing to analyse: give a model, or an encoder")
    return [*found, *more]


def survey(
    models: Sequence[Subject],
    measure: Callable[[Listener], pd.DataFrame],
    *,
    chance: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Stack a measure's tables for each model after training and before, the input, and chance.

    `encoder` and `seed` name the model. `model` is `trained`, `untrained`, `input` or `chance`.
    """
    tables = {}
    for each in models:
        tables[each.name, each.seed, "trained"] = measure(each.trained)
        tables[each.name, each.seed, "untrained"] = measure(each.untrained)
    tables["log-mel", 0, "input"] = measure(LOG_MEL)
    if chance is not None:
        tables["log-mel", 0, "chance"] = chance
    return stack(tables, "encoder", "seed", "model")
