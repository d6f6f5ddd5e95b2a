"""Linear layers whose weights oneDNN has laid out once, not at each call."""

from typing import Any

import torch
from torch import Tensor, nn

from lexner.hardware import has_bf16


class PackedLinear(nn.Linear):
    """Still an `nn.Linear` to save, train, move or pickle: the packed copy serves only inference on a CPU."""

    packed: tuple[tuple[Any, ...], Tensor, Tensor | None] | None = None

    def forward(self, input: Tensor) -> Tensor:
        dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else self.weight.dtype
        supported = dtype == torch.float32 or (dtype == torch.bfloat16 and has_bf16(input.device))
        if torch.is_grad_enabled() or not (input.is_cpu and supported):
            return super().forward(input)
        state = (self.weight.data_ptr(), self.weight._version, dtype)
        if self.packed is None or self.packed[0] != state:
            weight = torch.ops.mkldnn._reorder_linear_weight(self.weight.detach().to(dtype), 1024)
            self.packed = (state, weight, None if self.bias is None else self.bias.detach().to(dtype))
        return torch.ops.mkldnn._linear_pointwise(input.to(dtype), *self.packed[1:], "none", [], "")

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"packed": None}


def pack(backbone: nn.Module) -> None:
    """Make the linear layers packed ones, on x86 processors."""
    if not (torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")):
        return
    for module in backbone.modules():
        if type(module) is nn.Linear:
            module.__class__ = PackedLinear
