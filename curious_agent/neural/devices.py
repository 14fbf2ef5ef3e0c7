"""Where the networks compute. Random numbers come from NumPy, and so are the same everywhere."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor

from curious_agent.errors import CuriousError

CPU = torch.device("cpu")


def choose_device(name: str, large: bool = False) -> torch.device:
    """`auto` is CUDA if there is one and the networks are `large`, as those for pictures are."""
    if name == "cuda" and not torch.cuda.is_available():
        raise CuriousError(f"the device is cuda, but torch {torch.__version__} finds none; use cpu")
    wanted = name == "cuda" or (name == "auto" and large)
    return torch.device("cuda") if wanted and torch.cuda.is_available() else CPU


def normal_like(tensor: Tensor, rng: np.random.Generator) -> Tensor:
    draws = rng.standard_normal(tuple(tensor.shape), dtype=np.float32)
    return torch.as_tensor(draws, device=tensor.device)


@contextmanager
def limited_threads(count: int) -> Iterator[None]:
    """For torch and NumPy alike."""
    before = torch.get_num_threads()
    try:
        with threadpool_limits(1):
            torch.set_num_threads(count)
            yield
    finally:
        torch.set_num_threads(before)
