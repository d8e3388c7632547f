import numpy as np
import pandas as pd
import pytest

from firstwords.analysis.findings import against, best_layers, correlations, learned, tuned_layers


def table(*rows):
    found = pd.DataFrame(rows, columns=["model", "layer", "measure", "value"])
    return found.assign(
        encoder="e", unit="word", low=found["value"] - 1, high=found["value"] + 1, n=9
    )


@pytest.mark.parametrize(("twin", "verdict"), [(3.5, "higher"), (3.7, "unclear"), (6.5, "lower")])
def test_a_verdict_needs_the_best_layers_difference_to_leave_out_zero(twin, verdict):
    scores = table(("trained", 1, "m", 2), ("trained", 2, "m", 5), ("untrained", 1, "m", twin))
    found = against(best_layers(scores), "model", "trained", "untrained")
    assert found[["layer", "rival", "verdict"]].to_numpy().tolist() == [[2, twin, verdict]]
    unsure = against(best_layers(scores.assign(low=np.nan)), "model", "trained", "untrained")
    assert unsure["verdict"].item() == "unclear"


@pytest.mark.parametrize(
    ("twin", "heard", "verdict"), [(1, 2, "higher"), (1, 8, "lower"), (5, 1, "unclear")]
)
def test_learning_must_beat_both_the_twin_and_the_input(twin, heard, verdict):
    scores = table(("trained", 1, "m", 5), ("untrained", 1, "m", twin), ("input", 0, "m", heard))
    scores.loc[scores["model"] == "input", "encoder"] = "log-mel"
    (found,) = learned(scores).itertuples()
    assert (found.rival, found.gain) == (max(twin, heard), 5 - max(twin, heard))
    assert found.verdict == verdict


def test_a_boundary_detectors_layer_is_chosen_in_tuning_and_not_by_its_score():
    rows = [(1, "tuning", 9), (1, "f", 2), (2, "tuning", 3), (2, "f", 8)]
    scores = table(*[("trained", *row) for row in rows]).assign(detector="peaks")
    assert tuned_layers(scores).query("measure == 'f'")["value"].tolist() == [2]


def test_a_correlation_is_over_layers_and_leaves_chance_out():
    kept, left_out = [1, 2, 3, 4, 5], [2, 1, 4, 3, 5]
    rows = [("trained", n, "d_prime", value) for n, value in enumerate(kept)]
    rows += [("trained", n, "psi", value) for n, value in enumerate(left_out)]
    found = correlations(table(*rows, ("chance", 0, "d_prime", -99), ("chance", 0, "psi", -99)))
    assert found[["left_out", "n"]].to_numpy().tolist() == [["psi", 5]]
    assert found["value"].item() == pytest.approx(0.8)
