"""How to read users' files. Each field is also a command-line flag."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class ReadOptions:
    """`ReadOptions(encoding="gb18030")` is what `--encoding gb18030` gives."""

    format: str | None = field(
        default=None,
        metadata={
            "help": "The input's format, if it is not recognised. Labelled records: spans, ccks2019, ccks2018, cmeee, "
            "chip, cluener, columns, tokens, doccano, label-studio, brat. "
            "Notes: lines, text, jsonl, csv, xlsx, parquet."
        },
    )
    encoding: str = field(default="utf-8", metadata={"help": "The encoding of text files, such as gb18030."})
    text_column: str | None = field(default=None, metadata={"help": "The column or JSON key that holds the text."})
    group_column: str | None = field(
        default=None,
        metadata={"help": "The column or JSON key, such as a patient's id, whose records stay together in training."},
    )
    skip_broken: str | None = field(
        default=None, metadata={"help": "Go on past broken records, and list them in this file."}
    )
    empty_records: Literal["stop", "keep", "drop"] = field(
        default="stop",
        metadata={
            "help": "Labelled records with no entities: keep them, drop them as not labelled yet, "
            "or stop if they are the majority (the default)."
        },
    )
    copies: Literal["stop", "first", "last", "merge", "keep"] = field(
        default="stop",
        metadata={
            "help": "Annotators' copies of one note that disagree: stop (the default), take the first or the last, "
            "merge their spans, or keep each as a record."
        },
    )


DEFAULT_OPTIONS = ReadOptions()
