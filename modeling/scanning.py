"""Runs a recurrence along a chain of any length in a few dozen tensor steps."""

from collections.abc import Callable

import torch
from torch import Tensor

LANE = 24
PARALLEL_PASSES = 6
TOLERANCE = 1e-7


def scan(step: Callable[[Tensor, Tensor], Tensor], initial: Tensor, inputs: Tensor) -> Tensor:
    """`states[..., 0] = initial` and `states[..., n + 1] = step(states[..., n], inputs[..., n])`.

    The chain is cut into lanes that run side by side, each from a guessed state. A lane then runs again whenever
    the lane before it ended in another state than it began with. A CRF's messages forget their start within a few
    characters, so two passes usually settle it; if they don't, the result is the same and the time stays linear.
    """
    size = inputs.shape[-1]
    length = min(LANE, size)
    lanes = -(-size // length)
    inputs = torch.nn.functional.pad(inputs, (0, lanes * length - size))
    inputs = inputs.unflatten(-1, (lanes, length)).movedim(-1, 0).contiguous()  # [length, ..., lanes]

    def run(state: Tensor, lane_inputs: Tensor) -> Tensor:
        states = [state]
        for item in lane_inputs:
            states.append(step(states[-1], item))
        return torch.stack(states)

    def unsettled(chosen: Tensor) -> Tensor:
        gaps = (states[0][..., chosen] - states[-1][..., chosen - 1]).abs() > TOLERANCE
        return chosen[gaps.reshape(initial.numel(), -1).any(0)] if len(chosen) else chosen

    states = run(initial[..., None].expand(*initial.shape, lanes), inputs)  # [length + 1, ..., lanes]
    later = torch.arange(1, lanes, device=inputs.device)
    for _ in range(PARALLEL_PASSES):
        if not len(stale := unsettled(later)):
            break
        if 2 * len(stale) >= lanes:  # cheaper than picking them out
            states = run(torch.cat([initial[..., None], states[-1][..., :-1]], -1), inputs)
        else:
            states[..., stale] = run(states[-1][..., stale - 1], inputs[..., stale])
    else:
        for first in unsettled(later).tolist():
            while len(stale := unsettled(later[first - 1 : first])):
                states[..., stale] = run(states[-1][..., stale - 1], inputs[..., stale])
                first += 1
    return states[:-1].movedim(0, -1).flatten(-2)[..., :size]
