"""Linear layers whose weights oneDNN has laid out once, not at each call."""

from typing import Any

import torch
from torch import Tensor, nn

from lexner.hardware import has_bf16


class PackedLinear(nn.Linear):
    """Still an `nn.Linear` to save, train, move or pickle: the packed copy serves only inference on a CPU."""

    packed: tuple[tuple[int, int], Tensor] | None = None

    def forward(self, input: Tensor) -> Tensor:
        if torch.is_grad_enabled() or not input.is_cpu or input.dtype != self.weight.dtype:
            return super().forward(input)
        state = (self.weight.data_ptr(), self.weight._version)
        if self.packed is None or self.packed[0] != state:
            self.packed = (state, torch.ops.mkldnn._reorder_linear_weight(self.weight.detach(), 1024))
        return torch.ops.mkldnn._linear_pointwise(input, self.packed[1], self.bias, "none", [], "")

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"packed": None}


def pack(backbone: nn.Module) -> None:
    """Make the linear layers packed ones, on x86 processors."""
    if not (torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")):
        return
    for module in backbone.modules():
        if type(module) is nn.Linear and (module.weight.dtype == torch.float32 or has_bf16(module.weight.device)):
            module.__class__ = PackedLinear
