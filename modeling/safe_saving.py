"""Saving and pushing that suit a model of patients' records.

`modeling/` and `tokenization/` each stand alone, so each holds this same file; a test keeps the two equal.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi

FORMAT_VERSION = 1


def check_format_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(f"expected checkpoint format {FORMAT_VERSION} or older, got {version}: upgrade lexner")


@contextmanager
def staged(folder: str | os.PathLike[str]) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` once all are written. `config.json` goes last."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".saving-", dir=folder) as scratch:
        yield Path(scratch)
        for path in sorted(Path(scratch).iterdir(), key=lambda path: (path.name == "config.json", path.name)):
            path.replace(Path(folder) / path.name)
            if path.name.endswith(".index.json"):  # transformers would load older, whole weights in place of shards
                Path(folder, path.name.removesuffix(".index.json")).unlink(missing_ok=True)


def open_repository(repo_id: str, *, public: bool, token: str | bool | None = None) -> str:
    """Create the repository if need be, and return its full id. A public one has to be asked for."""
    api = HfApi(token=token)
    repo_id = api.create_repo(repo_id, private=not public, exist_ok=True).repo_id
    if not public and not api.model_info(repo_id).private:
        raise PermissionError(f"{repo_id} is public: to push there, pass --public (in Python, private=False)")
    return repo_id


class SafeSaving:
    """Goes before a transformers class: files are replaced whole or not at all, and pushes are private."""

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> Any:
        push = kwargs.pop("push_to_hub", False)
        names = ("repo_id", "private", "token", "commit_message", "create_pr")
        hub = {name: kwargs.pop(name) for name in names if name in kwargs}
        hub.setdefault("repo_id", Path(save_directory).name)
        with staged(save_directory) as scratch:
            files = super().save_pretrained(scratch, *args, **kwargs)  # type: ignore[misc]
        if push:
            self.push_to_hub(**hub)
        return files and tuple(str(Path(save_directory, Path(file).name)) for file in files)

    def push_to_hub(self, repo_id: str, *, private: bool | None = None, **kwargs: Any) -> Any:
        repo_id = open_repository(repo_id, public=private is False, token=kwargs.get("token"))
        return super().push_to_hub(repo_id, private=private is not False, **kwargs)  # type: ignore[misc]
