"""The three speech encoders of Khorrami & Räsänen (2021), figure 2.

Each takes utterances of shape (frames, 40). What it computes for one utterance never depends on
the others in the batch.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from firstwords.errors import choose
from firstwords.grounding.convolution import TILE, convolve
from firstwords.grounding.dropout import Dropout
from firstwords.grounding.logmel import BANDS, FRAME_SECONDS, HOP, WINDOW


class Conv(NamedTuple):
    """A convolution over time with a ReLU. If `pool`, max pooling of 3 by 2 comes before it."""

    channels: int
    kernel: int
    pool: bool = False


CONVOLUTIONS = {
    "cnn0": (
        Conv(128, 1),
        Conv(256, 11),
        Conv(512, 17, pool=True),
        Conv(512, 17, pool=True),
        Conv(1024, 17, pool=True),
    ),
    "cnn1": (
        Conv(512, 3),
        Conv(512, 3),
        Conv(512, 5),
        Conv(512, 3, pool=True),
        Conv(512, 3, pool=True),
        Conv(512, 5, pool=True),
    ),
}
DROPOUT = {"cnn0": 0.3, "cnn1": 0.3, "rnn": 0.1}  # the authors' rates
ENCODERS = tuple(DROPOUT)


@dataclass(frozen=True)
class Layer:
    """A layer's size and its clock. Everything is counted in input frames of 10 ms."""

    nodes: int
    hop: int = 1
    field: float = 1  # how many input frames one of its frames can depend on
    centre: float = 0  # the middle of the input that its first frame is computed from

    @property
    def field_ms(self) -> float:
        """The receptive field in milliseconds of sound."""
        return 1000 * FRAME_SECONDS * (self.field - 1 + WINDOW / HOP)

    @property
    def step_seconds(self) -> float:
        """The time from one frame to the next."""
        return self.hop * FRAME_SECONDS

    def seconds(self, frames: np.ndarray) -> np.ndarray:
        """The time of each frame number: (centre + frame × hop) × 10 ms."""
        return (self.centre + frames * self.hop) * FRAME_SECONDS


class Frames(NamedTuple):
    """One layer's activations for a batch, in a row with padding between the utterances."""

    values: Tensor  # (time, nodes)
    owner: Tensor  # (time,) the utterance that each frame belongs to, or -1 for padding


def _scaled(channels: int, width: float) -> int:
    return max(1, round(channels * width))


