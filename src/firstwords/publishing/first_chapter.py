"""The encoders that the first chapter trains, for the later chapters to analyse."""

from firstwords.analysis.subjects import Subject, from_run
from firstwords.corpora.catalogue import captioned_pictures
from firstwords.grounding.pairs import perceive
from firstwords.grounding.recipes import named_recipe
from firstwords.grounding.runs import train
from firstwords.publishing.chapters import declared, notebook
from firstwords.publishing.profiles import profile_parameters


def trained_under(profile: str) -> list[Subject]:
    """Its runs under a profile, trained or taken from the store. With no profile, none."""
    if not profile:
        return []
    given = {name: each.default for name, each in declared(notebook("training")).items()}
    given |= profile_parameters(profile, "training")
    speaking = {name: given[name] for name in ("voices", "rates", "unnamed")}
    corpus = captioned_pictures(given["corpus"], given["pictures"], **speaking)
    learning = {name: given[name] for name in ("width", "epochs", "batch_size", "margin")}
    recipe = named_recipe(given["recipe"], **learning, learning_rate=given["learning_rate"] or None)
    pairs = perceive(corpus, given["image_model"], ("train", "dev"))
    seeds = range(given["seed"], given["seed"] + given["runs"])
    runs = train(pairs, given["encoders"], recipe, seeds=seeds)
    return [from_run(f"{run.encoder.upper()} ({profile})", run) for run in runs]
