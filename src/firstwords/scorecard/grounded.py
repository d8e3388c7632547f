"""The claims of Khorrami & Räsänen (2021): those of the abstract and of the methods."""

from collections.abc import Iterator, Sequence

import pandas as pd

from firstwords.analysis.findings import MAIN, best_layers, learned, tuned_layers
from firstwords.corpora.aligned import UNITS
from firstwords.evidence import Estimate, smallest
from firstwords.figures.theme import named
from firstwords.scorecard.rules import CORRELATED, Claim, Part, one_row
from firstwords.tables import recorded, select

PAPER = "Khorrami & Räsänen (2021)"
DEPARTURES = (
    "Our encoders have half the paper's width and one seed each. They learned by our own recipe, "
    "for unequal numbers of epochs, from Flickr8k's captions in synthetic voices."
)
_OVER_BOTH = "over the stronger of the untrained twin and the log-mel input"
_SELECTIVITY = f"Gain of the best layer {_OVER_BOTH}: d′ as it is, and the other measures in points"
_REAL_SPEECH = {"arctic": "ARCTIC", "librispeech": "LibriSpeech"}


def _gains(scores: pd.DataFrame, named_by: Sequence[str]) -> list[Part]:
    """A part for each trained model's row, which says that it beats its twin and the input."""
    parts = []
    for row in learned(scores).sort_values(list(named_by), kind="stable").to_dict("records"):
        scale = 100 if row["measure"] in ("purity", "svm", "knn", "r_value") else 1
        gain = Estimate(scale * row["gain"], scale * row["gain_low"], scale * row["gain_high"])
        parts.append(Part("; ".join(named(row[column]) for column in named_by), gain))
    return parts


def _retrieval() -> Claim:
    recall, parts = select(recorded("training", "recall"), k=10), []
    for row in select(recall, model="trained").itertuples():
        rows = select(recall, direction=row.direction)
        trained = one_row(rows, 100, encoder=row.encoder, model="trained")
        twin = one_row(rows, 100, encoder=row.encoder, model="untrained")
        chance = one_row(rows, 100, model="chance")
        gain = smallest([trained.minus(twin), trained.minus(chance)])
        parts.append(Part(f"{named(row.encoder)}; {named(row.direction)}", gain))
    return Claim(
        "retrieval",
        "The networks learn to match speech with pictures.",
        "Model Evaluation",
        "training",
        "Gain in recall@10 over the stronger of the untrained twin and chance, in points",
        parts,
    )


def _semantics() -> Claim:
    scores = select(recorded("search_semantics", "relatedness"), corpus="flickr8k")
    effects = select(scores, neighbours="nearest_other", statistic="d")
    return Claim(
        "semantics",
        "Learning brings utterances of related meaning together, even about different pictures.",
        "Search Semantics",
        "search_semantics",
        f"Gain in Cohen's d between nearest and random utterances, {_OVER_BOTH}",
        _gains(effects, ["measure", "encoder"]),
    )


def _best_layers(table: str) -> pd.DataFrame:
    scores = recorded("selectivity", table)
    return best_layers(scores[scores["measure"].isin(MAIN) & scores["unit"].isin(UNITS)])


def _emergence() -> Iterator[Claim]:
    def claim(key: str, text: str, scores: pd.DataFrame, named_by: Sequence[str]) -> Claim:
        return Claim(key, text, "abstract", "selectivity", _SELECTIVITY, _gains(scores, named_by))

    # CNN0 is the paper's first network, and the other two are its test of robustness.
    synthetic = _best_layers("selectivity")
    first = synthetic[synthetic["encoder"].isin(["cnn0", "log-mel"])]
    for unit in UNITS:
        text = f"Representations of {unit}s emerge from learning."
        yield claim(f"{unit}s", text, select(first, unit=unit), ["encoder", "measure"])
    yield claim(
        "architectures",
        "The three units emerge in other architectures too.",
        synthetic[synthetic["encoder"] != "cnn0"],
        ["encoder", "unit", "measure"],
    )
    real = _best_layers("corpora")
    yield claim(
        "tested on real speech",
        "The three units are also found when the networks are tested on real speech.",
        real[real["corpus"].isin(_REAL_SPEECH)].replace({"corpus": _REAL_SPEECH}),
        ["corpus", "encoder", "unit", "measure"],
    )


def _boundaries() -> Iterator[Claim]:
    best = tuned_layers(recorded("temporal_dynamics", "boundaries"))
    best = select(best, corpus="flickr8k", detector="peaks", measure="r_value")
    supervised = best["curve"] == "regression"
    common = "Temporal Analysis", "temporal_dynamics", f"Gain in R-value {_OVER_BOTH}, in points"
    yield Claim(
        "peaks",
        "Learning makes a layer's magnitude and entropy mark the units' boundaries.",
        *common,
        _gains(best[~supervised], ["unit", "curve", "encoder"]),
    )
    yield Claim(
        "regression",
        "Learning makes those boundaries easier for a supervised regression to read from a layer.",
        *common,
        _gains(best[supervised], ["unit", "encoder"]),
    )


def _correlations() -> Iterator[Claim]:
    table = recorded("selectivity", "correlations")
    for key, left_out, text in [
        ("psi", ["psi"], "The selectivity index (PSI) is very highly correlated with d′."),
        (
            "war",
            ["svm_war", "knn_war"],
            "A classifier's weighted recall is highly correlated with its UAR.",
        ),
        (
            "content",
            ["content"],
            "Results for content words and for all words are highly correlated.",
        ),
    ]:
        parts = [
            Part(
                named(row.counterpart),
                Estimate(row.value, row.low, row.high),
                CORRELATED[row.paper],
            )
            for row in table[table["left_out"].isin(left_out)].itertuples()
        ]
        quantity = "Pearson's r over all layers of all models"
        yield Claim(key, text, "Selectivity Analysis", "selectivity", quantity, parts)


def claims() -> list[Claim]:
    """Every claim. None was measured under the paper's conditions, and some not at all."""
    measured = [_retrieval(), _semantics(), *_emergence(), *_boundaries(), *_correlations()]
    return [
        *(claim._replace(departures=DEPARTURES) for claim in measured),
        Claim(
            "trained on real speech",
            "The units also emerge when a network learns from real speech.",
            "abstract",
        ),
        Claim(
            "rnn recall",
            "A three-layer RNN matches pictures about as well as the CNNs.",
            "Compared Architectures",
        ),
        Claim(
            "rnn speed",
            "A three-layer RNN trains much faster than a five-layer one.",
            "Compared Architectures",
        ),
    ]
