"""The three speech encoders of Khorrami & Räsänen (2021), figure 2.

Each takes utterances of shape (frames, 40). What it computes for one utterance never depends on
the others in the batch.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from firstwords.errors import choose, require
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


def _convolution(inputs: int, nodes: int, kernel: int) -> nn.Conv2d:
    """A convolution that starts with most of its weight near its centre.

    With even weights, the top of CNN0 starts as a mixture of the whole utterance, and it learns
    the training utterances by heart sooner than their words.
    """
    # Time is the width of a picture one pixel high, because channels-last kernels are 2-D only.
    convolution = nn.Conv2d(inputs, nodes, (1, kernel), padding=(0, kernel // 2))
    taper = 1 / (1 + (torch.arange(kernel) - kernel // 2) ** 2)
    with torch.no_grad():
        nn.init.kaiming_normal_(convolution.weight).mul_(taper / taper.square().mean().sqrt())
    return convolution.to(memory_format=torch.channels_last)  # type: ignore[call-overload]


class ConvEncoder(nn.Module):
    """CNN0 or CNN1: convolutions and pooling, then each node's maximum over time.

    A batch is packed end to end, so no time is spent on padding short utterances to the longest.
    The gaps are kept at zero, and are wide enough that no kernel reaches across one.
    """

    def __init__(self, plan: Sequence[Conv], width: float, dropout: float) -> None:
        super().__init__()
        self.plan, self.dropout = plan, nn.Dropout(dropout)
        self.layers, self.convolutions, self.gap = [Layer(BANDS)], nn.ModuleList(), 0
        for channels, kernel, pool in plan:
            below = self.layers[-1]
            hop = below.hop * (2 if pool else 1)
            field = below.field + 2 * below.hop * pool + (kernel - 1) * hop
            self.layers.append(Layer(_scaled(channels, width), hop, field))
            self.gap = max(self.gap, hop * (kernel // 2))
            self.convolutions.append(_convolution(below.nodes, self.layers[-1].nodes, kernel))

    def _pack(self, speech: Sequence[Tensor]) -> Frames:
        hop, lengths = self.layers[-1].hop, np.array([len(frames) for frames in speech])
        gaps = self.gap + -lengths % hop  # Every utterance starts on the coarsest layer's grid.
        gaps[-1] += -(lengths + gaps).sum() % 256  # Few distinct shapes: kernels are reused.
        zeros = speech[0].new_zeros(int(gaps.max()), BANDS)
        parts = [part for x, gap in zip(speech, gaps, strict=True) for part in (x, zeros[:gap])]
        owners = np.stack([np.arange(len(speech)), np.full(len(speech), -1)], axis=1)
        owner = np.repeat(owners.ravel(), [len(part) for part in parts])
        return Frames(torch.cat(parts).float(), torch.from_numpy(owner).to(zeros.device))

    def activations(self, speech: Sequence[Tensor]) -> Iterator[Frames]:
        """Yield the input, then each layer after its ReLU and before any pooling."""
        values, owner = self._pack(speech)
        yield Frames(values, owner)
        x = values.view(1, 1, -1, BANDS).permute(0, 3, 1, 2)  # (1, channels, 1, time)
        for step, convolution in zip(self.plan, self.convolutions, strict=True):
            if step.pool:
                x, owner = functional.max_pool2d(x, (1, 3), (1, 2), (0, 1)), owner[::2]
                x = x * (owner >= 0).to(x.dtype)
            x = convolution(x).mul_((owner >= 0).to(x.dtype)).relu_()
            yield Frames(x.permute(0, 2, 3, 1).flatten(0, 2), owner)
            x = self.dropout(x)

    def forward(self, speech: Sequence[Tensor]) -> Tensor:
        *_, (values, owner) = self.activations(speech)
        rows = (owner + 1)[:, None].expand_as(values)  # Row 0 collects the padding.
        peaks = values.new_zeros(len(speech) + 1, values.shape[1])
        return self.dropout(peaks.scatter_reduce(0, rows, values, "amax")[1:])  # (batch, nodes)


class RecurrentEncoder(nn.Module):
    """A strided convolution, three one-way LSTMs (the last two residual), then the last step."""

    def __init__(self, width: float, dropout: float) -> None:
        super().__init__()
        channels, nodes = _scaled(64, width), _scaled(512, width)
        self.layers = [
            Layer(BANDS),
            Layer(channels, 3, 6, 0.5),
            *[Layer(nodes, 3, np.inf, 0.5)] * 3,
        ]
        self.convolution = nn.Conv1d(BANDS, channels, 6, stride=3)
        nn.init.kaiming_normal_(self.convolution.weight)
        self.lstms = nn.ModuleList(_lstm(size, nodes) for size in (channels, nodes, nodes))
        self.dropout = nn.Dropout(dropout)

    def activations(self, speech: Sequence[Tensor]) -> Iterator[Frames]:
        """Yield the input, the convolution after its ReLU, and each LSTM with its residual."""
        x = nn.utils.rnn.pad_sequence(list(speech)).float()  # (time, batch, bands)
        owner = torch.arange(len(speech), device=x.device).expand(len(x), -1)
        lengths = torch.tensor([len(frames) for frames in speech], device=x.device)
        owner = owner.where(torch.arange(len(x), device=x.device)[:, None] < lengths, -1)
        yield Frames(x.flatten(0, 1), owner.flatten())
        x = self.convolution(functional.pad(x.permute(1, 2, 0), (2, 3))).relu()
        x, owner = x.permute(2, 0, 1).contiguous(), owner[::3].flatten()
        yield Frames(x.flatten(0, 1), owner)
        for depth, lstm in enumerate(self.lstms):  # Padding comes last, so it reaches nothing.
            output, _ = lstm(self.dropout(x))
            x = x + output if depth else output
            yield Frames(x.flatten(0, 1), owner)

    def forward(self, speech: Sequence[Tensor]) -> Tensor:
        *_, (values, _) = self.activations(speech)
        last = [(len(frames) - 1) // 3 * len(speech) + i for i, frames in enumerate(speech)]
        return values[last]  # (batch, nodes)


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
    require(0 < width <= 8, f"width must be above 0 and at most 8, not {width}")
    rate = DROPOUT[choose("encoder", name, ENCODERS)] * dropout
    if name == "rnn":
        return RecurrentEncoder(width, rate)
    return ConvEncoder(CONVOLUTIONS[name], width, rate)
