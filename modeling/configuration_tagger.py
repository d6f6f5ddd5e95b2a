"""What the configs of both models share."""

import math
from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig

from .safe_saving import FORMAT_VERSION, SafeSaving, check_format_version
from .tagging import SCHEMES, bio_names
from .windowing import MARGIN


class TaggerConfig(SafeSaving, PreTrainedConfig):
    """`lexner.build_model` fills in the backbone, the labels and the sizes of the tables."""

    sub_configs: ClassVar = {"backbone_config": AutoConfig}
    keys_to_ignore_at_inference: ClassVar = ["emissions", "span_scores"]
    _auto_class = "AutoConfig"

    id2label: Any = None
    format_version: int = FORMAT_VERSION
    # Not returned by `get_text_config`: Trainer would give it our padding id, which moves a RoBERTa's positions.
    backbone_config: Any = None
    pad_token_id: int = 0
    backbone_cls_id: int = 0
    backbone_sep_id: int = 0
    vocabulary_fingerprint: int | None = None
    num_characters: int = 2
    num_bigrams: int = 2
    num_words: int = 2

    freeze_backbone: bool = False
    char_size: int = 64
    use_bigrams: bool = True
    bigram_size: int = 48
    word_size: int = 48
    use_types: bool = True
    type_size: int = 64
    dropout: float = 0.3
    tag_scheme: str = "BIOES"
    window_size: int = 160
    sentence_windows: bool = False
    score_slope: float = 1.0  # a span's score is sigmoid(slope · logit(its probability) + shift)
    score_shift: float = 0.0
    min_score: float = 0.0  # an entity that scores less is decoded as O

    def __post_init__(self, **kwargs: Any) -> None:
        check_format_version(self.format_version)
        if isinstance(self.backbone_config, dict):
            self.backbone_config = AutoConfig.for_model(**self.backbone_config)
        self.id2label = self.id2label or {0: "O"}
        super().__post_init__(**kwargs)
        names = [self.id2label[index] for index in range(len(self.id2label))]
        if names != bio_names(self.entity_labels):
            raise ValueError(f"expected id2label in the order O, B-x, I-x, B-y, I-y, got {', '.join(names)}")
        self.label2id = {name: index for index, name in enumerate(names)}
        if self.tag_scheme not in SCHEMES:
            raise ValueError(f"expected a tag_scheme among {', '.join(SCHEMES)}, got {self.tag_scheme}")
        if not (0 < self.score_slope < math.inf and math.isfinite(self.score_shift) and 0 <= self.min_score <= 1):
            raise ValueError(
                "expected a score_slope above 0, a finite score_shift and a min_score from 0 to 1, "
                f"got {self.score_slope}, {self.score_shift} and {self.min_score}"
            )
        # The backbone also reads the margins, its two special tokens and, in RoBERTa, two reserved positions.
        most = getattr(self.backbone_config, "max_position_embeddings", 10**9) - 2 * MARGIN - 4
        if not 2 <= self.window_size <= most:
            raise ValueError(f"expected a window_size from 2 to {most}, got {self.window_size}")

    @property
    def entity_labels(self) -> list[str]:
        return [self.id2label[index][2:] for index in range(1, len(self.id2label), 2)]

    @property
    def type_channels(self) -> int:
        """The width of the tokenizer's types: one for any listed term, and three for each label."""
        return 1 + 3 * len(self.entity_labels)
