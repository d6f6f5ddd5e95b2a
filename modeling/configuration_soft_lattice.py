"""The config of the soft lattice model."""

from typing import Any

from .configuration_tagger import TaggerConfig


class SoftLatticeConfig(TaggerConfig):
    """The lattice Transformer's sizes. Which spans it gets is the tokenizer's `lattice_selection`."""

    model_type = "soft-lattice"

    use_spans: bool = True
    lattice_size: int = 512
    lattice_heads: int = 8
    lattice_layers: int = 1
    lattice_dropout: float = 0.1
    max_distance: int = 12

    def __post_init__(self, **kwargs: Any) -> None:
        if self.lattice_size % (2 * self.lattice_heads):
            raise ValueError(
                f"expected a lattice_size that 2 × {self.lattice_heads} heads divide, got {self.lattice_size}"
            )
        super().__post_init__(**kwargs)
