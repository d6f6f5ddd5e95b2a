"""Named entity recognition for Chinese medical records.

>>> ner = lexner.pipeline("my-model")
>>> [(entity["word"], entity["entity_group"]) for entity in ner("行胃癌根治术")]
[('胃癌根治术', '手术')]
"""

from transformers import AutoConfig, AutoModel, AutoModelForTokenClassification, AutoTokenizer

from lexner.data.labelled import read_records, records_from_dataset
from lexner.data.records import Record, Span
from lexner.errors import LexnerError
from lexner.inference.pipeline import LexnerPipeline, pipeline
from lexner.modeling.configuration_slrbc import SLRBCConfig
from lexner.modeling.configuration_soft_lattice import SoftLatticeConfig
from lexner.modeling.modeling_slrbc import SLRBCForTokenClassification
from lexner.modeling.modeling_soft_lattice import SoftLatticeForTokenClassification
from lexner.tokenization.tokenization_lexicon import LexiconTokenizer
from lexner.training.model_builder import build_model
from lexner.training.tokenizer_builder import build_tokenizer

__all__ = [
    "LexiconTokenizer",
    "LexnerError",
    "LexnerPipeline",
    "Record",
    "SLRBCConfig",
    "SLRBCForTokenClassification",
    "SoftLatticeConfig",
    "SoftLatticeForTokenClassification",
    "Span",
    "build_model",
    "build_tokenizer",
    "pipeline",
    "read_records",
    "records_from_dataset",
]

for _model in (SLRBCForTokenClassification, SoftLatticeForTokenClassification):
    AutoConfig.register(_model.config_class.model_type, _model.config_class)
    AutoModel.register(_model.config_class, _model)
    AutoModelForTokenClassification.register(_model.config_class, _model)
    AutoTokenizer.register(_model.config_class, tokenizer_class=LexiconTokenizer)
