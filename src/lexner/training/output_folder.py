"""Guards the output folder: a run resumes its own work, and replaces another's only when told to."""

import shutil
from pathlib import Path

from transformers import AutoConfig

from lexner.errors import LexnerError
from lexner.training.arguments import Arguments

MODEL_FILES = ("config.json", "*.safetensors", "*.bin", "*.onnx", "tokenizer_config.json", "README.md")


def saved_steps(folder: Path) -> list[Path]:
    steps = [path for path in folder.glob("checkpoint-*") if path.name.partition("-")[2].isdigit()]
    return sorted(steps, key=lambda path: int(path.name.partition("-")[2]))


def check_output(arguments: Arguments) -> Path | None:
    """Refuse a folder that holds another model, and return the step to resume from, if any."""
    folder, resume = Path(arguments.values["output_dir"]), arguments.values.get("resume_from_checkpoint")
    if folder.is_file():
        raise LexnerError(f"--output_dir {folder} is a file")
    step = None
    if resume and resume.lower() != "false":
        steps = saved_steps(folder) if resume.lower() in ("true", "last") else [Path(resume)]
        whole = [path for path in steps if (path / "trainer_state.json").exists()]  # it is written last
        if not whole:
            raise LexnerError(f"found no saved step to resume from in {folder if steps != [Path(resume)] else resume}")
        step = whole[-1]
    own = step is not None and step.resolve().parent == folder.resolve()
    held = [*(path for pattern in MODEL_FILES for path in folder.glob(pattern)), *saved_steps(folder)]
    if held and not own and not arguments.run.overwrite_output_dir:
        raise LexnerError(
            f"{folder} already holds {held[0].name}: choose another --output_dir, or pass --overwrite_output_dir, "
            "or --resume_from_checkpoint last"
        )
    return step


def check_same_run(step: Path, fingerprint: int) -> None:
    if AutoConfig.from_pretrained(step).vocabulary_fingerprint != fingerprint:
        raise LexnerError(f"{step} was trained on other records or term lists, so it cannot be resumed with these")


def clear_steps(folder: Path) -> None:
    """An earlier run's steps would be taken for this one's."""
    for step in saved_steps(folder):
        shutil.rmtree(step)
