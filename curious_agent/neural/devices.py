"""Where the networks compute. Random numbers come from NumPy, and so are the same everywhere."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor

from curious_agent.errors import CuriousError

CPU = torch.device("cpu")
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


def choose_device(name: str, large: bool = False) -> torch.device:
    """`auto` is CUDA if there is one and the networks are `large`, as those for pictures are."""
    if name == "cuda" and not torch.cuda.is_available():
        raise CuriousError(f"the device is cuda, but torch {torch.__version__} finds none; use cpu")
    wanted = name == "cuda" or (name == "auto" and large)
    return torch.device("cuda") if wanted and torch.cuda.is_available() else CPU


def keep_freed_memory() -> None:
    """From now on, up to 256 MB of it.

    glibc hands a batch of pictures back after each update, and then faults it in page by page.
    """
    if platform.libc_ver()[0] == "glibc":
        for setting, size in ((M_TRIM_THRESHOLD, 2**28), (M_MMAP_THRESHOLD, 2**25)):
            ctypes.CDLL(None).mallopt(setting, size)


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
