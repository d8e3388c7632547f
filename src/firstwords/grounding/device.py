"""Where networks run."""

import torch


def best_device() -> torch.device:
    """A CUDA GPU if there is one, else the processor. `CUDA_VISIBLE_DEVICES=` hides the GPUs."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
