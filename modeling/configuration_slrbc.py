"""The config of SLRBC."""

from typing import Any

from .configuration_tagger import TaggerConfig

ENCODERS = ("lstm", "gru", "cnn", "transformer", "none")


class SLRBCConfig(TaggerConfig):
    """`SLRBCConfig(encoder="gru", use_bigrams=False)`: each row of the paper's tables is such a config."""

    model_type = "slrbc"

    use_soft_lexicon: bool = True
    encoder: str = "lstm"
    encoder_size: int = 160  # a direction; the CNN and the Transformer are twice as wide
    encoder_layers: int = 1

    def __post_init__(self, **kwargs: Any) -> None:
        if self.encoder not in ENCODERS:
            raise ValueError(f"expected an encoder among {', '.join(ENCODERS)}, got {self.encoder}")
        super().__post_init__(**kwargs)
