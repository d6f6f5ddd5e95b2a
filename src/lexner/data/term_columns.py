"""Which column of a term list holds what: told by its header, or else by its values."""

import logging
import re
from typing import NamedTuple

from lexner.data.sheets import HEADER_SEARCH, NumberedCells
from lexner.errors import LexnerError

logger = logging.getLogger(__name__)

COMMENT = "# "
HEADER_ADVICE = "A header settles what each column holds: term, label, count, code (术语, 类别, 词频, 编码)"
# A name counts for the first role that it fits.
_NAMES = {
    "serial": r"序号|行号|no\.?|id|index|#",
    "label": r"(实体|术语)?(类别|类型|分类|标签)(名称)?|(entity.?)?(label|type|category|class)",
    "count": r"词频|频次|频数|频率|次数|count|freq|frequency",
    "code": r".{0,6}(编码|代码)|(\w+[ _])?code|icd.?\d*(.?code)?",
    "generic": r"(药品)?通用名称?|generic(.?name)?",
    "word": r"(标准|医学)?(术语|词|词语|词条|词汇|实体)|.{0,4}名称|商品名|药品?名|(term|word)s?|(\w+[ _])?name|entity",
}
_CODE = re.compile(r"[A-Za-z]?\d[\dA-Za-z.+*†/-]*")
_COUNT = re.compile(r"0|[1-9]\d*(\.0|(\.\d+)?[eE]\+?\d\d)?|(?P<grouped>[1-9]\d{0,2}([,' \xa0\u202f]\d{3})+)")
_MOST_LABELS = 200


class Layout(NamedTuple):
    """The index of each column, or -1 if the list has none."""

    word: int
    label: int = -1
    frequency: int = -1
    code: int = -1


def find_layout(name: str, head: list[NumberedCells]) -> tuple[int, int, Layout]:
    """From a list's first rows: the header's line (0 if there is none), the number of columns, and their roles."""
    rows = [(number, [cell.strip() for cell in cells]) for number, cells in head if "".join(cells).strip()]
    rows = [(number, cells) for number, cells in rows if not cells[0].startswith(COMMENT)]
    widths = [sum(map(bool, cells)) for _, cells in rows]
    for index, (number, cells) in enumerate(rows[:HEADER_SEARCH]):
        # Only a title may stand above a header: narrower rows, or one line in a single column.
        below_title = index <= 1 or max(widths[:index]) < widths[index]
        roles = set(map(_role, cells)) - {None}
        names_columns = roles if widths[index] > 1 else roles == {"word"} and max(widths) == 1
        if below_title and names_columns and not any(map(_COUNT.fullmatch, cells)):
            return number, len(cells), _from_header(name, cells)
    return 0, max((len(cells) for _, cells in rows), default=1), _from_values(name, [cells for _, cells in rows])


def parse_count(cell: str) -> int:
    """A count as spreadsheets write it: `1200`, `1,200`, `1200.0` or `1.2E+03`. Anything else is a `ValueError`."""
    if cell.isdecimal():
        return int(cell)
    if not (match := _COUNT.fullmatch(cell.strip())):
        raise ValueError(cell)
    return int(re.sub(r"\D", "", cell) if match["grouped"] else float(cell))


def _role(cell: str) -> str | None:
    return next((role for role, pattern in _NAMES.items() if re.fullmatch(pattern, cell, re.IGNORECASE)), None)


def _from_header(name: str, header: list[str]) -> Layout:
    roles = {index: _role(cell) for index, cell in enumerate(header) if cell}
    first = {role: index for index, role in reversed(roles.items())}
    # With no column named as the terms', they are in the first of unknown name, or else are the generic names.
    word = next((first.pop(role) for role in ("word", None, "generic") if role in first), None)
    if word is None:
        raise LexnerError(f"{name}: no column holds the terms. {HEADER_ADVICE}")
    layout = Layout(word, first.get("label", -1), first.get("count", -1), first.get("code", first.get("generic", -1)))
    if unread := [header[index] for index, role in roles.items() if index not in layout and role != "serial"]:
        logger.warning("%s: columns not read: %s. %s", name, ", ".join(unread), HEADER_ADVICE)
    return layout


def _from_values(name: str, rows: list[list[str]]) -> Layout:
    columns: dict[int, list[str]] = {}
    for cells in rows:
        for index, cell in enumerate(cells):
            if cell:
                columns.setdefault(index, []).append(cell)
    first, *others = sorted(columns) or [0]
    roles = {"word": first}
    # Codes or labels may come first, if names follow. Labels repeat, and names do not.
    if others and not _repeats(names := columns[others[0]]) and not _mostly(_CODE, names):
        if _mostly(_CODE, columns[first]):
            roles = {"code": first, "word": others.pop(0)}
        elif _repeats(columns[first]) and len(names) > 4 and not _mostly(_COUNT, names):
            roles = {"label": first, "word": others.pop(0)}
    for index in others:
        values = columns[index]
        role = "frequency" if _mostly(_COUNT, values) else "code" if _mostly(_CODE, values) else "label"
        if role in roles or (role == "label" and len(set(values)) > _MOST_LABELS):
            raise LexnerError(f"{name}: cannot tell what column {index + 1} holds. {HEADER_ADVICE}")
        roles[role] = index
    return Layout(**roles)


def _repeats(values: list[str]) -> bool:
    return len(values) >= 2 * len(set(values))


def _mostly(pattern: re.Pattern[str], values: list[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(value)) for value in values) > len(values)
