"""Finds every occurrence of many words, with one array step per word length and none per character."""

import numpy as np

from .folding import CODE_BITS, SEPARATOR, join


class KeyTable:
    """An integer-to-integer dictionary that is read an array at a time."""

    def __init__(self, keys: np.ndarray, values: np.ndarray, default: int) -> None:
        order = np.argsort(keys, kind="stable")
        self.keys = np.append(keys[order], np.iinfo(np.int64).max)
        self.values = np.append(values[order], default)
        self.default = default

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        places = self.keys.searchsorted(keys)
        return np.where(self.keys[places] == keys, self.values[places], self.default)


class Trie:
    """`Trie(["直肠", "肠癌"]).find(join(["直肠癌"])[0])` gives starts [0, 1], lengths [2, 2] and words [0, 1]."""

    def __init__(self, words: list[str]) -> None:
        codes, places = join(words)
        numbers = np.arange(len(words))
        nodes = np.zeros(len(words), dtype=np.int64)
        # For each depth: the sorted edges (parent node, code), and the word that ends at each edge, or -1.
        self.levels: list[tuple[np.ndarray, np.ndarray]] = []
        while (going := codes[places] != SEPARATOR).any():
            places, numbers = places[going], numbers[going]
            edges, nodes = np.unique(nodes[going] << CODE_BITS | codes[places], return_inverse=True)
            places = places + 1
            complete = codes[places] == SEPARATOR
            word_at = np.full(len(edges), -1)
            word_at[nodes[complete]] = numbers[complete]
            self.levels.append((edges, word_at))

    def find(self, codes: np.ndarray, starts: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Start, length and word number of each match in joined codes; only those at `starts`, if given."""
        places = np.arange(len(codes)) if starts is None else starts
        nodes = np.zeros(len(places), dtype=np.int64)
        found_starts, found_words = [places[:0]], [places[:0]]
        for depth, (edges, word_at) in enumerate(self.levels):
            keys = nodes << CODE_BITS | codes[places + depth]
            nodes = edges.searchsorted(keys)
            alive = edges.take(nodes, mode="clip") == keys
            places, nodes = places[alive], nodes[alive]
            if not len(places):
                break
            words = word_at[nodes]
            complete = words >= 0
            found_starts.append(places[complete])
            found_words.append(words[complete])
        lengths = np.repeat(np.arange(len(found_starts)), [len(found) for found in found_starts])
        return np.concatenate(found_starts), lengths, np.concatenate(found_words)
