"""Any torch module as a listener, and an untrained twin for it."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import nn

from firstwords.analysis.listeners import Activity, Listener, Response
from firstwords.corpora.flite import SAMPLE_RATE
from firstwords.errors import InputError, require
from firstwords.fingerprints import digest, source_digest
from firstwords.grounding.device import best_device

_SOURCE = source_digest(__name__)
_CONTRACT = "forward(samples) must give a pair (frames, seconds) for each layer"


def module_listener(module: nn.Module, identity: object = None) -> Listener:
    """Listen with a module that maps one utterance's samples to each layer's `(frames, seconds)`.

    Its results are stored under its weights and its `identity`. With none, its response to a fixed
    noise stands in, so that a change in its code or settings is noticed. The module is moved to
    the best device and put in evaluation mode, so give a copy of one that is in other use.
    """

    @torch.no_grad()
    def respond(sounds: Sequence[np.ndarray]) -> Response:
        device = best_device()
        module.to(device).eval()
        heard = [_layers(module(torch.tensor(s, device=device)), len(s)) for s in sounds]
        shapes = {tuple(frames.shape[1] for frames, _ in layers) for layers in heard}
        require(len(shapes) == 1, "the model's layers and nodes must not vary with the sound")
        by_layer = (zip(*layer, strict=True) for layer in zip(*heard, strict=True))
        return Response(
            [
                Activity(
                    np.concatenate(frames), np.concatenate(times), np.array([*map(len, times)])
                )
                for frames, times in by_layer
            ]
        )

    if identity is None:
        noise = np.random.default_rng(0).uniform(-0.1, 0.1, 2 * SAMPLE_RATE).astype(np.float32)
        with seeded(0):
            identity = respond([noise])
    weights = {name: _array(value) for name, value in module.state_dict().items()}
    return Listener(respond, digest([_SOURCE, weights, identity]))


def _array(value: Any, dtype: torch.dtype = torch.float32) -> np.ndarray:
    return torch.as_tensor(value).detach().to("cpu", dtype).numpy()


def _layers(output: Any, samples: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Check what a module gave for one utterance."""
    try:
        pairs = output.values() if isinstance(output, Mapping) else output
        layers = [(_array(frames), _array(times, torch.float64)) for frames, times in pairs]
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"the model's {_CONTRACT}") from error
    require(layers, f"the model's {_CONTRACT}, and gave none")
    for number, (frames, times) in enumerate(layers, start=1):
        where = f"the model's layer {number}"
        require(
            frames.ndim == 2 and frames.size and times.shape == frames.shape[:1],
            f"{where} must give frames of shape (time, nodes) and seconds of shape (time,), not "
            f"{frames.shape} and {times.shape}",
        )
        require(np.isfinite(frames).all(), f"{where} gives values that are not finite")
        require(
            (np.diff(times) > 0).all() and times[0] > -1 and times[-1] < samples / SAMPLE_RATE + 1,
            f"{where} must give rising times in seconds, within a second of the sound",
        )
    return layers


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Draw torch's random numbers from a seed, and leave its own generator as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


def detached_copy(module: nn.Module) -> nn.Module:
    """A copy that shares nothing with the module.

    `deepcopy` alone refuses a tensor that was computed from weights, such as `weight_norm` keeps.
    """
    computed = {
        id(value): value.detach().clone()
        for part in module.modules()
        for value in [*vars(part).values(), *part.buffers(recurse=False)]
        if isinstance(value, torch.Tensor) and not value.is_leaf
    }
    return copy.deepcopy(module, computed)


@torch.no_grad()
def untrained_twin(module: nn.Module, seed: int) -> nn.Module:
    """A copy with each part reset. A weight that no part resets has its values shuffled."""
    twin = detached_copy(module).cpu()
    learned = [(w, w.clone()) for w in twin.parameters() if w.is_floating_point()]
    with seeded(seed):
        for weight, _ in learned:
            weight.fill_(torch.nan)
        for part in twin.modules():
            for method in ("reset_parameters", "_reset_parameters"):  # Attention has the second.
                getattr(part, method, lambda: None)()
        for weight, values in learned:
            if weight.isnan().any():
                weight.copy_(values.flatten()[torch.randperm(values.numel())].view_as(values))
    return twin
