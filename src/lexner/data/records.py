"""Records and spans: what every reader gives, and what training and scoring take."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

MAX_TEXT_LENGTH = 1_000_000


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


def group_numbers(records: Sequence[Record]) -> list[int]:
    """Each record's group, from 0: one patient's records, or else copies of one text."""
    numbers: dict[tuple[str | None, str], int] = {}
    keys = ((record.group, record.text.strip() if record.group is None else "") for record in records)
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def outermost(spans: Iterable[Span]) -> list[Span]:
    """The spans that a flat tagger can learn: of any that overlap, the first to start, then the longest."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end, span.label)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept


def trim(span: Span, text: str) -> Span:
    """The span without the whitespace at its two ends."""
    mention = text[span.start : span.end]
    start = span.end - len(mention.lstrip())
    return Span(start, start + len(mention.strip()), span.label)


def trainable(record: Record) -> list[Span]:
    """The spans to train on: trimmed of spaces, then the outermost. Scoring takes `record.spans` as they are."""
    trimmed = (trim(span, record.text) for span in record.spans)
    return outermost(span for span in trimmed if span.start < span.end)
