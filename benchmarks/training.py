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
BATCHES = 5  # that are timed on a processor


def _milliseconds(step: Callable[[np.ndarray], object], batches: np.ndarray) -> float:
    """The mean time of a step, after a warm-up that meets every shape.

    On a processor too, torch prepares its kernels anew for each shape of a batch.
    """

    def run(some: np.ndarray) -> None:
        for batch in some:
            step(batch)
        if ON_GPU:
            torch.cuda.synchronize()

    run(np.tile(batches, (3, 1)) if ON_GPU else batches)
    return 1000 * seconds(lambda: run(batches)) / len(batches)


def _typical(pairs: Pairs, size: int, count: int, *, alike: bool) -> np.ndarray:
    """Batches spread evenly over an epoch's, from the shortest to the longest. On a GPU, all.

    With `alike`, each holds utterances of about one length.
    """
    lengths = lengths_of(pairs.speech)
    batches = deal(lengths, size, np.random.default_rng(0), alike=alike)
    batches = batches[np.argsort(lengths[batches].max(axis=1))]
    return batches if ON_GPU else batches[(np.arange(count) * 2 + 1) * len(batches) // (2 * count)]


def _ours(encoder: str, pairs: Pairs, recipe: Recipe, batches: np.ndarray) -> float:
    learner = Learner(untrained(encoder, 4096, recipe, 0), pairs, recipe, compiled=True)
    return _milliseconds(lambda batch: learner.step(batch, np.random.default_rng(0), 0.5), batches)


def _plain(
    encoder: str,
    pairs: Pairs,
    batches: np.ndarray,
    *,
    authors: bool = False,
    bfloat16: bool = False,
) -> float:
    plain = Plain(encoder, DEVICE, bfloat16=bfloat16)
    images = torch.randn(batches.shape[1], 4096, device=DEVICE)
    speech = [torch.tensor(frames, device=DEVICE).float() for frames in pairs.speech]
    return _milliseconds(
        lambda batch: plain.step([speech[i] for i in batch], images[: len(batch)], authors=authors),
        batches,
    )


def _operations(encoder: Encoder) -> float:
    """Floating-point operations for one input frame, forward and back, by the direct method."""
    weights = [weight.numel() for weight in encoder.parameters() if weight.ndim > 1]
    hops = [layer.hop for layer in encoder.layers[1:]]
    return 6 * float(np.sum(np.divide(weights, hops if len(hops) == len(weights) else hops[-1])))


def _peak() -> float:
    """Operations a millisecond in a large matrix product in float32.

    On a GPU it is rounded to TF32, as cuDNN's convolutions are.
    """
    size = 8192 if ON_GPU else 2048
    matrix = torch.randn(size, size, device=DEVICE)
    torch.backends.cuda.matmul.allow_tf32 = True
    milliseconds = _milliseconds(lambda _: matrix @ matrix, np.zeros((10, 1)))
    torch.backends.cuda.matmul.allow_tf32 = False
    return 2 * size**3 / milliseconds


def _rows(encoder: str, pairs: Pairs, peak: float) -> Iterator[Row]:
    """Both sides of a row have the same precision and the same utterances."""
    paper, quick = (named_recipe(name, width=1.0, bfloat16=False) for name in ("paper", "quick"))
    recurrent = encoder == "rnn"
    batches = _typical(pairs, paper.batch_size, BATCHES, alike=recurrent)  # as in training
    by_length = _typical(pairs, paper.batch_size, BATCHES, alike=True)
    # A GPU times a whole epoch, so the two sides meet the same utterances however they are dealt.
    our_batches = batches if ON_GPU else by_length

    ours, plain = _ours(encoder, pairs, paper, batches), _plain(encoder, pairs, batches)
    yield Row(f"{encoder} step, float32, vs plain", ours, plain, "ms")
    if not recurrent:  # Our CNNs never pad. Plain ones can avoid most padding in this way.
        times = (
            ours if ON_GPU else _ours(encoder, pairs, paper, by_length),
            _plain(encoder, pairs, by_length),
        )
        yield Row(f"{encoder} step, float32, vs plain batched by length", *times, "ms")
        plain = min(plain, times[1])
    if has_bfloat16(DEVICE) and not (recurrent and ON_GPU):
        times = (
            _ours(encoder, pairs, replace(paper, bfloat16=True), our_batches),
            _plain(encoder, pairs, by_length, bfloat16=True),
        )
        yield Row(f"{encoder} step, bfloat16, vs plain batched by length", *times, "ms")

    # They pad every batch to the same length, so one is as good as all.
    authors = _plain(encoder, pairs, batches if ON_GPU else batches[:1], authors=True)
    yield Row(f"{encoder} step vs authors'", ours, authors, "ms")

    batches = _typical(pairs, quick.batch_size, 3, alike=recurrent)
    each = 1000 * _ours(encoder, pairs, quick, batches) / quick.batch_size
    plain_each = 1000 * plain / paper.batch_size
    yield Row(f"{encoder} utterance, quick recipe, vs plain", each, plain_each, "µs")
    frames = lengths_of(pairs.speech)[batches].mean()
    work = _operations(untrained(encoder, 1, quick, 0).encoder) * frames
    yield Row(f"{encoder} utterance vs direct method at peak", each, 1000 * work / peak, "µs")


def steps() -> Iterator[Row]:
    """Time steps of the paper's recipe, and then of the quick one."""
    split = flickr8k([400, 2, 2]).train
    images = np.random.default_rng(0).random((400, 4096), np.float32)
    pairs, peak = Pairs(speech_features(split.lines), images, split.picture_of), _peak()
    for encoder in ENCODERS:
        yield from _rows(encoder, pairs, peak)
