"""The strings that have rows in a model's weights. Unlike the lexicon, these are fixed by training."""

import zlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .folding import CODE_BITS, code_points
from .stored import Stored
from .trie import KeyTable

UNKNOWN_ID = 1  # in every table, 0 pads and 1 is shared by all strings without a row of their own
FIRST_ID = 2


def number(strings: list[str]) -> dict[str, int]:
    return {string: row for row, string in enumerate(strings, FIRST_ID)}


def bigram_keys(codes: np.ndarray) -> np.ndarray:
    """Each character with the one after it (SLRBC Eq. 1)."""
    return codes << CODE_BITS | np.roll(codes, -1)


@dataclass(frozen=True, repr=False)
class Vocabulary(Stored):
    labels: list[str] = field(default_factory=list)
    characters: list[str] = field(default_factory=list)
    bigrams: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    backbone: dict[str, int] = field(default_factory=dict)  # folded character: the backbone's own id for it
    backbone_unknown_id: int = 0

    @cached_property
    def fingerprint(self) -> int:
        """Tells this vocabulary from any other model's."""
        return zlib.crc32(self.to_json().encode()) >> 1

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return number(self.words)

    @cached_property
    def _tables(self) -> tuple[KeyTable, KeyTable, KeyTable]:
        characters = code_points("".join(self.characters))
        bigrams = bigram_keys(code_points("".join(self.bigrams)))[::2]
        backbone_ids = np.array(list(self.backbone.values()), dtype=np.int64)
        return (
            KeyTable(characters, np.arange(len(characters)) + FIRST_ID, UNKNOWN_ID),
            KeyTable(bigrams, np.arange(len(bigrams)) + FIRST_ID, UNKNOWN_ID),
            KeyTable(code_points("".join(self.backbone)), backbone_ids, self.backbone_unknown_id),
        )

    def ids(self, codes: np.ndarray) -> dict[str, np.ndarray]:
        """The ids that the model reads for joined, folded codes."""
        characters, bigrams, backbone = self._tables
        ids = {
            "char_ids": characters[codes],
            "bigram_ids": bigrams[bigram_keys(codes)],
            # A pipeline hands the model tensors alone, so this is how the model knows its own tokenizer.
            "vocabulary_fingerprint": np.full(len(codes), self.fingerprint),
        }
        if self.backbone:
            ids["backbone_ids"] = backbone[codes]
        return {name: column.astype(np.int32) for name, column in ids.items()}
