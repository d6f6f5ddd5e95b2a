"""Matches and layers in a form for people to read."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .lattice import Layers
from .matching import KINDS, LISTED, MENTION, Matches
from .soft_lexicon import SETS, set_numbers


class Match(NamedTuple):
    word: str
    start: int
    end: int
    labels: tuple[str, ...]  # those that the user listed it under, or that it had in training
    source: str  # "user" or "learned"


class Layer(NamedTuple):
    start: int  # of the clause
    pieces: tuple[str, ...]
    score: float
    probability: float
    best: bool

    def __str__(self) -> str:
        return f"{'*' if self.best else ' '} {self.score:9.4f} {self.probability:5.2f}  {' | '.join(self.pieces)}"


def explain_matches(text: str, matches: Matches, labels: list[str]) -> list[Match]:
    explained = []
    for start, length, types in zip(matches.starts.tolist(), matches.lengths.tolist(), matches.types, strict=True):
        strengths = types[1 + (LISTED if types[0] else MENTION) :: len(KINDS)]
        found = tuple(label for label, strength in zip(labels, strengths, strict=True) if strength)
        source = "user" if types[0] else "learned"
        explained.append(Match(text[start : start + length], start, start + length, found, source))
    return explained


def explain_sets(text: str, matches: Matches, index: int) -> dict[str, list[str]]:
    matches = matches.select((matches.starts <= index) & (index < matches.starts + matches.lengths))
    numbers = set_numbers(index - matches.starts, matches.lengths)
    sets: dict[str, list[str]] = {name: [] for name in SETS}
    for start, length, number in zip(matches.starts, matches.lengths, numbers, strict=True):
        sets[SETS[number]].append(text[start : start + length])
    return sets


def explain_layers(text: str, layers: Layers) -> list[list[Layer]]:
    probabilities = layers.probabilities
    explained = []
    for clause, (start, end) in enumerate(pairwise(np.flatnonzero(np.diff(layers.clauses, prepend=-1)).tolist())):
        scores = layers.scores[:, clause].tolist()
        rows = []
        for layer, score in enumerate(scores):
            cuts = [*(start + np.flatnonzero(layers.piece_starts[layer, start:end])), end]
            pieces = tuple(text[left:right] for left, right in pairwise(cuts))
            best = layer == scores.index(max(scores))
            rows.append(Layer(start, pieces, score, float(probabilities[layer, clause]), best))
        explained.append(rows)
    return explained
