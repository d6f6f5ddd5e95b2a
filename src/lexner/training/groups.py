"""Groups of records: one patient's, or else copies of one text. A group shares a fold and a split, and counts once."""

import random
from collections.abc import Sequence

from lexner.data.records import Record
from lexner.errors import LexnerError


def group_numbers(records: Sequence[Record]) -> list[int]:
    numbers: dict[tuple[str | None, str], int] = {}
    keys = ((record.group, record.text.strip() if record.group is None else "") for record in records)
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def hold_out(records: Sequence[Record], fraction: float, seed: int) -> list[int]:
    """The positions of the records in a random `fraction` of the groups."""
    groups = group_numbers(records)
    count = max(groups) + 1
    if count < 2:
        raise LexnerError("the records are all one group, so none can be held out: give a --validation_file")
    held = set(random.Random(seed).sample(range(count), min(count - 1, max(1, round(fraction * count)))))
    return [position for position, group in enumerate(groups) if group in held]
