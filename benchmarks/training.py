"""A training step at full width on Flickr8k's utterances, beside plain PyTorch."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import torch

from benchmarks.plain import Plain
from benchmarks.timing import Row, seconds
from firstwords.corpora.flickr8k import flickr8k
from firstwords.grounding.batches import deal
from firstwords.grounding.device import best_device, has_bfloat16
from firstwords.grounding.encoders import ENCODERS, Encoder
from firstwords.grounding.learner import Learner, untrained
from firstwords.grounding.logmel import speech_features
from firstwords.grounding.pairs import Pairs
from firstwords.grounding.recipes import Recipe, named_recipe
from firstwords.mapped import lengths_of

DEVICE = best_device()
ON_GPU = DEVICE.type == "cuda"


def _milliseconds(step: Callable[[np.ndarray], object], batches: np.ndarray) -> float:
    """The mean time of a step, after a warm-up that on a GPU meets every shape."""

    def run(some: np.ndarray) -> None:
        for batch in some:
            step(batch)
        if ON_GPU:
            torch.cuda.synchronize()

    run(np.tile(batches, (3, 1)) if ON_GPU else batches[:1, :4])
    return 1000 * seconds(lambda: run(batches)) / len(batches)


def _typical(pairs: Pairs, size: int, count: int, *, alike: bool = False) -> np.ndarray:
    """Batches spread evenly over an epoch's, from the shortest to the longest. On a GPU, all."""
    lengths = lengths_of(pairs.speech)
    batches = deal(lengths, size, np.random.default_rng(0), alike=alike)
    batches = batches[np.argsort(lengths[batches].max(axis=1))]
    return batches if ON_GPU else batches[(np.arange(count) * 2 + 1) * len(batches) // (2 * count)]


def _ours(encoder: str, pairs: Pairs, recipe: Recipe, count: int) -> float:
    learner = Learner(untrained(encoder, 4096, recipe, 0), pairs, recipe, compiled=True)
    batches = _typical(pairs, recipe.batch_size, count, alike=encoder == "rnn")
    return _milliseconds(lambda batch: learner.step(batch, np.random.default_rng(0), 0.5), batches)


def _plain(encoder: str, pairs: Pairs, *, authors: bool) -> float:
    plain, images = Plain(encoder, DEVICE), torch.randn(40, 4096, device=DEVICE)
    speech = [torch.tensor(frames, device=DEVICE).float() for frames in pairs.speech]
    return _milliseconds(
        lambda batch: plain.step([speech[i] for i in batch], images[: len(batch)], authors=authors),
        _typical(pairs, 40, 1 if authors else 3),
    )


def _operations(encoder: Encoder) -> float:
    """Floating-point operations for one input frame, forward and back, by the direct method."""
    weights = [weight.numel() for weight in encoder.parameters() if weight.ndim > 1]
    hops = [layer.hop for layer in encoder.layers[1:]]
    return 6 * float(np.sum(np.divide(weights, hops if len(hops) == len(weights) else hops[-1])))


def _peak() -> float:
    """Operations a millisecond in a large matrix product, in the fastest precision that we use."""
    size, dtype = (
        8192 if ON_GPU else 2048,
        torch.bfloat16 if has_bfloat16(DEVICE) else torch.float32,
    )
    matrix = torch.randn(size, size, device=DEVICE, dtype=dtype)
    return 2 * size**3 / _milliseconds(lambda _: matrix @ matrix, np.zeros((10, 1)))


def steps() -> Iterator[Row]:
    """Time steps of the paper's recipe, and then of the quick one."""
    split = flickr8k([400, 2, 2]).train
    images = np.random.default_rng(0).random((400, 4096), np.float32)
    pairs, peak = Pairs(speech_features(split.lines), images, split.picture_of), _peak()
    for encoder in ENCODERS:
        paper, quick = (named_recipe(name, width=1.0) for name in ("paper", "quick"))
        plain = _plain(encoder, pairs, authors=False)
        if not ON_GPU:
            ours = _ours(encoder, pairs, replace(paper, bfloat16=False), 7)
            yield Row(f"{encoder} step, float32, vs plain", ours, plain, "ms")
        if ON_GPU or has_bfloat16(DEVICE):
            fastest = _ours(encoder, pairs, paper, 7)
            precision = "TF32" if ON_GPU and encoder == "rnn" else "bfloat16"
            yield Row(f"{encoder} step, {precision}, vs plain", fastest, plain, "ms")
            ours = fastest if ON_GPU else ours
        yield Row(f"{encoder} step vs authors'", ours, _plain(encoder, pairs, authors=True), "ms")
        each = _ours(encoder, pairs, quick, 3) / quick.batch_size * 1000
        yield Row(f"{encoder} utterance, quick recipe, vs plain", each, plain / 40 * 1000, "µs")
        work = (
            _operations(untrained(encoder, 1, quick, 0).encoder) * lengths_of(pairs.speech).mean()
        )
        yield Row(f"{encoder} utterance vs direct method at peak", each, work / peak * 1000, "µs")
