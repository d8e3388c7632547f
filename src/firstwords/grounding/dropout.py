"""Dropout that costs a processor little."""

import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    """Cuts four 16-bit draws from each random number. torch's own takes a third of a CNN's step."""

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and self.p and x.is_cpu):
            return super().forward(x)
        draws = torch.empty(x.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = draws.view(torch.int16)[: x.numel()].view(x.shape) >= round((self.p - 0.5) * 2**16)
        return x * kept.to(x.dtype).div_(1 - self.p)
