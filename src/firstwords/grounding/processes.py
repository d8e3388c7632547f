"""Training in several processes, as `torchrun` starts them. Each hears a share of every batch."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import torch
from torch import Tensor, distributed

from firstwords.grounding.device import best_device


@contextmanager
def joined() -> Iterator[None]:
    """Join the other processes, if `torchrun` started this one."""
    if "TORCHELASTIC_RUN_ID" not in os.environ:
        yield
        return
    if on_gpu := best_device().type == "cuda":
        torch.cuda.set_device(best_device())
    # The others wait while the first prepares the corpus, which can take hours.
    distributed.init_process_group("nccl" if on_gpu else "gloo", timeout=timedelta(days=1))
    yield
    wait_for_all()
    distributed.destroy_process_group()


def count() -> int:
    """How many processes train together."""
    return distributed.get_world_size() if distributed.is_initialized() else 1


def rank() -> int:
    """This process's number. Number 0 scores the development split and writes the files."""
    return distributed.get_rank() if distributed.is_initialized() else 0


def wait_for_all() -> None:
    """Go on once every process has come this far."""
    if count() > 1:
        distributed.barrier()


@contextmanager
def leader_first() -> Iterator[None]:
    """Let process 0 fill the store before the others ask for the same things."""
    if rank():
        wait_for_all()
    yield
    if not rank():
        wait_for_all()


def share(size: int) -> slice:
    """This process's part of a batch."""
    return slice(size * rank() // count(), size * (rank() + 1) // count())


def whole_batch(mine: Tensor, size: int) -> Tensor:
    """Every process's embeddings, so that each pair meets the impostors of the whole batch.

    Gradients flow into this process's rows alone. They are scaled up, because
    DistributedDataParallel takes the mean over processes where the sum is wanted.
    """
    if count() == 1:
        return mine
    rows = mine.new_zeros(size, mine.shape[1])
    rows[share(size)] = mine.detach()
    distributed.all_reduce(rows)
    rows[share(size)] += count() * (mine - mine.detach())
    return rows
