"""Convolution over time with few multiplications: Winograd's method, at complex points too.

A tile of output frames is a product of polynomials, and so is fixed by its values at a few points.
Each point costs one matrix product over the channels, where the direct way costs one for every
output frame and every tap: 44 against 272 for 16 frames of a kernel of 17.
"""

import functools
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

TILE = 16  # output frames of the largest tile. The number of frames must be a multiple of it.


def convolve(frames: Tensor, weight: Tensor, bias: Tensor, keep: Tensor) -> Tensor:
    """A convolution with same padding, then a ReLU, then zero in the frames that are not kept.

    `frames` is (time, inputs), `weight` (outputs, kernel, inputs) and `keep` (time, 1).
    """
    if not frames.is_cpu or weight.shape[1] == 1:
        return direct(frames, weight, bias, keep)
    if torch.is_autocast_enabled("cpu"):
        frames, weight = frames.bfloat16(), weight.bfloat16()
    return _Tiled.apply(frames, weight, bias, keep)


def direct(frames: Tensor, weight: Tensor, bias: Tensor, keep: Tensor) -> Tensor:
    """`convolve` by torch's own kernels, as a GPU runs it."""
    picture, kernel = (  # One pixel high, because channels-last kernels are 2-D only.
        each[:, None].permute(0, 3, 1, 2) for each in (frames[None], weight)
    )
    sums = functional.conv2d(picture, kernel, bias, padding=(0, weight.shape[1] // 2))
    return (sums.permute(0, 2, 3, 1).flatten(0, 2) * keep).relu_()


@functools.cache
def _transforms(kernel: int, dtype: torch.dtype) -> tuple[Tensor, Tensor, Tensor]:
    """Matrices that take a tile's input and the kernel to the points, and the products back."""
    outputs = TILE if kernel > 5 else TILE // 2
    inputs = outputs + kernel - 1
    # A real point costs one product and a conjugate pair three, but real points magnify rounding.
    reals = [(0, 1), (1, 0), (1, 1), (-1, 1)]  # as fractions, so that infinity is among them
    if dtype != torch.bfloat16:
        reals += [(1, 2), (-1, 2), (2, 1), (-2, 1)]
    order = inputs - len(reals) + 2
    angles = 2 * np.pi * np.arange(1, order // 2) / order

    def evaluation(terms: int) -> np.ndarray:  # (points, terms), of a polynomial's coefficients
        powers = np.arange(terms)
        rows = [float(a) ** powers * float(b) ** powers[::-1] for a, b in reals]
        rows += [
            np.cos(angle * powers + third * np.pi / 3) for angle in angles for third in range(3)
        ]
        return np.array(rows) / np.linalg.norm(rows, axis=1, keepdims=True)

    of_output, of_kernel = evaluation(outputs), evaluation(kernel)
    products = np.einsum("pi,pj->ijp", of_output, of_kernel).reshape(outputs * kernel, -1)
    wanted = np.add.outer(np.arange(outputs), np.arange(kernel)).reshape(-1, 1) == np.arange(inputs)
    of_input = np.linalg.lstsq(products, wanted.astype(float))[0]
    with torch.inference_mode(False):
        first, second, third = (torch.tensor(m).to(dtype) for m in (of_input, of_kernel, of_output))
    return first, second, third


def _mix(matrix: Tensor, stacks: Tensor) -> Tensor:
    """Multiply each of `stacks` by the matrix, without copying strided ones."""
    return torch.bmm(matrix.expand(len(stacks), -1, -1), stacks)


class _Tiled(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, frames: Tensor, weight: Tensor, bias: Tensor, keep: Tensor) -> Tensor:
        kernel = weight.shape[1]
        of_input, of_kernel, of_output = _transforms(kernel, frames.dtype)
        padded = functional.pad(frames, (0, 0, kernel // 2, kernel // 2))
        tiles = padded.unfold(0, of_input.shape[1], of_output.shape[1]).mT
        signal = _mix(of_input, tiles).transpose(0, 1)  # (points, tiles, inputs)
        filters = _mix(of_kernel, weight).transpose(0, 1)  # (points, outputs, inputs)
        products = torch.bmm(signal, filters.mT)  # (points, tiles, outputs)
        result = frames.new_empty(len(frames), len(weight))
        back = of_output.T.expand(len(tiles), -1, -1)
        torch.bmm(back, products.transpose(0, 1), out=result.view(len(tiles), -1, len(weight)))
        result.add_(bias).relu_().index_fill_(0, (~keep[:, 0]).nonzero()[:, 0], 0)
        ctx.save_for_backward(signal, filters, result)
        ctx.kernel = kernel
        return result

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        signal, filters, result = ctx.saved_tensors
        of_input, of_kernel, of_output = _transforms(ctx.kernel, result.dtype)
        tile, overlap = of_output.shape[1], ctx.kernel - 1
        sums = torch.ops.aten.threshold_backward(gradients[0].contiguous(), result, 0)
        products = _mix(of_output, sums.view(-1, tile, sums.shape[1])).transpose(0, 1)
        weight = _mix(of_kernel.T, torch.bmm(products.mT, signal).transpose(0, 1))
        frames = None
        if ctx.needs_input_grad[0]:
            tiles = _mix(of_input.T, torch.bmm(products, filters).transpose(0, 1))
            padded = tiles.new_empty(len(tiles) + 1, tile, tiles.shape[2])
            padded[:-1], padded[-1] = tiles[:, :tile], 0
            padded[1:, :overlap] += tiles[:, tile:]
            frames = padded.flatten(0, 1)[overlap // 2 :][: len(result)]
        return frames, weight, sums.sum(0), None
