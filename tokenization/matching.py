"""Lexicon matches, as arrays with one row a match."""

from typing import NamedTuple

import numpy as np

from .folding import CODE_BITS
from .lexicon import Lexicon
from .terms import Terms
from .trie import Trie
from .vocabulary import UNKNOWN_ID, Vocabulary

# A match's types are strengths from 0 to FULL. Channel 0 marks a listed term; each label then has three.
MENTION, SUBWORD, LISTED = KINDS = range(3)
FULL = 255


def channel(label_number: int, kind: int) -> int:
    return 1 + label_number * len(KINDS) + kind


class Matches(NamedTuple):
    starts: np.ndarray
    lengths: np.ndarray
    word_ids: np.ndarray
    counts: np.ndarray
    tfcr: np.ndarray
    learned: np.ndarray
    types: np.ndarray  # [matches, channels]

    @property
    def listed(self) -> np.ndarray:
        return self.types[:, 0] > 0

    def select(self, rows: np.ndarray | slice) -> "Matches":
        return Matches(*(column[rows] for column in self))


def merge(parts: list[Matches]) -> Matches:
    """All matches, by start and then length. A word that is both learned and listed becomes one match."""
    matches = Matches(*map(np.concatenate, zip(*parts, strict=True)))
    keys = matches.starts << CODE_BITS | matches.lengths
    order = np.argsort(keys, kind="stable")
    matches, first = matches.select(order), np.diff(keys[order], prepend=-1) > 0
    merged, repeats = matches.select(first), matches.select(~first)
    rows = first.cumsum()[~first] - 1
    for name in ("tfcr", "learned", "types"):
        np.maximum.at(getattr(merged, name), rows, getattr(repeats, name))
    return merged


class Matcher:
    """Finds a lexicon's learned words or, given `terms`, the user's."""

    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon, terms: Terms | None = None) -> None:
        self.learned = terms is None
        words = dict.fromkeys(
            [*lexicon.general, *lexicon.mentions, *lexicon.subwords] if terms is None else terms.labels
        )
        rows = {word: row for row, word in enumerate(words)}
        self.trie = Trie(list(rows))

        def column(values: dict[str, int] | dict[str, float], default: int, dtype: type) -> np.ndarray:
            filled: np.ndarray = np.full(len(rows), default, dtype=dtype)
            shared = list(rows.keys() & values.keys())
            filled[[rows[word] for word in shared]] = [values[word] for word in shared]
            return filled

        self.word_ids = column(vocabulary.word_ids, UNKNOWN_ID, np.int32)
        self.counts = column(lexicon.counts, 0, np.int32)
        self.tfcr = column(lexicon.tfcr if terms is None else {}, 0, np.float32)

        numbers = {label: number for number, label in enumerate(vocabulary.labels)}
        self.types = np.zeros((len(rows), channel(len(numbers), 0)), dtype=np.uint8)
        if terms is not None:
            self.types[:, 0] = FULL
            for word, labels in terms.labels.items():
                for label in labels:
                    self.types[rows[word], channel(numbers[label], LISTED)] = FULL
            return
        for kind, table in ((MENTION, lexicon.mentions), (SUBWORD, lexicon.subwords)):
            for word, counts in table.items():
                # The label's share of the word's occurrences. The extra one makes thin evidence weaker.
                total = max(sum(counts.values()), lexicon.counts.get(word, 0)) + 1
                for label, count in counts.items():
                    self.types[rows[word], channel(numbers[label], kind)] = FULL * count // total

    def find(self, codes: np.ndarray, starts: np.ndarray | None = None) -> Matches:
        starts, lengths, rows = self.trie.find(codes, starts)
        learned = np.full(len(rows), self.learned)
        return Matches(
            starts, lengths, self.word_ids[rows], self.counts[rows], self.tfcr[rows], learned, self.types[rows]
        )


def ranks_within(groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For sorted group numbers: where each group begins, and each item's place in its group."""
    firsts = np.flatnonzero(np.diff(groups, prepend=-1))
    return firsts, np.arange(len(groups)) - np.repeat(firsts, np.diff(firsts, append=len(groups)))