def _kernel(inputs: int, nodes: int, taps: int) -> Tensor:
    """Weights, (nodes, taps, inputs), that start mostly near the kernel's centre.

    With even weights, the top of CNN0 starts as a mixture of the whole utterance, and it learns
    the training utterances by heart sooner than their words.
    """
    taper = 1 / (1 + (torch.arange(taps) - taps // 2) ** 2)
    return torch.randn(nodes, taps, inputs) * (taper / taper.norm())[:, None] * (2 / inputs) ** 0.5


class _Stack(nn.Module):
    """Layers of frames, of which the top one is pooled over time."""

    activations: Callable[[Frames, int], Iterator[Frames]]
    pool: Callable[[Frames, int], Tensor]

    def forward(self, speech: Frames, count: int) -> Tensor:
        *_, top = self.activations(speech, count)
        return self.pool(top, count)


class ConvEncoder(_Stack):
    """CNN0 or CNN1: convolutions and pooling, then each node's maximum over time.

    A batch is packed end to end, so no time is spent on padding short utterances to the longest.
    The gaps are kept at zero, and are wide enough that no kernel reaches across one.
    """

    def __init__(self, plan: Sequence[Conv], width: float, dropout: float) -> None:
        super().__init__()
        self.plan, self.dropout = plan, Dropout(dropout)
        self.layers, self.gap = [Layer(BANDS)], 0
        self.kernels, self.biases = nn.ParameterList(), nn.ParameterList()
        for channels, kernel, pool in plan:
            below, nodes = self.layers[-1], _scaled(channels, width)
            hop = below.hop * (2 if pool else 1)
            field = below.field + 2 * below.hop * pool + (kernel - 1) * hop
            self.layers.append(Layer(nodes, hop, field))
            self.gap = max(self.gap, hop * (kernel // 2))
            self.kernels.append(_kernel(below.nodes, nodes, kernel))
            self.biases.append(torch.zeros(nodes))

    def layout(self, lengths: np.ndarray) -> np.ndarray:
        """The owner of each row of a batch of utterances with this many frames."""
        hop = self.layers[-1].hop
        gaps = self.gap + -lengths % hop  # Every utterance starts on the coarsest layer's grid.
        gaps[-1] += -(lengths + gaps).sum() % (hop * TILE)
        owners = np.stack([np.arange(len(lengths)), np.full(len(lengths), -1)], axis=1)
        return np.repeat(owners.ravel(), np.stack([lengths, gaps], axis=1).ravel())

    def activations(self, speech: Frames, count: int) -> Iterator[Frames]:
        """Yield each layer after its ReLU and before any pooling, for `count` utterances."""
        x, owner = speech
        for step, kernel, bias in zip(self.plan, self.kernels, self.biases, strict=True):
            if step.pool:
                owner = owner[::2]
                x = functional.max_pool2d(x[None, None].permute(0, 3, 1, 2), (1, 3), (1, 2), (0, 1))
                x = x.permute(0, 2, 3, 1).flatten(0, 2) * (owner >= 0)[:, None]
            x = convolve(x, kernel, bias, (owner >= 0)[:, None])
            yield Frames(x, owner)
            x = self.dropout(x)

    def pool(self, top: Frames, count: int) -> Tensor:
        """Each node's maximum over an utterance."""
        values, owner = top
        rows = (owner + 1)[:, None].expand_as(values)  # Row 0 collects the padding.
        peaks = values.new_zeros(count + 1, values.shape[1])
        return self.dropout(peaks.scatter_reduce(0, rows, values, "amax")[1:])  # (count, nodes)


class RecurrentEncoder(_Stack):
    """A strided convolution, three one-way LSTMs (the last two residual), then the last step."""

    def __init__(self, width: float, dropout: float) -> None:
        super().__init__()
        channels, nodes = _scaled(64, width), _scaled(512, width)
        self.layers = [
            Layer(BANDS),
            Layer(channels, 3, 6, 0.5),
            *[Layer(nodes, 3, np.inf, 0.5)] * 3,
        ]
        self.convolution = nn.Linear(6 * BANDS, channels)
        nn.init.kaiming_normal_(self.convolution.weight)
        self.lstms = nn.ModuleList(_lstm(size, nodes) for size in (channels, nodes, nodes))
        self.dropout = Dropout(dropout)

    def layout(self, lengths: np.ndarray) -> np.ndarray:
        """The owner of each row of a batch, in which every utterance is padded to the longest."""
        inside = np.arange(lengths.max()) < lengths[:, None]
        return np.where(inside, np.arange(len(lengths))[:, None], -1).ravel()

    def activations(self, speech: Frames, count: int) -> Iterator[Frames]:
        """Yield the convolution after its ReLU, and each LSTM with its residual."""
        x = functional.pad(speech.values.view(count, -1, BANDS), (0, 0, 2, 3))
        x = self.convolution(x.unfold(1, 6, 3).permute(1, 0, 3, 2).flatten(2)).relu()
        owner = speech.owner.view(count, -1)[:, ::3].T.flatten()
        yield Frames(x.flatten(0, 1), owner)  # x is (time, count, nodes)
        for depth, lstm in enumerate(self.lstms):  # Padding comes last, so it reaches nothing.
            output, _ = lstm(self.dropout(x))
            x = x + output if depth else output
            yield Frames(x.flatten(0, 1), owner)

    def pool(self, top: Frames, count: int) -> Tensor:
        """Each utterance's last frame."""
        values, owner = top
        last = (owner.view(-1, count) >= 0).sum(0) - 1
        return values[last * count + torch.arange(count, device=last.device)]  # (count, nodes)


def _lstm(inputs: int, nodes: int, longest: int = 100) -> nn.LSTM:
    """An LSTM whose cells start with memories of 1 to `longest` steps (Tallec & Ollivier 2018).

    With the usual start, the last step remembers little but the silence that ends the utterance.
    """
    lstm = nn.LSTM(inputs, nodes)
    weights = dict(lstm.named_parameters())
    with torch.no_grad():
        nn.init.normal_(weights["weight_ih_l0"], std=inputs**-0.5)
        weights["bias_hh_l0"].zero_()
        admit, forget, _, _ = weights["bias_ih_l0"].zero_().chunk(4)
        forget.uniform_(1, longest).log_()
        admit.copy_(-forget)
    return lstm


Encoder = ConvEncoder | RecurrentEncoder


def speech_encoder(name: str, width: float = 1.0, *, dropout: bool = True) -> Encoder:
    """Build an encoder with `width` times the paper's number of nodes in every layer.

    >>> [round(layer.field_ms) for layer in speech_encoder("cnn0", 0.1).layers[1:]]
    [25, 125, 465, 1145, 2505]
    """
    rate = DROPOUT[choose("encoder", name, ENCODERS)] * dropout
    if name == "rnn":
        return RecurrentEncoder(width, rate)
    return ConvEncoder(CONVOLUTIONS[name], width, rate)
