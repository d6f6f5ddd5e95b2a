"""Changes that make each reading of a training piece a little different."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from lexner.data.records import Span
from lexner.tokenization.folding import fold
from lexner.tokenization.lexicon import MAX_WORD_LENGTH
from lexner.tokenization.matching import KINDS, MENTION, Matches
from lexner.tokenization.terms import Terms
from lexner.training.pieces import Piece

WRONG_TERM_RATE = 0.01  # of a piece's matches; real lists hold ordinary words too


@dataclass(frozen=True)
class Augmentation:
    mention_swap: float = field(default=0.0, metadata={"help": "Share of mentions swapped for others of their label."})
    match_dropout: float = field(default=0.0, metadata={"help": "Share of learned lexicon matches that are hidden."})
    unknown_rate: float = field(default=0.0, metadata={"help": "Share of characters and bigrams read as unknown."})
    term_practice: float = field(
        default=0.25,
        metadata={"help": "Share of pieces read with a made-up term list, to learn what `add_terms` means."},
    )


class MentionPool:
    """Stand-ins come from the piece's own fold, so that the piece's lexicon has not learned from them either."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        found = defaultdict(set)
        for piece in pieces:
            for start, end, label in piece.spans:
                found[piece.fold, label].add(piece.text[start:end])
        self.mentions = {key: sorted(sorted(words), key=len) for key, words in found.items()}

    def swap(self, piece: Piece, rate: float, rng: np.random.Generator) -> Piece:
        """Replace each mention, at this rate, by one of its label and about its length."""
        text, spans, copied = "", [], 0
        for start, end, label in piece.spans:
            word, pool = piece.text[start:end], self.mentions.get((piece.fold, label), [])
            if rng.random() < rate:
                low, high = bisect_left(pool, len(word) / 1.5, key=len), bisect_right(pool, len(word) * 1.5, key=len)
                word = pool[rng.integers(low, high)] if low < high else word
            text += piece.text[copied:start] + word
            spans.append(Span(len(text) - len(word), len(text), label))
            copied = end
        return Piece(text + piece.text[copied:], spans, piece.fold)


def practice_terms(
    pieces: list[Piece], text: str, matches: Matches, labels: list[str], rng: np.random.Generator
) -> Terms:
    """A list such as a user might bring: some of the pieces' mentions, some known terms, and a few wrong ones.

    `matches` are the pieces' learned matches, with offsets into `text`. Known terms also match inside longer
    entities, which is how the model learns that a listed term does not always stand alone.
    """
    share = rng.uniform(0.2, 1)
    own = [(piece.text[start:end], label) for piece in pieces for start, end, label in piece.spans]
    entries = [entry for entry in own if rng.random() < share and len(entry[0]) <= MAX_WORD_LENGTH]
    strengths = matches.types[:, 1 + MENTION :: len(KINDS)]
    draws = rng.random(len(strengths))
    known = strengths.any(1)
    for row in np.flatnonzero(np.where(known, draws < share / 4, (draws < WRONG_TERM_RATE) & (matches.lengths > 1))):
        label = labels[strengths[row].argmax() if known[row] else rng.integers(len(labels))]
        entries.append((text[matches.starts[row] : matches.starts[row] + matches.lengths[row]], label))
    return Terms({fold(word): [label] for word, label in reversed(entries)})
