from dataclasses import replace

import numpy as np
import pytest
import torch
from reference import networks
from reference.toys import PAIRS
from torch._subclasses.fake_tensor import DataDependentOutputException, FakeTensor, FakeTensorMode
from torch.nn.functional import normalize

from firstwords.grounding import augmentation
from firstwords.grounding.batches import deal, gather, pack
from firstwords.grounding.convolution import direct
from firstwords.grounding.learner import Learner, untrained
from firstwords.grounding.losses import TEMPERATURE, impostors, infonce, triplet_loss
from firstwords.grounding.optimiser import orthogonalise
from firstwords.grounding.recipes import RECIPES, named_recipe

CPU = torch.device("cpu")


def embeddings():
    torch.manual_seed(0)
    return normalize(torch.randn(12, 5)), normalize(torch.randn(12, 5))


def test_the_triplet_loss_is_equation_2():
    speech, images = embeddings()
    captions, pictures = (impostors(torch.arange(12)) for _ in range(2))
    wrong = [marks.nonzero()[:, 1] for marks in (captions, pictures)]
    ours = triplet_loss(speech @ images.T, captions, pictures, 0.2)
    assert 12 * ours.item() == pytest.approx(networks.equation_2(speech, images, *wrong, 0.2))


def test_infonce_equals_the_slow_reference_which_skips_the_same_picture():
    (speech, images), pictures = embeddings(), torch.arange(12) // 3
    speech = speech[:8]  # The last four pictures are extra, and one of them is the eighth pair's.
    expected = networks.infonce(speech, images, pictures, TEMPERATURE)
    assert 8 * infonce(speech @ images.T, pictures).item() == pytest.approx(expected, rel=1e-5)
    assert infonce(speech @ images.T, torch.zeros(12)) == 0


def test_an_impostor_is_any_pair_with_another_picture_and_never_one_with_the_same():
    torch.manual_seed(0)
    pictures = torch.tensor([0, 0, 0, 1, 1, 2])
    drawn = torch.stack([impostors(pictures) for _ in range(100)])
    assert (drawn.sum(dim=2) == 1).all()
    assert torch.equal(drawn.any(dim=0), pictures[:, None] != pictures)
    assert not impostors(torch.zeros(3)).any()


@pytest.mark.parametrize("name", RECIPES)
def test_a_pair_with_the_same_label_is_no_impostor(name):
    recipe, losses = named_recipe(name, width=0.05), []
    for labels in None, np.arange(30), np.zeros(30, int):
        pairs = replace(PAIRS["train"], labels=labels)
        learner = Learner(untrained("cnn1", 30, recipe, 0), pairs, recipe)
        losses.append(learner.loss(np.arange(9), np.random.default_rng(0)).item())
    assert losses[0] == losses[1] > losses[2] == 0


@pytest.mark.parametrize("alike", [False, True])
def test_an_epoch_deals_every_utterance_and_repeats_only_to_fill_a_batch(alike):
    rng = np.random.default_rng(0)
    lengths = rng.integers(50, 500, 203)
    batches = deal(lengths, 10, rng, alike=alike)
    assert batches.shape == (21, 10)
    assert set(batches.ravel()) == set(range(203))
    assert (lengths[batches].max(axis=1).mean() < 1.15 * lengths.mean()) == alike


def test_variation_changes_tempo_and_bands_as_stated_and_keeps_utterances_apart():
    ramp = np.add.outer(100.0 * np.arange(10), np.arange(40))
    still = augmentation.Variation(tempo=1, stretch=1, shift=0, contrast=1)
    changes = [still._replace(tempo=2), still, still._replace(shift=0.5, contrast=2)]
    frames, lengths = augmentation.vary(gather([ramp] * 3, CPU), np.array(changes))
    fast, same, moved = frames.split(list(lengths))
    np.testing.assert_allclose(fast, ramp[::2])
    np.testing.assert_allclose(same, ramp)
    np.testing.assert_allclose(moved[0, :5], [1, 3, 5, 7, 9])
    draws = augmentation.draw(200, np.random.default_rng(0))
    assert (augmentation.vary(gather([ramp[:1]] * 200, CPU), draws).lengths == 1).all()


@pytest.mark.parametrize("shape", [(8, 50), (50, 8)])
def test_orthogonalising_keeps_the_singular_vectors_and_evens_the_values(shape):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    core = left.T @ orthogonalise(left * torch.logspace(0, -2, 8) @ right) @ right.T
    assert ((core.diag() > 0.6) & (core.diag() < 1.3)).all()
    np.testing.assert_allclose(core, core.diag().diag(), atol=1e-2)
    assert not orthogonalise(torch.zeros(shape)).any()


@pytest.mark.usefixtures("processor_with_bfloat16")
@pytest.mark.parametrize("encoder", ["cnn0", "cnn1", "rnn"])
def test_bfloat16_gives_nearly_the_gradient_of_float32(encoder):
    gradients = []
    for bfloat16 in (False, True):
        recipe = named_recipe("quick", width=0.05, bfloat16=bfloat16)
        model = untrained(encoder, 30, recipe, 0)
        Learner(model, PAIRS["train"], recipe).loss(
            np.arange(9), np.random.default_rng(0)
        ).backward()
        gradients.append(torch.cat([weight.grad.flatten() for weight in model.parameters()]))
    assert not torch.equal(*gradients)
    assert torch.cosine_similarity(*gradients, dim=0) > 0.9


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize("encoder", ["cnn0", "rnn"])
def test_a_step_never_reads_a_value_back_from_its_device(encoder, name, bfloat16, monkeypatch):
    """Fake tensors hold no values, so whatever would wait for a GPU raises on them.

    Tensors on the meta device hold none either, but torch cannot autocast those to bfloat16.
    """
    monkeypatch.setattr("firstwords.grounding.encoders.convolve", direct)  # as on a GPU
    recipe = replace(RECIPES[name], width=0.05)
    model = untrained(encoder, 30, recipe, 0)
    learner = Learner(model, PAIRS["train"], recipe)
    assert learner.bfloat16 == bfloat16
    with FakeTensorMode(allow_non_fake_inputs=True):
        loss = learner.loss(np.arange(9), np.random.default_rng(0))
        gradients = torch.autograd.grad(loss, list(model.parameters()))
        with pytest.raises(DataDependentOutputException):
            loss.item()
    assert all(isinstance(gradient, FakeTensor) for gradient in gradients)


def test_a_cnn_compiles_into_one_graph_and_its_batches_take_few_shapes(monkeypatch):
    monkeypatch.setattr("firstwords.grounding.encoders.convolve", direct)  # as on a GPU
    model, rng = (
        untrained("cnn0", 30, named_recipe("quick", width=0.02), 0),
        np.random.default_rng(0),
    )
    batches = [[np.ones((n, 40)) for n in rng.integers(140, 530, 128)] for _ in range(20)]
    packed = [pack(gather(batch, CPU), model.encoder, few_shapes=True) for batch in batches]
    assert len({len(each.owner) for each in packed}) <= 3
    inputs = packed[0], 128, torch.ones(128, 30), False
    compiled = torch.compile(model, fullgraph=True, backend="eager", dynamic=False)
    torch.testing.assert_close(compiled(*inputs), model(*inputs))


def test_pictures_that_do_not_fit_in_memory_give_the_same_loss(monkeypatch):
    recipe, losses = named_recipe("quick", width=0.05), []
    for room in (2**27, 0):
        monkeypatch.setattr("firstwords.grounding.learner._CPU_BYTES", room)
        learner = Learner(untrained("cnn0", 30, recipe, 0), PAIRS["train"], recipe)
        assert torch.is_tensor(learner.images) == bool(room)
        losses.append(learner.loss(np.arange(9), np.random.default_rng(0)))
    assert torch.equal(*losses)
