"""The initial weights of the authors' networks, which are the defaults of Keras."""

import torch
from torch import Tensor, nn

from firstwords.grounding.encoders import ConvEncoder
from firstwords.grounding.logmel import BANDS
from firstwords.grounding.model import GroundedModel


def _glorot(kernel: Tensor) -> None:
    """Draw a kernel of (nodes, taps, inputs) as Glorot & Bengio (2010) do."""
    nn.init.xavier_uniform_(kernel.transpose(1, 2))


def _reset_lstm(lstm: nn.Module) -> None:
    weights = dict(lstm.named_parameters())
    nn.init.xavier_uniform_(weights["weight_ih_l0"])
    nn.init.orthogonal_(weights["weight_hh_l0"])
    _, forget_gate, _, _ = weights["bias_ih_l0"].chunk(4)
    forget_gate.fill_(1)


@torch.no_grad()
def make_ordinary(model: GroundedModel) -> None:
    """Draw all of a model's weights anew, so that every tap of a kernel starts alike.

    Biases are 0, except that an LSTM's forget gates have 1. Its recurrent weights are orthogonal.
    """
    for weight in model.parameters():
        weight.zero_()
    nn.init.xavier_uniform_(model.speech_projection.weight)
    nn.init.xavier_uniform_(model.image_projection.weight)
    encoder = model.encoder
    if isinstance(encoder, ConvEncoder):
        for kernel in encoder.kernels:
            _glorot(kernel)
    else:
        _glorot(encoder.convolution.weight.unflatten(1, (-1, BANDS)))
        for lstm in encoder.lstms:
            _reset_lstm(lstm)
