"""Attention from characters to a flat lattice of characters and spans (soft lattice Eq. 4 to 7)."""

import torch
from torch import Tensor, nn

from .configuration_soft_lattice import SoftLatticeConfig
from .transformer_parts import sinusoids, split_heads


class LatticeAttention(nn.Module):
    """A query is one character, so FLAT's four distances are two, each twice: to the key's head and to its tail.

    Both are clipped, and the tail's is never the greater. That leaves a few hundred pairs, however long the text
    and its spans: each query is scored against those, and its keys pick from the scores.
    """

    def __init__(self, config: SoftLatticeConfig) -> None:
        super().__init__()
        self.size, self.heads, self.reach = config.lattice_size, config.lattice_heads, config.max_distance
        self.query = nn.Linear(self.size, self.size, bias=False)  # W_q
        self.key = nn.Linear(self.size, self.size, bias=False)  # W_k,E
        self.value = nn.Linear(self.size, self.size)
        self.fusion = nn.Linear(4 * self.size, self.size, bias=False)  # W_r
        self.position_key = nn.Linear(self.size, self.size, bias=False)  # W_k,R
        self.u = nn.Parameter(torch.zeros(self.heads, 1, self.size // self.heads))
        self.v = nn.Parameter(torch.zeros(self.heads, 1, self.size // self.heads))

    def position_keys(self) -> Tensor:
        """W_k,R · R (Eq. 6) for each pair of distances, in the order of a lower triangle: [1, heads, pairs, size]."""
        weight = self.fusion.weight
        waves = sinusoids(torch.arange(-self.reach, self.reach + 1, device=weight.device), self.size).to(weight.dtype)
        head_head, head_tail, tail_head, tail_tail = (waves @ block.T for block in weight.chunk(4, 1))
        pairs = [(head, tail) for head in range(2 * self.reach + 1) for tail in range(head + 1)]
        to_head, to_tail = torch.tensor(pairs, device=weight.device).T
        relations = (head_head + tail_head).index_select(0, to_head) + (head_tail + tail_tail).index_select(0, to_tail)
        return split_heads(self.position_key(relations.relu())[None], self.heads)

    def forward(self, characters: Tensor, lattice: Tensor, heads: Tensor, tails: Tensor, mask: Tensor) -> Tensor:
        """`heads`, `tails` and `mask` are [windows, keys]. Returns [windows, heads, characters, size / heads]."""
        places = torch.arange(characters.shape[1], device=heads.device)[:, None]
        to_head, to_tail = (
            (places - ends[:, None]).clamp(-self.reach, self.reach) + self.reach for ends in (heads, tails)
        )
        pairs = (to_head * (to_head + 1) // 2 + to_tail)[:, None].expand(-1, self.heads, -1, -1)

        queries = split_heads(self.query(characters), self.heads)
        keys, values = split_heads(self.key(lattice), self.heads), split_heads(self.value(lattice), self.heads)
        scale = (self.size // self.heads) ** -0.5
        by_position = ((queries + self.v) * scale @ self.position_keys().transpose(2, 3)).gather(3, pairs)  # terms 2, 4
        by_content = (queries + self.u) * scale @ keys.transpose(2, 3)  # terms 1, 3
        scores = (by_content + by_position).masked_fill(~mask[:, None, None], -torch.inf)
        return scores.softmax(-1) @ values
