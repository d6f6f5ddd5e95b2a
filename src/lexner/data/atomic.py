"""Writing a file so that it is either whole or untouched."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexner.errors import LexnerError


@contextmanager
def atomic_path(path: str | Path) -> Iterator[Path]:
    """Yield a temporary sibling of the file `path`, which replaces it if the block succeeds.

    with atomic_path("out.jsonl") as partial:
        partial.write_bytes(rows)
    """
    path = Path(path)
    if path.is_dir():
        raise LexnerError(f"{path} is a folder: name a file to write")
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        yield path
        return

    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield partial
        if path.exists():
            shutil.copymode(path, partial)  # a private file stays private
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
