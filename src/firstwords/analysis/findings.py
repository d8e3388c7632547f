"""What the analyses' tables come to: the best layers, what training changed, what goes together."""

import numpy as np
import pandas as pd
from scipy.stats import pearsonr

from firstwords.tables import MEASUREMENT, pool, select

MAIN = ["d_prime", "purity", "svm", "knn"]  # the measures that the paper reports
# What the paper says of each measure that it left out, and the measure that it kept instead.
LEFT_OUT = {
    ("psi", "d_prime"): "very highly correlated",
    ("cosine_gap", "purity"): "less representative; no correlation given",
    ("cosine_ratio", "purity"): "less representative; no correlation given",
    ("svm_war", "svm"): "highly correlated",
    ("knn_war", "knn"): "highly correlated",
}


def _conditions(table: pd.DataFrame, *but: str) -> list[str]:
    return [column for column in table if column not in (*but, *MEASUREMENT)]


def best_layers(table: pd.DataFrame) -> pd.DataFrame:
    """Under each set of conditions, the row of the layer with the highest value."""
    table = pool(table).dropna(subset="value")
    best = table.groupby(_conditions(table, "layer"), sort=False)["value"].idxmax()
    return table.loc[best].reset_index(drop=True)


def tuned_layers(scores: pd.DataFrame) -> pd.DataFrame:
    """For each model, unit and curve, the boundary scores of the layer that was best in tuning."""
    best = best_layers(select(scores, measure="tuning"))
    chosen = best[_conditions(best, "measure", "detector")]
    return pd.concat([pool(scores).merge(chosen), pool(select(scores, model="chance"))])


def against(table: pd.DataFrame, column: str, ours: str, rival: str) -> pd.DataFrame:
    """The rows that have `ours` in a column, each beside the row that has `rival` there instead.

    Adds the rival's value as `rival`, and the `verdict`: `higher` or `lower` if the two intervals
    do not overlap, and else `level`. The table must have one layer for each.
    """
    keys = _conditions(table, column, "layer")
    one, other = (select(table, **{column: each}) for each in (ours, rival))
    both = one.merge(other[[*keys, "value", "low", "high"]], on=keys, suffixes=("", "_rival"))
    apart = [both["low"] > both["high_rival"], both["high"] < both["low_rival"]]
    verdict = np.select(apart, ["higher", "lower"], "level")
    return both[list(one)].assign(rival=both["value_rival"], verdict=verdict)


def counterparts(scores: pd.DataFrame) -> pd.DataFrame:
    """Each left-out measure, `y`, beside its counterpart, `x`, for every model, layer and unit."""
    scores = pool(scores)
    keys, words = _conditions(scores, "measure"), scores[scores["unit"] != "content word"]
    pairs = [
        (select(words, measure=kept), select(words, measure=left), left, kept, said)
        for (left, kept), said in LEFT_OUT.items()
    ]
    for measure in MAIN:
        every, content = (select(scores, measure=measure, unit=u) for u in ("word", "content word"))
        pairs.append((every, content.assign(unit="word"), "content", measure, "highly correlated"))
    return pd.concat(
        x.merge(y, on=keys, suffixes=("_x", "_y"))
        .rename(columns={"value_x": "x", "value_y": "y"})[[*keys, "x", "y"]]
        .assign(left_out=left, counterpart=kept, paper=said)
        for x, y, left, kept, said in pairs
    ).reset_index(drop=True)


def correlations(scores: pd.DataFrame) -> pd.DataFrame:
    """Pearson's r of each of the `counterparts`, chance aside, with Fisher's 95% interval."""
    points, rows = counterparts(scores).query("model != 'chance'"), []
    names = ["left_out", "counterpart", "paper"]
    for which, own in points.groupby(names, sort=False):
        value = low = high = np.nan
        if len(own) > 3 and own[["x", "y"]].std().min() > 1e-9:
            found = pearsonr(own["x"], own["y"])
            value, (low, high) = found.statistic, found.confidence_interval()
        rows.append([*which, value, low, high, len(own)])
    return pd.DataFrame(rows, columns=names + MEASUREMENT)
