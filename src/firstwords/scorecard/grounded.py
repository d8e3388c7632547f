"""The claims of Khorrami & Räsänen (2021): those of the abstract and of the methods."""

from collections.abc import Iterator

import pandas as pd

from firstwords.analysis.findings import MAIN, best_layers, tuned_layers
from firstwords.corpora.aligned import UNITS
from firstwords.figures.theme import named
from firstwords.grounding.encoders import ENCODERS
from firstwords.scorecard.rules import Claim, Estimate, mean, weakest
from firstwords.tables import recorded, select

PAPER = "Khorrami & Räsänen (2021)"
CAVEAT = " [Half-width encoders, trained by InfoNCE and not the triplet loss; one seed.]"
_ABSTRACT = "abstract"


def _gain(rows: pd.DataFrame, scale: float = 100, **where: object) -> Estimate:
    """What training adds to the untrained twins."""
    after, before = (mean(rows, scale, model=each, **where) for each in ("trained", "untrained"))
    return after.minus(before)


def _search() -> Iterator[Claim]:
    recall = select(recorded("training", "recall"), k=10, direction="speech_to_image")
    for encoder in ENCODERS:
        text = f"{named(encoder)} learns to match speech with pictures: gain in recall@10, points."
        yield Claim(text, "Model Evaluation", "training", _gain(recall, encoder=encoder))
    effects = select(recorded("search_semantics", "relatedness"), corpus="flickr8k", statistic="d")
    effects = select(effects, neighbours="nearest_other", model="trained")
    for judge in ("srs", "srs_unshared", "sbert"):
        text = (
            f"The nearest utterances about other pictures are closer in meaning than random ones, "
            f"by {named(judge)}: Cohen's d of the weakest encoder."
        )
        lowest = weakest(mean(effects, measure=judge, encoder=each) for each in ENCODERS)
        yield Claim(text, "Search Semantics", "search_semantics", lowest)


def _emergence() -> Iterator[Claim]:
    best = best_layers(recorded("selectivity", "selectivity"))
    for unit in UNITS:
        for measure in MAIN:
            scale, units = (1, "") if measure == "d_prime" else (100, ", points")
            text = (
                f"{unit.capitalize()}s emerge from learning: mean gain in {named(measure)}{units}."
            )
            yield Claim(
                text, _ABSTRACT, "selectivity", _gain(best, scale, unit=unit, measure=measure)
            )
    shares = "measure in ('purity', 'svm', 'knn') and unit != 'content word'"
    gain = "gain in purity, SVM and KNN over the three units, points"
    lowest = weakest(_gain(best.query(shares), encoder=each) for each in ENCODERS)
    text = f"This is robust to the architecture: the weakest encoder's mean {gain}."
    yield Claim(text, _ABSTRACT, "selectivity", lowest)
    real = best_layers(recorded("selectivity", "corpora")).query(shares)
    for corpus in ("arctic", "librispeech"):
        text = f"This is robust to testing on real speech ({corpus}): mean {gain}."
        yield Claim(text, _ABSTRACT, "selectivity", _gain(real, corpus=corpus))


def _dynamics() -> Iterator[Claim]:
    best = select(tuned_layers(recorded("temporal_dynamics", "boundaries")), corpus="flickr8k")
    best = select(best, detector="peaks", measure="r_value")
    curves = {"peaks of magnitude and entropy": best["curve"] != "regression"}
    curves["supervised regression"] = best["curve"] == "regression"
    for name, rows in curves.items():
        for unit in UNITS:
            text = f"Learning brings {unit} boundaries into the {name}: gain in R-value, points."
            yield Claim(text, _ABSTRACT, "temporal_dynamics", _gain(best[rows], unit=unit))


def _correlations() -> Iterator[Claim]:
    table = recorded("selectivity", "correlations")
    texts = {
        "psi": "PSI is very highly correlated with d′: Pearson's r.",
        "svm_war": "The SVM's weighted and unweighted recall are highly correlated: r.",
        "knn_war": "The KNN's weighted and unweighted recall are highly correlated: r.",
        "content": "Content words give results highly correlated with all words: the lowest r.",
    }
    for left_out, text in texts.items():
        rows = select(table, left_out=left_out)
        lowest = weakest(mean(rows, counterpart=each) for each in rows["counterpart"])
        yield Claim(text, "Selectivity Analysis", "selectivity", lowest, rows["paper"].iloc[0])


def claims() -> list[Claim]:
    """Each verdict that rests on our encoders says how they differ from the paper's."""
    tested = [*_search(), *_emergence(), *_dynamics(), *_correlations()]
    untested = [
        Claim("The units also emerge when a network learns from real speech.", _ABSTRACT),
        Claim(
            "A three-layer RNN matches pictures about as well as the CNNs. (Ours were not trained "
            "for equally long.)",
            "Compared Architectures",
        ),
        Claim("It trains much faster than a five-layer RNN.", "Compared Architectures"),
    ]
    every = [*(claim._replace(text=claim.text + CAVEAT) for claim in tested), *untested]
    return [claim._replace(source=f"{PAPER}, {claim.source}") for claim in every]
