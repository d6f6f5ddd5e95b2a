"""The four SoftLexicon sets of each character (SLRBC section 3.1.2)."""

from itertools import pairwise

import numpy as np

from .lexicon import MAX_WORD_LENGTH
from .matching import Matches, ranks_within

SETS = "BMES"
# A block has at most so many characters, and about so many members of sets: memory stays flat on any text.
BLOCK, BLOCK_MEMBERS = 8192, 1_000_000


def set_numbers(offsets: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The set that a word joins for the character at this offset in it."""
    return np.where(lengths == 1, 3, (offsets > 0).astype(np.int64) + (offsets == lengths - 1))


def soft_lexicon_features(matches: Matches, size: int, width: int) -> dict[str, np.ndarray]:
    """Ids and weights of up to `width` words a set, listed then commonest first, and the types of all its words."""
    ids = np.zeros((size * len(SETS), width), dtype=np.int32)
    weights = np.zeros(ids.shape, dtype=np.float32)
    types = np.zeros((len(ids), matches.types.shape[1]), dtype=np.uint8)
    members = matches.lengths.cumsum()
    crowded = matches.starts[members.searchsorted(np.arange(BLOCK_MEMBERS, matches.lengths.sum(), BLOCK_MEMBERS))]
    for begin, end in pairwise(sorted({*range(0, size, BLOCK), *crowded.tolist(), size})):
        near = matches.select(slice(*matches.starts.searchsorted([begin - MAX_WORD_LENGTH, end])))
        by_priority = np.lexsort((-near.counts, ~near.listed))
        rows = np.repeat(by_priority, near.lengths[by_priority])  # one for each character of each match
        offsets = ranks_within(rows)[1]
        places = near.starts[rows] + offsets - begin
        inside = (places >= 0) & (places < end - begin)
        cells = (places * len(SETS) + set_numbers(offsets, near.lengths[rows]))[inside]
        order = np.argsort(cells.astype(np.uint16), kind="stable")  # 16 bits get numpy's radix sort
        rows, cells = rows[inside][order], cells[order]

        z = near.counts[rows] + 1.0
        places = cells // len(SETS)
        weight = 4 * z / np.bincount(places, z)[places]  # Eq. 2 and 3
        firsts, ranks = ranks_within(cells)
        cells = cells + begin * len(SETS)
        kept = ranks < width
        ids[cells[kept], ranks[kept]] = near.word_ids[rows[kept]]
        weights[cells[kept], ranks[kept]] = weight[kept]
        types[cells[firsts]] = np.maximum.reduceat(near.types[rows], firsts)
    features: dict[str, np.ndarray] = {"lexicon_ids": ids, "lexicon_weights": weights, "lexicon_types": types}
    return {name: column.reshape(size, len(SETS), column.shape[1]) for name, column in features.items()}
