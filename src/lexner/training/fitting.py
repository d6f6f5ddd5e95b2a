"""Runs the Trainer."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from transformers import EarlyStoppingCallback, TrainingArguments

from lexner.data.records import Record
from lexner.modeling.modeling_tagger import TaggerForTokenClassification
from lexner.training.arguments import Arguments
from lexner.training.collator import Collator
from lexner.training.frozen import KeptStates
from lexner.training.output_folder import check_same_run, clear_steps
from lexner.training.trainer import TaggerTrainer


def fit(
    model: TaggerForTokenClassification,
    collator: Collator,
    pieces: Sequence[Any],
    validation: list[Record],
    arguments: Arguments,
    training: TrainingArguments,
    *,
    resume: Path | None,
    trainer_class: Callable[..., TaggerTrainer] = TaggerTrainer,
) -> TaggerTrainer:
    """Train the model in place, and leave it with its best weights."""
    run, folder = arguments.run, Path(str(training.output_dir))
    if resume is not None:
        check_same_run(resume, collator.tokenizer.vocabulary.fingerprint)
    elif training.should_save:
        clear_steps(folder)
    frozen = model.backbone is not None and model.config.freeze_backbone
    head_rate = run.head_learning_rate
    if (model.backbone is None or frozen) and "head_learning_rate" not in arguments.explicit:
        head_rate = arguments.explicit.get("learning_rate", head_rate)  # there is no backbone for it to mean
    stopping = training.load_best_model_at_end and run.early_stopping_patience

    trainer = trainer_class(
        model=model,
        args=training,
        data_collator=collator,
        train_dataset=pieces,
        eval_dataset=sorted(validation, key=lambda record: len(record.text)) or None,
        processing_class=collator.tokenizer,
        callbacks=[EarlyStoppingCallback(run.early_stopping_patience)] if stopping else [],
        head_learning_rate=head_rate,
        crf_learning_rate=run.crf_learning_rate,
    )
    with ExitStack() as stack:
        if frozen:
            folder.mkdir(parents=True, exist_ok=True)
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".states-", dir=folder)))
            texts = [row.text for row in (*pieces, *validation)]
            trainer.data_collator = KeptStates(collator, model, texts, scratch / "states", bf16=training.bf16)
        trainer.train(resume_from_checkpoint=resume and str(resume))
    return trainer
