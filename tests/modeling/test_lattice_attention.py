import math

import torch

from lexner import SoftLatticeConfig
from lexner.modeling.lattice_attention import LatticeAttention

SIZE, HEADS, REACH = 8, 2, 3


def encode(distance):
    """Eq. 4 and 5."""
    distance = max(-REACH, min(REACH, distance))
    waves = [wave(distance / 10000 ** (2 * k / SIZE)) for k in range(SIZE // 2) for wave in (math.sin, math.cos)]
    return torch.tensor(waves)


def literal_attention(layer, characters, lattice, spans):
    """Eq. 6 and 7, one query, key and head at a time."""
    width, outputs = SIZE // HEADS, []
    for head in range(HEADS):
        own = slice(head * width, (head + 1) * width)
        w_q, w_ke, w_kr = (part.weight[own] for part in (layer.query, layer.key, layer.position_key))
        u, v = layer.u[head, 0], layer.v[head, 0]
        for i, e_i in enumerate(characters):
            head_i = tail_i = i
            scores = []
            for e_j, (head_j, tail_j) in zip(lattice, spans, strict=True):
                distances = (head_i - head_j, head_i - tail_j, tail_i - head_j, tail_i - tail_j)
                r = (layer.fusion.weight @ torch.cat([encode(distance) for distance in distances])).relu()
                scores.append(e_i @ w_q.T @ w_ke @ e_j + e_i @ w_q.T @ w_kr @ r + u @ w_ke @ e_j + v @ w_kr @ r)
            outputs.append((torch.stack(scores) / math.sqrt(width)).softmax(0) @ layer.value(lattice)[:, own])
    return torch.stack(outputs).view(HEADS, len(characters), width)


def test_fast_attention_equals_the_equations_with_gradients():
    torch.manual_seed(0)
    layer = LatticeAttention(SoftLatticeConfig(lattice_size=SIZE, lattice_heads=HEADS, max_distance=REACH))
    torch.nn.init.normal_(layer.u), torch.nn.init.normal_(layer.v)
    spans = [*((place, place) for place in range(9)), (0, 1), (0, 8), (3, 5), (7, 8)]
    lattice = torch.randn(len(spans) + 1, SIZE, requires_grad=True)  # the last key is padding
    heads, tails = torch.tensor([[*spans, (2, 4)]]).unbind(-1)
    mask = torch.arange(len(lattice))[None] < len(spans)

    fast = layer(lattice[None, :9], lattice[None], heads, tails, mask)[0]
    literal = literal_attention(layer, lattice[:9], lattice[:-1], spans)
    torch.testing.assert_close(fast, literal)
    inputs, direction = [lattice, *layer.parameters()], torch.randn_like(fast)
    torch.testing.assert_close(*(torch.autograd.grad(output, inputs, direction) for output in (fast, literal)))
