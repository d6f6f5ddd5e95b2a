"""`lexner COMMAND`: finds the command's module, and turns users' mistakes into one message."""

import argparse
import atexit
import gc
import importlib
import logging
import sys
from collections.abc import Sequence

import transformers

from lexner.errors import LexnerError

COMMANDS = {
    "train": "train a model on labelled records",
    "predict": "find the entities in notes",
    "evaluate": "score a model, or a file of predictions, against labelled records",
    "distill": "teach a small, fast model from a trained one",
    "export": "write a model as ONNX, in int8 if asked",
    "push": "upload a model to the Hub",
    "strings": "list the strings that a model holds from records and term lists",
    "convert": "rewrite labelled records of any format as span JSON Lines",
}


def main(argv: Sequence[str] | None = None) -> None:
    """Run one command. Each is a module beside this one, with a `main(argv)` of its own."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="lexner", description="Find entities in Chinese medical records.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    command = parser.parse_args(arguments[:1]).command

    logging.basicConfig(format="%(message)s")
    logging.getLogger("lexner").setLevel(logging.INFO)
    transformers.logging.disable_progress_bar()  # those of loading and saving weights; Trainer keeps its own
    atexit.register(gc.freeze)  # collecting all of torch's and transformers' objects on the way out is time lost
    try:
        importlib.import_module(f"lexner.cli.{command}").main(arguments[1:])
    except (LexnerError, OSError) as error:
        sys.exit(f"lexner {command}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
