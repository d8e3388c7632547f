"""Both kinds of processor, on whichever kind runs the tests."""

import pytest
import torch

from firstwords.grounding.device import has_bfloat16


@pytest.fixture
def processor_with_bfloat16(monkeypatch):
    """Training takes the path of bfloat16, which torch emulates if the processor lacks it."""
    monkeypatch.setattr("firstwords.grounding.learner.has_bfloat16", lambda device: True)
    if not has_bfloat16(torch.device("cpu")):
        monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # Its LSTM needs the hardware.


@pytest.fixture(params=[False, True], ids=["float32", "bfloat16"])
def bfloat16(request, monkeypatch):
    """Runs a test on a processor without bfloat16 and on one with it, and says which this is."""
    if request.param:
        request.getfixturevalue("processor_with_bfloat16")
    else:
        monkeypatch.setattr("firstwords.grounding.learner.has_bfloat16", lambda device: False)
    return request.param
