"""The model card. It holds figures, labels and settings, and no text of a record."""

import json
import re
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCardData
from jinja2 import Environment, StrictUndefined

from lexner.modeling.configuration_tagger import TaggerConfig
from lexner.tokenization.tokenization_lexicon import LexiconTokenizer
from lexner.training.arguments import Arguments
from lexner.training.model_builder import config_options
from lexner.training.splits import Splits

# Named one by one, so that no path, column name or token can reach the card.
RECIPE = (
    *("preset", "num_train_epochs", "max_steps", "per_device_train_batch_size", "gradient_accumulation_steps"),
    *("optim", "learning_rate", "head_learning_rate", "crf_learning_rate", "lr_scheduler_type", "warmup_steps"),
    *("weight_decay", "adversarial_noise", "match_dropout", "unknown_rate", "term_practice", "augmented_copies"),
    "seed",
)


def plain(text: object) -> str:
    """Text that Markdown and HTML both leave as it is."""
    return re.sub(r"[^\w .,/-]|\b_|_\b", lambda match: f"&#{ord(match[0])};", str(text))


def public_name(name: str | None) -> str | None:
    """A Hub id; a local path stays off the card."""
    return name if name and not Path(name).exists() else None


def model_card(
    config: TaggerConfig, tokenizer: LexiconTokenizer, arguments: Arguments, splits: Splits, results: dict[str, Any]
) -> str:
    run, repo_id = arguments.run, arguments.repo_id
    dataset = public_name(run.dataset_name)
    scores = {split: results[split] for split in ("validation", "test") if split in results}
    measured = [
        EvalResult(
            task_type="token-classification",
            dataset_type=dataset or "private",
            dataset_name=dataset or "the trainer's own records",
            dataset_split=split,
            metric_type=metric,
            metric_value=round(values[metric], 4),
        )
        for split, values in scores.items()
        for metric in ("precision", "recall", "f1")
    ]
    metadata = ModelCardData(
        language="zh",
        pipeline_tag="token-classification",
        library_name="transformers",
        base_model=public_name(run.model_name_or_path),
        license=run.license,
        tags=["lexner", config.model_type, "medical", "named-entity-recognition"],
        model_name=repo_id.rpartition("/")[2],
        eval_results=measured or None,
    )
    environment = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters |= {"plain": plain, "quoted": partial(json.dumps, ensure_ascii=False)}
    template = environment.from_string(
        (files("lexner.hub_configs") / "model_card.md.jinja").read_text(encoding="utf-8")
    )
    settings = {name: getattr(config, name) for name in config_options(type(config))} | tokenizer.settings
    return template.render(
        metadata=metadata,
        repo_id=repo_id,
        config=config,
        tokenizer=tokenizer,
        scores=scores,
        splits=splits,
        min_groups=run.min_groups,
        recipe=arguments.among(RECIPE) | {name: value for name, value in settings.items() if value is not None},
    )
