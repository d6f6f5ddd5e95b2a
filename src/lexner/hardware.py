"""The fastest device and precision at hand."""

import ctypes
import os
import platform

import torch
from transformers import PreTrainedModel

from lexner.errors import LexnerError


def best_device() -> torch.device:
    """This process's GPU, if there is one."""
    if torch.cuda.is_available():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)) % torch.cuda.device_count())
    return torch.device("cpu")


def choose_device(asked: str | int | torch.device | None) -> torch.device:
    if asked is None or (asked == "cuda" and torch.cuda.is_available()):
        return best_device()
    try:
        return torch.empty(0, device="cpu" if asked == -1 else asked).device
    except (RuntimeError, AssertionError) as error:
        raise LexnerError(f"there is no device {asked} here") from error


def has_bf16(device: torch.device) -> bool:
    """Whether bf16 runs on instructions of its own. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def suit_attention(backbone: PreTrainedModel | None, device: torch.device, *, bf16: bool) -> None:
    """On a CPU without AMX, plain bf16 matrix products beat torch's fused attention by a tenth to a fifth."""
    if backbone is not None and bf16 and device.type == "cpu" and not torch.cpu._is_amx_tile_supported():
        backbone.set_attn_implementation("eager")


def reuse_memory() -> None:
    """For our own commands alone, as it changes the whole process, and before their first tensor operation."""
    # oneDNN and torch's wrapper of it each keep 1,024 kernels. Batches seldom repeat a shape, so they only fill memory.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "64")
    if platform.libc_ver()[0] == "glibc":  # keep freed tensors' pages, which each step would otherwise fault in again
        trim_threshold, mmap_max = -1, -4  # from malloc.h
        ctypes.CDLL(None).mallopt(trim_threshold, 2**30)
        ctypes.CDLL(None).mallopt(mmap_max, 0)
