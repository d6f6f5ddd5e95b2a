"""Exact inference on one chain of tags. Scores are [tags, positions] and transitions [from, to], in fp64."""

from functools import cached_property

import torch
from torch import Tensor

from .scanning import scan

IMPOSSIBLE = -1e30
# Messages pass by a matrix product of probabilities while scores differ by less than this, and in logs beyond it.
SAFE_SPREAD = 100.0
FLOOR = -600.0  # an impossible move in such a product: far below any sum of safe scores, and above fp64's underflow


def best_path(scores: Tensor, transitions: Tensor) -> Tensor:
    """Viterbi (SLRBC Eq. 18): the tag at each position. The chain's last position must allow tag 0 alone."""

    def forward(message: Tensor, score: Tensor) -> Tensor:
        reached = message + score
        return ((reached - reached.amax(0))[:, None] + transitions[..., None]).amax(0)

    def back(tag: Tensor, reached: Tensor) -> Tensor:
        return (reached + transitions.index_select(1, tag)).max(0).indices

    reached = scan(forward, scores.new_zeros(len(scores)), scores) + scores
    return scan(back, scores.new_zeros((), dtype=torch.long), reached.flip(1).roll(-1, 1)).flip(0)


class Posterior:
    """The distribution over all paths (SLRBC Eq. 16), by the forward-backward algorithm."""

    def __init__(self, scores: Tensor, transitions: Tensor, *, spread: float) -> None:
        self.transitions, self.safe = transitions, spread < SAFE_SPREAD
        moves = torch.stack([transitions.T, transitions])  # [direction, to, from]
        self.odds = odds = moves.clamp(min=FLOOR).exp()

        def in_probabilities(message: Tensor, score: Tensor) -> Tensor:
            reached = message * score
            return odds.bmm(reached.div_(reached.sum(1, keepdim=True)))

        def in_logs(message: Tensor, score: Tensor) -> Tensor:
            return (moves[..., None] + (message + score).log_softmax(1)[:, None]).logsumexp(2)

        own = scores.exp() if self.safe else scores
        both_ways, start = torch.stack([own, own.flip(1)]), scores.new_zeros(2, len(scores))
        if self.safe:
            messages = scan(in_probabilities, start + 1, both_ways, relative=True).log()
        else:
            messages = scan(in_logs, start, both_ways)
        self.incoming = messages[0]  # from the left, before a position's own score
        self.reached = self.incoming + scores
        self.marginals = (self.reached + messages[1].flip(1)).softmax(0)

    @cached_property
    def filtered(self) -> Tensor:
        """The log probability of each tag, given the chain up to its position."""
        return self.reached.log_softmax(0)

    def log_partition(self) -> Tensor:
        return (self.reached.amax(0) - self.filtered.amax(0)).sum()

    def move_counts(self) -> Tensor:
        """How often each transition is expected: [from, to]."""
        before, after, incoming = self.reached[:, :-1], self.marginals[:, 1:], self.incoming[:, 1:]
        if self.safe:
            return before.softmax(0) @ (after * (-incoming).exp()).T * self.odds[1]
        return ((self.filtered[:, None, :-1] + self.transitions[..., None] - incoming).exp() * after).sum(-1)

    def span_probabilities(self, path: Tensor, firsts: Tensor, lasts: Tensor, continues: Tensor) -> Tensor:
        """The probability that each stretch has the path's tags, and that no tag which `continues` follows it."""

        def look_back(places: Tensor, following: Tensor) -> Tensor:  # log P(the path's tag | the tag after it)
            tags = path[places]
            return (
                self.filtered[tags, places] + self.transitions[tags, following] - self.incoming[following, places + 1]
            )

        links = look_back(torch.arange(len(path) - 1, device=path.device), path[1:]).cumsum(0)
        closers = (~continues).nonzero()  # [tags, 1]
        closing = (look_back(lasts, closers).exp() * self.marginals[closers, lasts + 1]).sum(0)
        return (closing * (links[lasts - 1] - links[firsts - 1]).exp()).clamp(max=1)
