"""`lexner train`, which is also `python run_ner.py`."""

import time
from collections.abc import Sequence

from transformers import set_seed

from lexner.training.arguments import explicit_flags
from lexner.training.assembly import assemble, with_preset
from lexner.training.finishing import finish
from lexner.training.fitting import fit
from lexner.training.output_folder import check_output
from lexner.training.splits import read_splits


def main(argv: Sequence[str]) -> None:
    started = time.perf_counter()
    arguments = with_preset(explicit_flags(argv))
    resume = check_output(arguments)
    splits = read_splits(arguments.run, arguments.reading)
    training = arguments.for_trainer(validating=bool(splits.validation))
    set_seed(training.seed)
    model, collator = assemble(arguments, splits.train)
    pieces = collator.pieces(splits.train, model.config)
    fit(model, collator, pieces, splits.validation, arguments, training, resume=resume)
    if training.should_save:
        finish(model, collator.tokenizer, splits, arguments, time.perf_counter() - started)
