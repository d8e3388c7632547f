import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from reference.toys import PAIRS

from firstwords import store
from firstwords.errors import InputError
from firstwords.grounding import training
from firstwords.grounding.learner import Learner
from firstwords.grounding.recipes import RECIPES, Recipe, named_recipe
from firstwords.grounding.reports import learning_curves, recalls
from firstwords.grounding.retrieval import DIRECTIONS
from firstwords.grounding.runs import train
from firstwords.grounding.training import fit, learn, search

SPLITS = PAIRS["train"], PAIRS["dev"]


@pytest.mark.parametrize("encoder", ["cnn0", "cnn1", "rnn"])
def test_training_learns_and_keeps_the_best_development_epoch(encoder, bfloat16):
    recipe = Recipe(width=0.06, epochs=20, batch_size=15, bfloat16=bfloat16)
    runs = train(PAIRS, [encoder], recipe, seeds=[0])
    table = recalls(runs, PAIRS["test"], ks=[5]).query("direction == 'speech_to_image'")
    recall = table.set_index("model")["value"]
    assert recall["trained"] > 0.8 > 0.4 > recall["untrained"]
    curves = learning_curves(runs, PAIRS["dev"]).query("measure in @DIRECTIONS")
    kept = np.mean([(r <= 10).mean() for r in search(runs[0].trained, PAIRS["dev"]).values()])
    assert kept == pytest.approx(curves.groupby("epoch")["value"].mean().max())
    twin = search(runs[0].untrained, PAIRS["dev"])
    assert all(np.array_equal(twin[way], runs[0].dev_ranks[way][0]) for way in DIRECTIONS)


@pytest.mark.parametrize(("labels", "kept"), [(None, 2), (np.arange(30) % 5, 1)])
def test_with_labels_the_epoch_is_chosen_by_recall_at_1(labels, kept, tmp_path, monkeypatch):
    """The first epoch has the best recall@1, and the second the best recall@10."""
    history, weights = iter([[30, 30], [1, 30], [5, 5]]), []

    def scripted(model, pairs):
        weights.append(model.speech_projection.weight.detach().numpy().copy())
        return dict.fromkeys(DIRECTIONS, np.array(next(history)))

    monkeypatch.setattr(training, "search", scripted)
    splits = [replace(split, labels=labels) for split in SPLITS]
    record = learn("cnn1", *splits, Recipe(width=0.02, epochs=2), 0, tmp_path / "checkpoint")
    assert not np.array_equal(weights[1], weights[2])
    assert np.array_equal(record["weights/speech_projection.weight"], weights[kept])


def test_a_damaged_checkpoint_in_the_store_is_computed_again(empty_store, monkeypatch):
    arguments = "cnn1", *SPLITS, Recipe(width=0.02, epochs=2, batch_size=30), 0
    whole = fit.compute(*arguments)
    at_step(3, interrupt, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        fit(*arguments)
    (file,) = empty_store.rglob("*.checkpoint")
    arrays = store.read(file)
    arrays["latest/speech_projection.bias"][0] = np.nan
    store.write(file, arrays)
    name = "weights/speech_projection.weight"
    assert np.array_equal(fit(*arguments)[name], whole[name])


def test_the_seed_decides_the_weights():
    recipe, name = named_recipe("paper", width=0.02, epochs=2), "weights/speech_projection.weight"
    a, b, c = (fit.compute("cnn1", *SPLITS, recipe, seed)[name] for seed in (0, 0, 1))
    assert np.array_equal(a, b)
    assert not np.array_equal(a, c)


@pytest.mark.usefixtures("processor_with_bfloat16", "empty_store")
def test_the_store_never_serves_bfloat16_where_float32_was_asked_for():
    mixed, name = Recipe(width=0.02, epochs=1), "weights/speech_projection.weight"
    exact = replace(mixed, bfloat16=False)
    first, second = (fit("cnn1", *SPLITS, recipe, 0)[name] for recipe in (mixed, exact))
    assert not np.array_equal(first, second)
    assert np.array_equal(second, fit.compute("cnn1", *SPLITS, exact, 0)[name])


@pytest.mark.parametrize("encoder", ["cnn0", "rnn"])
def test_a_model_is_scored_in_float32_however_it_was_trained(encoder, bfloat16):
    recipe = Recipe(width=0.03, epochs=1, bfloat16=bfloat16)
    (run,) = train(PAIRS, [encoder], recipe, seeds=[0])
    precisions = set()
    run.trained.encoder.register_forward_hook(lambda _, __, output: precisions.add(output.dtype))
    found = search(run.trained, PAIRS["dev"])
    assert precisions == {torch.float32}
    assert all(np.array_equal(found[way], run.dev_ranks[way][1]) for way in DIRECTIONS)


def at_step(number, action, monkeypatch):
    """Do something to the learner before one of its steps. Gives the list of steps begun."""
    step, begun = Learner.step, []

    def watched(learner, *args):
        begun.append(args)
        if len(begun) == number:
            action(learner)
        return step(learner, *args)

    monkeypatch.setattr(Learner, "step", watched)
    return begun


def interrupt(learner):
    raise KeyboardInterrupt


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize("encoder", ["cnn0", "rnn"])
def test_a_run_stopped_inside_an_epoch_resumes_to_the_same_weights(
    encoder, name, bfloat16, empty_store, monkeypatch
):
    monkeypatch.setattr(training, "CHECK_STEPS", 2)
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", -1)
    arguments = encoder, *SPLITS, named_recipe(name, width=0.03, epochs=3, batch_size=12), 0
    whole = fit.compute(*arguments)
    begun = at_step(9, interrupt, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        fit(*arguments)
    resumed = fit(*arguments)
    assert len(begun) == 9 + (15 - 7)
    for key in whole.keys() - {"seconds"}:
        np.testing.assert_array_equal(resumed[key], whole[key], err_msg=key)
    assert not list(empty_store.rglob("*.checkpoint"))


def test_a_nan_loss_stops_the_run_and_the_last_good_checkpoint_stays(tmp_path, monkeypatch):
    at_step(7, lambda learner: learner.model.encoder.biases[0].data.fill_(torch.nan), monkeypatch)
    recipe, checkpoint = Recipe(width=0.03, epochs=3, batch_size=12), tmp_path / "checkpoint.npz"
    with pytest.raises(
        InputError, match=r"NaN by step 10: try a lower .* stays in .*checkpoint\.npz"
    ):
        learn("cnn1", *SPLITS, recipe, 0, checkpoint)
    saved = store.read(checkpoint)
    assert saved["step"] == 5
    assert all(np.isfinite(weight).all() for weight in store.under("latest", saved).values())


def test_a_checkpoint_is_not_taken_up_with_other_data(tmp_path):
    recipe, checkpoint = Recipe(width=0.02, epochs=1), tmp_path / "checkpoint.npz"
    learn("cnn1", *SPLITS, recipe, 0, checkpoint)
    for other in PAIRS["test"], replace(PAIRS["train"], images=5 * PAIRS["train"].images):
        with pytest.raises(InputError, match="made from other data"):
            learn("cnn1", other, PAIRS["dev"], recipe, 0, checkpoint)


GRADIENTS = """
import sys
import numpy as np
from reference.toys import PAIRS
from firstwords.grounding import processes
from firstwords.grounding.learner import Learner, untrained
from firstwords.grounding.recipes import named_recipe

def gradients():
    for encoder, name in ("cnn0", "quick"), ("rnn", "quick"), ("cnn1", "paper"):
        recipe = named_recipe(name, width=0.05, dropout=False, bfloat16=False)
        model = untrained(encoder, 30, recipe, 0)
        learner = Learner(model, PAIRS["train"], recipe)
        learner.loss(np.arange(11), np.random.default_rng(0)).backward()  # shared out as 5 and 6
        yield from (weight.grad.numpy() for weight in model.parameters())

if __name__ == "__main__":
    with processes.joined():
        np.savez(f"{sys.argv[1]}/{processes.rank()}-of-{processes.count()}", *gradients())
"""


def test_two_processes_compute_the_gradients_of_one(tmp_path, monkeypatch):
    (script := tmp_path / "gradients.py").write_text(GRADIENTS)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--standalone"]
    subprocess.run([*torchrun, "--local-addr=127.0.0.1", script, tmp_path], check=True, timeout=300)
    exec(GRADIENTS, names := {"__name__": "alone"})
    alone = list(names["gradients"]())
    for rank in (0, 1):
        with np.load(tmp_path / f"{rank}-of-2.npz") as together:
            for ours, expected in zip(together.values(), alone, strict=True):
                assert np.linalg.norm(ours - expected) < 1e-4 * np.linalg.norm(expected)


def test_bad_settings_are_named():
    with pytest.raises(InputError, match="did you mean 'cnn1'"):
        train(PAIRS, ["CNN1"], Recipe(), seeds=[0])
    with pytest.raises(InputError, match="epochs must be a positive"):
        Recipe(epochs=0)
