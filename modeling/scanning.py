"""Runs a recurrence along a chain of any length in a few dozen tensor steps."""

from collections.abc import Callable
from functools import reduce
from itertools import accumulate

import torch
from torch import Tensor

LANE = 16
PARALLEL_PASSES = 10
TOLERANCE = 1e-7


@torch.inference_mode()
def scan(
    step: Callable[[Tensor, Tensor], Tensor], initial: Tensor, inputs: Tensor, *, relative: bool = False
) -> Tensor:
    """`states[..., 0] = initial` and `states[..., n + 1] = step(states[..., n], inputs[..., n])`.

    The chain is cut into lanes that run side by side. A first pass guesses each lane's start, since a CRF's
    messages soon forget where they began. A lane then runs again for as long as the one before it ends in another
    state than it began with: side by side at first, and at last one by one, so that the time stays linear.
    """
    size = inputs.shape[-1]
    length = min(LANE, size)
    lanes = -(-size // length)
    inputs = torch.nn.functional.pad(inputs, (0, lanes * length - size), value=1)
    inputs = inputs.unflatten(-1, (lanes, length)).movedim(-1, 0).contiguous()  # [length, ..., lanes]

    def run(state: Tensor, lane_inputs: Tensor) -> Tensor:
        return torch.stack(list(accumulate(lane_inputs.unbind(), step, initial=state)))

    def unsettled(chosen: Tensor) -> Tensor:
        began, ended = states[0].index_select(-1, chosen), states[-1].index_select(-1, chosen - 1)
        gaps = (began - ended).abs() > (TOLERANCE * ended if relative else TOLERANCE)
        return chosen[gaps.reshape(initial.numel(), -1).any(0)] if len(chosen) else chosen

    starts = initial[..., None].expand(*initial.shape, lanes)
    if lanes > 1:
        starts = torch.cat([initial[..., None], reduce(step, inputs.unbind(), starts)[..., :-1]], -1)
    states = run(starts, inputs)  # [length + 1, ..., lanes]
    later = torch.arange(1, lanes, device=inputs.device)
    for _ in range(PARALLEL_PASSES):
        if not len(stale := unsettled(later)):
            break
        states[..., stale] = run(states[-1][..., stale - 1], inputs[..., stale])
    else:
        for first in unsettled(later).tolist():
            while len(stale := unsettled(later[first - 1 : first])):
                states[..., stale] = run(states[-1][..., stale - 1], inputs[..., stale])
                first += 1
    return states[:-1].movedim(0, -1).flatten(-2)[..., :size]
