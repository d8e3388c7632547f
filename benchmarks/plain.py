"""The encoders as anyone would first write them in PyTorch: eager and padded."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from firstwords.grounding.encoders import CONVOLUTIONS, DROPOUT

AUTHORS_FRAMES = 512


class Recurrent(nn.Module):
    """The RNN at full width."""

    def __init__(self) -> None:
        super().__init__()
        self.convolution, self.dropout = nn.Conv1d(40, 64, 6, 3, 2), nn.Dropout(DROPOUT["rnn"])
        self.lstms = nn.ModuleList(nn.LSTM(inputs, 512) for inputs in (64, 512, 512))

    def forward(self, speech: Tensor) -> Tensor:
        x = self.convolution(speech).relu().permute(2, 0, 1)
        for depth, lstm in enumerate(self.lstms):
            output, _ = lstm(self.dropout(x))
            x = x + output if depth else output
        return x[-1]


def _encoder(name: str) -> nn.Module:
    if name == "rnn":
        return nn.Sequential(Recurrent(), nn.Linear(512, 512))
    layers, inputs = nn.Sequential(), 40
    for channels, kernel, pool in CONVOLUTIONS[name]:
        layers.extend([nn.MaxPool1d(3, 2, 1)] * pool)
        convolution = nn.Conv1d(inputs, channels, kernel, padding=kernel // 2)
        layers.extend([convolution, nn.ReLU(), nn.Dropout(DROPOUT[name])])
        inputs = channels
    return layers.extend([nn.AdaptiveMaxPool1d(1), nn.Flatten(), nn.Linear(inputs, 512)])


class Plain:
    """Steps of the paper's recipe at full width."""

    def __init__(self, name: str, device: torch.device, *, bfloat16: bool = False) -> None:
        self.bfloat16 = bfloat16
        self.hear, self.see = _encoder(name).to(device), nn.Linear(4096, 512).to(device)
        self.optimiser = torch.optim.Adam([*self.hear.parameters(), *self.see.parameters()], 1e-4)

    def _embed(self, speech: Tensor) -> Tensor:
        with torch.autocast(speech.device.type, torch.bfloat16, enabled=self.bfloat16):
            embeddings = self.hear(speech)
        return normalize(embeddings.float())

    def step(self, utterances: list[Tensor], images: Tensor, *, authors: bool) -> None:
        """Pad to the longest and make one pass, or, as the `authors` do, to 512 and make three."""
        speech = nn.utils.rnn.pad_sequence(utterances, batch_first=True).mT
        speech = pad(speech, (0, AUTHORS_FRAMES - speech.shape[2])) if authors else speech
        heard, seen = self._embed(speech), normalize(self.see(images))
        wrong, again = heard.roll(1, 0), heard
        if authors:
            wrong, again = (self._embed(x) for x in (speech.roll(1, 0), speech))
        true = (heard * seen).sum(1)
        rivals = torch.stack([(wrong * seen).sum(1), (again * seen.roll(2, 0)).sum(1)])
        self.optimiser.zero_grad()
        (rivals - true + 0.2).relu().sum(0).mean().backward()
        self.optimiser.step()
