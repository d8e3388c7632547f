"""Where networks run, and in what precision."""

import functools
import os

import numpy as np
import torch
from llvmlite.binding import get_host_cpu_features

from firstwords.errors import require

# On Linux, torch then asks for huge pages. Mapping a step's tensors in small ones takes a sixth of
# its time. The switch is read when the first tensor is made.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")


def best_device() -> torch.device:
    """A CUDA GPU if there is one, else the processor. `CUDA_VISIBLE_DEVICES=` hides the GPUs.

    Under `torchrun`, each process has a GPU of its own.
    """
    if not torch.cuda.is_available():
        return torch.device("cpu")
    index, count = int(os.environ.get("LOCAL_RANK", 0)), torch.cuda.device_count()
    require(index < count, f"each process needs a GPU: give --nproc-per-node {count} or fewer")
    return torch.device("cuda", index)


def reseed(device: torch.device, seed: int) -> None:
    """Seed the device's generator alone, which is quick enough to do at every step."""
    if device.type == "cuda":
        torch.cuda.default_generators[device.index].manual_seed(seed)
    else:
        torch.default_generator.manual_seed(seed)


@functools.cache
def has_bfloat16(device: torch.device) -> bool:
    """Whether the device has instructions for bfloat16. Without them it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    return bool(get_host_cpu_features().get("avx512bf16"))


def send(array: np.ndarray | torch.Tensor, device: torch.device) -> torch.Tensor:
    """Put an array on a device, without waiting for the work that is queued there."""
    tensor = torch.as_tensor(array)
    if device.type == "cuda" and tensor.is_cpu:
        tensor = tensor.pin_memory()
    return tensor.to(device, non_blocking=True)
