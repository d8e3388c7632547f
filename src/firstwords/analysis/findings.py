"""What the analyses' tables come to: the best layers, what training changed, what goes together."""

import numpy as np
import pandas as pd
from scipy.stats import pearsonr

from firstwords import evidence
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
_JUDGED = ["rival", "gain", "gain_low", "gain_high", "verdict"]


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


def against(table: pd.DataFrame, column: str, ours: str, *rivals: str) -> pd.DataFrame:
    """The rows that have `ours` in a column, each judged against its rivals.

    A rival's row has one of `rivals` in that column, and the same conditions otherwise. The table
    must have one layer for each. The rows come back with these columns added:

    - `rival`, the value of the strongest rival;
    - `gain`, `gain_low` and `gain_high`, the lead over all the rivals and its 95% interval;
    - `verdict`, which is `higher`, `lower` or `unclear`.
    """
    table = table.reset_index(drop=True)
    keys = _conditions(table, column, "layer")
    # The log-mel input belongs to no encoder and no training run, so it is a rival to every one.
    keys_of_input = [key for key in keys if key not in ("encoder", "seed")]
    own_rows, judged = select(table, **{column: ours}), {}
    for index, row in own_rows.iterrows():
        others = []
        for rival in rivals:
            shared = keys_of_input if rival == "input" else keys
            found = select(table, **row[shared], **{column: rival})
            others += [_estimate(other) for _, other in found.iterrows()]
        if len(others) == len(rivals):
            gain = evidence.smallest(_estimate(row).minus(other) for other in others)
            strongest = max(other.value for other in others)
            judged[index] = (strongest, *gain, evidence.direction(gain))
    added = pd.DataFrame(judged.values(), index=list(judged), columns=_JUDGED)
    return own_rows.join(added, how="inner").reset_index(drop=True)


def _estimate(row: pd.Series) -> evidence.Estimate:
    return evidence.Estimate(row["value"], row["low"], row["high"])


def learned(table: pd.DataFrame) -> pd.DataFrame:
    """What learning adds: each trained model `against` both its untrained twin and the input."""
    return against(table, "model", "trained", "untrained", "input")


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
