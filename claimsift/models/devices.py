"""Choosing where a model runs."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

Work = TypeVar("Work")
Result = TypeVar("Result")

_GPU_DEVICE_FILES = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")  # NVIDIA, AMD, WSL
_MOST_LANES = 2


def resolve_device(device: str) -> str:
    """Turn "auto" into cuda or cpu. PyTorch is slow to import, so it is asked only if there may be a GPU."""
    if device != "auto":
        return device
    if not _may_have_gpu() or not find_spec("torch"):
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def _may_have_gpu() -> bool:
    if sys.platform == "darwin":
        return False  # faiss and PyTorch each bring an OpenMP library there, and the two together abort the process
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return False
    if sys.platform == "linux":
        return any(Path(name).exists() for name in _GPU_DEVICE_FILES)
    return shutil.which("nvidia-smi") is not None


def cpu_cores() -> int:
    """How many threads a model may use: one for each physical core that this process may run on."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    import psutil

    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(allowed, psutil.cpu_count(logical=False) or allowed)


def cpu_lanes() -> int:
    """How many passes of a model run at once, each on its share of the cores. That beats giving all cores to one."""
    return min(_MOST_LANES, cpu_cores())


def side_by_side(run: Callable[[Work], Result], work: Iterable[Work], lanes: int) -> list[Result]:
    pool = ThreadPoolExecutor(lanes)
    try:
        return list(pool.map(run, work))
    finally:
        pool.shutdown(cancel_futures=True)  # so that Ctrl-C does not wait for the rest
