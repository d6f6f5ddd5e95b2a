"""Trains `lite` on the bundled sample, then shows a new note's entities in colour."""

from itertools import cycle
from pathlib import Path

from rich.console import Console
from rich.text import Text

import lexner
from lexner.cli.main import main

NOTE = "因上腹部胀痛入院，腹部CT提示胃癌，癌胚抗原升高。行远端胃大部切除术，术后予奥沙利铂、卡培他滨化疗，既往高血压。"
MODEL = "build/demo-model"
COLOURS = ("cyan", "magenta", "blue", "red", "green", "yellow")

sample = Path(__file__).with_name("sample.jsonl")
flags = ["--preset", "lite", "--train_file", str(sample), "--group_column", "patient", "--num_train_epochs", "40"]
quiet = ["--logging_strategy", "no", "--eval_strategy", "no", "--save_strategy", "no"]
main(["train", *flags, *quiet, "--output_dir", MODEL, "--overwrite_output_dir"])

ner = lexner.pipeline(MODEL)
styles = {label: f"bold {colour}" for label, colour in zip(ner.labels, cycle(COLOURS))}
note, lines = Text(NOTE), []
for entity in ner(NOTE):
    style = styles[entity["entity_group"]]
    note.stylize(f"{style} underline", entity["start"], entity["end"])
    lines.append(Text(f"  {entity['score']:.2f}  {entity['entity_group']}  {entity['word']}", style))
Console().print("", note, *lines, "\nThe sample is small and fictional: its scores say nothing of accuracy.", sep="\n")
