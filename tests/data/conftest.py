import json
from pathlib import Path

import openpyxl
import pytest


@pytest.fixture
def inputs():
    return Path(__file__).parent / "inputs"


@pytest.fixture
def write(tmp_path):
    """Writes text as it is, a list as JSON Lines, or rows of cells as a workbook."""

    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".xlsx":
            workbook = openpyxl.Workbook()
            for row in content:
                workbook.active.append(row)
            workbook.save(path)
        else:
            text = content if isinstance(content, str) else "".join(json.dumps(row) + "\n" for row in content)
            path.write_bytes(text.encode(encoding))
        return path

    return write
