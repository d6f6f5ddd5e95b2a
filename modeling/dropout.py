"""Dropout that is cheap on a CPU, where drawing one random number an element takes a tenth of a training step."""

import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    """Draws a byte an element, eight at a time, so on a CPU the rate is rounded to a multiple of 1/256."""

    def forward(self, input: Tensor) -> Tensor:
        dropped = round(self.p * 256)
        if not (self.training and input.is_cpu and 0 < dropped < 256):
            return super().forward(input)
        words = torch.empty(input.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        draws = words.view(torch.uint8)[: input.numel()].view(input.shape)
        keep = draws.to(input.dtype).sub_(dropped - 1).clamp_(0, 1)
        return input * keep.mul_(256 / (256 - dropped))


def use_cheap_dropout(model: nn.Module) -> None:
    for module in list(model.modules()):
        for name, child in module.named_children():
            if type(child) is nn.Dropout:
                setattr(module, name, Dropout(child.p))
