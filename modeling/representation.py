"""What both models know of a character before their encoders (SLRBC section 3.1)."""

import torch
from torch import Tensor, nn
from transformers import AutoModel

from .configuration_tagger import TaggerConfig
from .dropout import Dropout, use_cheap_dropout


class TypeEmbedding(nn.Linear):
    """Projects type strengths, which the tokenizer gives as bytes."""

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.to(self.weight.dtype) / 255)


class Classifier(nn.Linear):
    """Gives the emissions in fp32, whatever came before: in bf16 they would tie."""

    def forward(self, input: Tensor) -> Tensor:
        with torch.autocast(input.device.type, enabled=False):
            return nn.functional.linear(input.float(), self.weight.float(), self.bias.float())


class Representation(nn.Module):
    """Character, bigram (Eq. 1), lexicon types and backbone (Eq. 5), concatenated (Eq. 6)."""

    def __init__(self, config: TaggerConfig, extra_size: int = 0) -> None:
        super().__init__()
        self.config = config
        self.characters = nn.Embedding(config.num_characters, config.char_size)
        self.bigrams = nn.Embedding(config.num_bigrams, config.bigram_size) if config.use_bigrams else None
        self.types = TypeEmbedding(4 * config.type_channels, config.type_size) if config.use_types else None
        self.backbone = None
        if config.backbone_config is not None:
            self.backbone = AutoModel.from_config(config.backbone_config)
            if hasattr(self.backbone, "pooler"):  # unused parameters break distributed training
                self.backbone.pooler, self.backbone.pooler_activation = None, None
            use_cheap_dropout(self.backbone)
        self.dropout = Dropout(config.dropout)
        sizes = {
            "char_ids": config.char_size,
            "bigram_ids": config.use_bigrams * config.bigram_size,
            "lexicon_types": config.use_types * config.type_size,
            "backbone_ids": getattr(config.backbone_config, "hidden_size", 0),
        }
        self.input_names = [name for name, size in sizes.items() if size]
        self.size = sum(sizes.values()) + extra_size

    def read_backbone(self, mask: Tensor, backbone_ids: Tensor) -> Tensor:
        """Each window goes between the backbone's own two special tokens."""
        assert self.backbone is not None
        ids = nn.functional.pad(backbone_ids.long(), (1, 1), value=self.config.backbone_cls_id)
        places, closing = torch.arange(ids.shape[1], device=ids.device), mask.sum(1, keepdim=True) + 1
        ids = torch.where(places >= closing, self.config.backbone_sep_id, ids)
        return self.backbone(input_ids=ids, attention_mask=(places <= closing).long()).last_hidden_state[:, 1:-1]

    def forward(self, mask: Tensor, features: dict[str, Tensor], *extra: Tensor) -> Tensor:
        parts = [self.characters(features["char_ids"]), *extra]
        if self.bigrams is not None:
            parts.append(self.bigrams(features["bigram_ids"]))
        if self.types is not None:  # labels outermost, so that a new label's weights come last
            parts.append(self.types(features["lexicon_types"].transpose(2, 3).flatten(2)))
        if "backbone_states" in features:
            parts.append(features["backbone_states"].to(parts[0].dtype))
        elif self.backbone is not None:
            parts.append(self.read_backbone(mask, features["backbone_ids"]))
        return self.dropout(torch.cat(parts, -1))

    def train(self, mode: bool = True) -> "Representation":
        super().train(mode)
        if self.backbone is not None and self.config.freeze_backbone:
            self.backbone.eval()
        return self
