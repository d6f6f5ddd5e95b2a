"""Adversarial training by the fast gradient method (Miyato et al., 2017)."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn

from lexner.modeling.modeling_tagger import TaggerForTokenClassification


@contextmanager
def worsened_embeddings(model: TaggerForTokenClassification, distance: float) -> Iterator[None]:
    """Within the block, each table of vectors stands `distance` further along its gradient, where the loss is worse."""
    tables = [
        part for name, part in model.named_modules() if isinstance(part, nn.Embedding) and ".backbone" not in name
    ]
    weights = [table.weight for table in tables]
    if model.backbone is not None:
        weights.append(model.backbone.get_input_embeddings().get_parameter("weight"))
    originals = []
    with torch.no_grad():
        for weight in weights:
            if weight.grad is not None:
                originals.append((weight, weight.clone()))
                weight.addcmul_(weight.grad, distance / weight.grad.norm().clamp(min=1e-12))
    try:
        yield
    finally:
        with torch.no_grad():
            for weight, original in originals:
                weight.copy_(original)
