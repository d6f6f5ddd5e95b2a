"""The words that training learned to look for."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from .stored import Stored

MAX_WORD_LENGTH = 100  # bounds the matches that one character can have, so that work stays linear

LabelCounts = dict[str, dict[str, int]]  # word: label: count


@dataclass(frozen=True, repr=False)
class Lexicon(Stored):
    """Folded words. Every count is of groups of training records, or of listed terms."""

    counts: dict[str, int] = field(default_factory=dict)  # occurrences outside any longer match
    mentions: LabelCounts = field(default_factory=dict)  # occurrences as a whole entity
    subwords: LabelCounts = field(default_factory=dict)  # n(w, c): occurrences within an entity or a typed term
    general: list[str] = field(default_factory=list)

    @cached_property
    def tfcr(self) -> dict[str, float]:
        """Soft lattice Eq. 1 for each subword, at its best category: n(w, c)² / (N(c) · n(w))."""
        totals: Counter[str] = Counter()
        for counts in self.subwords.values():
            for label, count in counts.items():
                totals[label] += count
        return {
            word: max(count**2 / totals[label] for label, count in counts.items()) / sum(counts.values())
            for word, counts in self.subwords.items()
        }
