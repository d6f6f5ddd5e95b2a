"""What the plain Transformer encoder and the lattice Transformer share."""

import torch
from torch import Tensor, nn

from .dropout import Dropout


def sinusoids(distances: Tensor, size: int) -> Tensor:
    """Soft lattice Eq. 4 and 5: sines at even places, cosines at odd ones."""
    angles = distances[:, None] / 10000 ** (torch.arange(0, size, 2, device=distances.device) / size)
    return torch.stack([angles.sin(), angles.cos()], -1).flatten(1)


def split_heads(states: Tensor, heads: int) -> Tensor:
    """[windows, length, size] to [windows, heads, length, size / heads]."""
    return states.reshape(states.shape[0], states.shape[1], heads, -1).transpose(1, 2)


class TransformerBlock(nn.Module):
    """All of a Transformer layer that follows its attention (soft lattice Eq. 8)."""

    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.output = nn.Linear(size, size)
        self.attention_norm = nn.LayerNorm(size)
        self.feed_forward = nn.Sequential(nn.Linear(size, 2 * size), nn.ReLU(), nn.Linear(2 * size, size))
        self.feed_forward_norm = nn.LayerNorm(size)
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self.attention_norm(states + self.dropout(self.output(attended.transpose(1, 2).flatten(2))))
        return self.feed_forward_norm(states + self.dropout(self.feed_forward(states)))
