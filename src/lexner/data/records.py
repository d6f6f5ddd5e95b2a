"""Records and spans: what every reader gives, and what training and scoring take."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    """An entity at `text[start:end]`."""

    start: int
    end: int
    label: str


@dataclass(frozen=True)
class Record:
    """A text with all of its gold spans, sorted. Spans may nest."""

    text: str
    spans: tuple[Span, ...] = ()
    group: str | None = None  # such as a patient's id


def outermost(spans: Iterable[Span]) -> list[Span]:
    """The spans that a flat tagger can learn: of any that overlap, the first to start, then the longest."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end, span.label)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept
