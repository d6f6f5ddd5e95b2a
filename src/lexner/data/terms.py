"""Term lists: words alone, or with counts, types and codes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lexner.data.files import peek, read_lines
from lexner.data.sheets import WORKBOOKS, NumberedCells, csv_cells, workbook_cells
from lexner.data.term_columns import COMMENT, HEADER_ADVICE, find_layout, parse_count
from lexner.data.vectors import is_vectors, vector_rows
from lexner.errors import LexnerError

_SAMPLE = 1000  # the rows that decide how a list is laid out
_PART_OF_SPEECH = r"[a-z]g?|n[rstzw]|nrt|nrfg|v[dinq]|a[dn]|u[djlvz]|r[rz]|mq|df|eng"
_JIEBA_LINE = re.compile(rf"(.*?)(?: +(\d+)(?: +(?:{_PART_OF_SPEECH})| +(\D\S*))?| +(?:{_PART_OF_SPEECH}))?")


class Term(NamedTuple):
    """A word, with whatever else its list says of it."""

    word: str
    label: str | None = None
    count: int | None = None  # type: ignore[assignment]  # hides tuple.count
    code: str | None = None


def read_terms(path: str | Path, *, encoding: str = "utf-8") -> list[Term]:
    """The terms of a text file, CSV file, workbook, jieba dictionary or word2vec file, in the file's order.

    >>> read_terms("drugs.csv")[0]
    Term(word='奥沙利铂', label='药物', count=None, code='L01XA03')
    """
    return list(stream_terms(path, encoding=encoding))


def stream_terms(path: str | Path, *, encoding: str = "utf-8") -> Iterator[Term]:
    """`read_terms`, one at a time."""
    path = Path(path)
    unit = "row" if path.suffix.lower() in WORKBOOKS else "line"
    head, rows = peek(workbook_cells(path) if unit == "row" else _text_cells(path, encoding), _SAMPLE)
    header, width, (word, label, count, code) = find_layout(str(path), head)
    padding = [""] * (width + 1)  # a column that the list lacks has the index -1, and so reads as empty
    empty = True
    for number, cells in rows:
        cells += padding
        if number <= header or not (text := cells[word].strip()) or text.startswith(COMMENT):
            continue
        if cells[width].strip():
            raise LexnerError(
                f"{path}, {unit} {number}: the row has more cells than the list has columns ({width}). "
                f"Quote a term that holds the separator. {HEADER_ADVICE}"
            )
        try:
            frequency = parse_count(cells[count]) if cells[count].strip() else None
        except ValueError:
            raise LexnerError(
                f"{path}, {unit} {number}: expected a whole number as the count, got {cells[count]!r}. {HEADER_ADVICE}"
            ) from None
        empty = False
        yield Term(text, cells[label].strip() or None, frequency, cells[code].strip() or None)
    if empty:
        raise LexnerError(f"{path} has no terms")


def _text_cells(path: Path, encoding: str) -> Iterator[NumberedCells]:
    head, lines = peek(read_lines(path, encoding), _SAMPLE)
    sample = [line.strip() for line in head if line.strip() and not line.startswith(COMMENT)]
    if is_vectors(sample[:5]):
        return ((number, [word]) for number, word, _ in vector_rows(str(path), lines))
    if separator := _separator(sample, is_csv=path.suffix.lower() == ".csv"):
        return csv_cells(str(path), lines, separator)
    numbered = enumerate(map(str.strip, lines), 1)
    if _is_jieba(sample):
        return ((number, _jieba_cells(line)) for number, line in numbered)
    splits = 1 if _has_spaced_labels(sample) else 0
    return ((number, line.rsplit(maxsplit=splits)) for number, line in numbered)


def _separator(sample: list[str], *, is_csv: bool) -> str | None:
    """Names such as 1,6-二磷酸果糖 hold commas, so outside a .csv file a comma must be on most lines."""
    bare = [re.sub(r'"[^"]*"|^\d,\d-', "", line) for line in sample]
    counts = {separator: sum(separator in line for line in bare) for separator in "\t,;|，"}
    separator = max(counts, key=counts.__getitem__)
    if 2 * counts[separator] > len(sample):
        return separator
    if is_csv and counts[","]:
        return ","
    return "\t" if is_csv or counts["\t"] else None


def _is_jieba(sample: list[str]) -> bool:
    """A list of plain words may hold the odd `CA 125`, but never a count and then a part of speech."""
    extended = [line for line in sample if _jieba_cells(line)[0] != line]
    return 2 * len(extended) >= len(sample) or any(re.search(r" \d+ [a-z]+$", line) for line in extended)


def _jieba_cells(line: str) -> list[str]:
    """A word, its count, and its tag unless that is a part of speech."""
    match = _JIEBA_LINE.fullmatch(line)
    return list(match.groups("")) if match else [line]


def _has_spaced_labels(sample: list[str]) -> bool:
    """Whether every line is like `奥沙利铂 药物`, rather than like `维生素 B12`."""
    fields = [line.split() for line in sample]
    last = {line[-1] for line in fields}
    return all(len(line) > 1 for line in fields) and (2 * len(last) <= len(sample) or not "".join(last).isascii())
