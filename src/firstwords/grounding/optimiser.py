"""Muon: steps that move a layer equally far in every direction of its gradient."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9


def orthogonalise(matrix: Tensor) -> Tensor:
    """Bring a matrix's singular values near 1, by five Newton-Schulz steps.

    The steps are taken on the small Gram matrix, so that a wide one is multiplied only twice.

    >>> values = torch.linalg.svdvals(orthogonalise(torch.diag(torch.tensor([30.0, 3.0, 0.3]))))
    >>> bool(0.6 < values.min() and values.max() < 1.3)
    True
    """
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    gram, factor = matrix @ matrix.T, matrix.new_ones(())
    for remaining in reversed(range(5)):
        step = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        step.diagonal().add_(3.4445)
        factor = step @ factor if factor.ndim else step
        gram = step @ gram @ step if remaining else gram
    return factor @ matrix


class Muon(torch.optim.Optimizer):
    """Orthogonalised momentum, for matrices and for kernels of shape (nodes, taps, inputs).

    The method and its constants are Keller Jordan's, as `torch.optim.Muon` documents them. That
    one takes no kernels, and computes in bfloat16, which most processors lack.
    """

    def __init__(self, weights: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for weight in group["params"]:
            if not self.state[weight]:
                self.state[weight]["momentum"] = torch.zeros_like(weight)
            momentum = self.state[weight]["momentum"].lerp_(weight.grad, 1 - MOMENTUM)
            taper = _taper(weight)
            direction = orthogonalise(weight.grad.lerp(momentum, MOMENTUM).mul_(taper).flatten(1))
            size = group["lr"] * max(1, direction.shape[0] / direction.shape[1]) ** 0.5
            weight.mul_(1 - group["lr"] * group["weight_decay"])
            weight.addcmul_(direction.view_as(weight), taper, value=-size)


def _taper(weight: Tensor) -> Tensor:
    """Taps far from a kernel's centre learn slowly, which curbs learning sentences by heart."""
    taps = weight.shape[1] if weight.ndim == 3 else 1
    return 1 / (1 + ((torch.arange(taps, device=weight.device)[:, None] - taps // 2) / 2) ** 2)
