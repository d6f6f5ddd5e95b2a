"""The fastest device and precision at hand."""

import os

import torch


def best_device() -> torch.device:
    """This process's GPU, if there is one."""
    if torch.cuda.is_available():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)) % torch.cuda.device_count())
    return torch.device("cpu")


def has_bf16(device: torch.device) -> bool:
    """Whether bf16 runs on instructions of its own. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
