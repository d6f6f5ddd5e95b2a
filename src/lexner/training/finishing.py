"""Calibrates, scores and saves a trained model. The scores come from the saved files, through `lexner.pipeline`."""

import json
import logging
from pathlib import Path
from typing import Any

from lexner.evaluation.results import evaluate_entities
from lexner.inference.pipeline import pipeline
from lexner.modeling.modeling_tagger import TaggerForTokenClassification
from lexner.modeling.safe_saving import staged
from lexner.tokenization.tokenization_lexicon import LexiconTokenizer
from lexner.training.arguments import Arguments
from lexner.training.calibration import fit_calibration
from lexner.training.splits import Splits

logger = logging.getLogger(__name__)


def finish(
    model: TaggerForTokenClassification,
    tokenizer: LexiconTokenizer,
    splits: Splits,
    arguments: Arguments,
    seconds: float,
) -> None:
    folder = Path(arguments.values["output_dir"])
    results: dict[str, Any] = {"train_seconds": round(seconds)}
    with staged(folder) as scratch:
        model.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)
        ner = pipeline(scratch, device=model.device)
        if splits.validation:
            line = fit_calibration(splits.validation, ner([record.text for record in splits.validation]))
            for config in (model.config, ner.model.config):
                config.score_slope, config.score_shift = line
            model.config.save_pretrained(scratch)
        for name, records in (("validation", splits.validation), ("test", splits.test)):
            if records:
                results[name] = evaluate_entities(records, ner([record.text for record in records]), train=splits.train)
        del ner  # Windows cannot move a file that is mapped
        (scratch / "results.json").write_text(json.dumps(results, ensure_ascii=False, indent=1), encoding="utf-8")
        (scratch / "held_out.json").write_text(json.dumps({"positions": splits.held_out}), encoding="utf-8")
    logger.info("Saved the model in %s", folder)
