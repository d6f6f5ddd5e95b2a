"""Cuts texts of any length into windows, runs a module on batches of them, and stitches its outputs."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor

CLAUSE_BREAK, SENTENCE_BREAK = 2, 3  # among the tokenizer's `break_ranks`
MARGIN = 24  # characters of context on each side of a cut that falls within a clause


def cut(ranks: np.ndarray, size: int, *, sentences: bool = False) -> Iterator[tuple[int, int]]:
    """Stretches of at most `size` characters that cover a text, each ending at the best break of its second half."""
    start = 0
    while start < len(ranks):
        ahead = ranks[start : start + size]
        if sentences and ahead.max() == SENTENCE_BREAK:
            end = start + int(ahead.argmax()) + 1
        elif start + size >= len(ranks):
            end = len(ranks)
        else:
            end = start + size - int(ahead[size // 2 :][::-1].argmax())
        yield start, end
        start = end


def plan_windows(ranks: np.ndarray, lengths: list[int], size: int, *, sentences: bool) -> np.ndarray:
    """For texts end to end, rows of (first read, first kept, end kept, end read), longest window first."""
    windows, offset = [], 0
    for length in lengths:
        own = ranks[offset : offset + length]
        for start, end in cut(own, size, sentences=sentences):
            left = min(MARGIN, start) if own[start - 1] < CLAUSE_BREAK else 0
            right = min(MARGIN, length - end) if own[end - 1] < CLAUSE_BREAK else 0
            windows.append((offset + start - left, offset + start, offset + end, offset + end + right))
        offset += length
    return np.array(sorted(windows, key=lambda window: window[0] - window[3]), dtype=np.int64).reshape(-1, 4)


def batches(windows: np.ndarray, budget: int) -> Iterator[np.ndarray]:
    """Runs of windows with at most `budget` places in all, of which at most a sixteenth of the budget is padding."""
    sizes = windows[:, 3] - windows[:, 0]
    first = 0
    while first < len(windows):
        fitting = sizes[first : first + max(1, budget // sizes[first])]
        count = int(((sizes[first] - fitting).cumsum() <= budget // 16).sum())
        yield windows[first : first + count]
        first += count


def run_windows(
    module: Callable[..., Tensor],
    features: dict[str, Tensor],
    windows: np.ndarray,
    *,
    budget: int,
    width: int,
    mapper: Callable[..., Iterator[tuple[Tensor, Tensor]]] = map,
) -> Tensor:
    """`module(mask=..., **features)` on right-padded windows; its outputs as [characters, width], in fp32."""
    some = next(iter(features.values()))

    def run(batch: np.ndarray) -> tuple[Tensor, Tensor]:
        first_read, first_kept, end_kept, end_read = torch.from_numpy(batch).T[..., None]
        places = first_read + torch.arange(batch[0, 3] - batch[0, 0])  # [windows, length]
        kept = ((places >= first_kept) & (places < end_kept)).flatten().nonzero()[:, 0].to(some.device)
        mask = (places < end_read).to(some.device)
        places = places.minimum(end_read - 1).flatten().to(some.device)
        inputs = {name: column.index_select(0, places).unflatten(0, mask.shape) for name, column in features.items()}
        return places[kept], module(mask=mask, **inputs).flatten(0, 1).index_select(0, kept).float()

    stitched = torch.zeros(len(some), width, device=some.device)
    for places, outputs in mapper(run, batches(windows, budget)):
        stitched.index_copy_(0, places, outputs)
    return stitched
