"""The tokenizer of both models."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .character_tokenizer import CharacterTokenizer
from .explaining import Layer, Match, explain_layers, explain_matches, explain_sets
from .folding import SEPARATOR, break_ranks, fold, join
from .lattice import LAYER_SCORES, SELECTIONS, lattice_features, segment
from .lexicon import Lexicon
from .matching import Matcher, Matches, merge
from .safe_saving import FORMAT_VERSION, SafeSaving, check_format_version
from .soft_lexicon import soft_lexicon_features
from .terms import Terms
from .vocabulary import Vocabulary

FILES = {"vocabulary_file": "vocabulary.json", "lexicon_file": "lexicon.json", "terms_file": "terms.json"}


class LexiconTokenizer(SafeSaving, CharacterTokenizer):
    """`tokenizer("直肠癌")` gives three tokens, each with its ids and the lexicon's words around it.

    `lexner.build_tokenizer` makes one from training records. `max_set_words` caps each SoftLexicon set. With a
    `lattice_selection`, each token also carries up to `max_spans` lattice spans that start at it.
    """

    vocab_files_names = FILES
    _auto_class = "AutoTokenizer"

    def __init__(
        self,
        vocabulary: Vocabulary | None = None,
        lexicon: Lexicon | None = None,
        terms: Terms | None = None,
        *,
        max_set_words: int = 4,
        lattice_selection: str | None = None,
        layer_score: str = "normalised",
        max_spans: int = 3,
        format_version: int = FORMAT_VERSION,
        **kwargs: Any,
    ) -> None:
        check_format_version(format_version)
        if lattice_selection not in (None, *SELECTIONS):
            raise ValueError(f"expected a lattice_selection among {', '.join(SELECTIONS)}, got {lattice_selection}")
        if layer_score not in LAYER_SCORES:
            raise ValueError(f"expected a layer_score among {', '.join(LAYER_SCORES)}, got {layer_score}")
        if vocabulary is None:
            vocabulary = Vocabulary.load(kwargs.pop("vocabulary_file"))
            lexicon, terms = Lexicon.load(kwargs.pop("lexicon_file")), Terms.load(kwargs.pop("terms_file"))
        self.vocabulary, self.lexicon, self.terms = vocabulary, lexicon or Lexicon(), terms or Terms()
        self.max_set_words, self.max_spans = max_set_words, max_spans
        self.lattice_selection, self.layer_score = lattice_selection, layer_score
        super().__init__(vocabulary.characters, **kwargs)
        self.init_kwargs.update(self.settings, format_version=FORMAT_VERSION)
        self.model_input_names = ["input_ids", "attention_mask", *self.empty_features]

    @classmethod
    def _from_pretrained(cls, *args: Any, **kwargs: Any) -> Any:
        found, name = args[:2]
        needed = FILES | {"tokenizer_config_file": "tokenizer_config.json"}
        if missing := [file for key, file in needed.items() if found.get(key) is None]:
            raise OSError(f"{name} lacks {', '.join(missing)}")
        return super()._from_pretrained(*args, **kwargs)

    @property
    def settings(self) -> dict[str, Any]:
        return {
            name: getattr(self, name) for name in ("max_set_words", "lattice_selection", "layer_score", "max_spans")
        }

    def add_terms(self, terms: Mapping[Any, Iterable[str]]) -> None:
        """`add_terms({"药物": ["替雷利珠单抗"]})` takes effect at once, with no new weights.

        A mapping from term to code may stand for a list. Terms under the label `None` have no type.
        """
        self._set_terms(self.terms.plus(terms, self.vocabulary.labels))

    def remove_terms(self, terms: Mapping[Any, Iterable[str]] | Iterable[str]) -> None:
        """Undo `add_terms`. A plain list removes its terms from every label."""
        self._set_terms(self.terms.minus(terms, self.vocabulary.labels))

    def code_of(self, word: str) -> str | None:
        return self.terms.codes.get(fold(word))

    def matches(self, text: str) -> list[Match]:
        """Which words match where."""
        return explain_matches(text, self._find(join([text])[0]), self.vocabulary.labels)

    def word_sets(self, text: str, index: int) -> dict[str, list[str]]:
        """The SoftLexicon sets B, M, E and S of the character `text[index]`."""
        return explain_sets(text, self._find(join([text])[0]), index)

    def layers(self, text: str) -> list[list[Layer]]:
        """For each clause, its layers of segmentation with their scores. A layer prints as one line."""
        codes = join([text])[0]
        return explain_layers(text, segment(codes, self._find(codes), self.layer_score))

    def featurise(self, texts: list[str]) -> dict[str, np.ndarray]:
        codes = join(texts)[0]
        return self.features_of(codes, self._find(codes))

    def features_of(self, codes: np.ndarray, matches: Matches) -> dict[str, np.ndarray]:
        """`featurise` for joined codes whose matches are given, as they are in training."""
        features = self.vocabulary.ids(codes) | {"break_ranks": break_ranks(codes)}
        features |= soft_lexicon_features(matches, len(codes), self.max_set_words)
        if self.lattice_selection:
            features |= lattice_features(
                codes, matches, selection=self.lattice_selection, layer_score=self.layer_score, width=self.max_spans
            )
        characters = np.flatnonzero(codes != SEPARATOR)
        return {name: column.take(characters, axis=0) for name, column in features.items()}

    @cached_property
    def learned_matcher(self) -> Matcher:
        return Matcher(self.vocabulary, self.lexicon)

    @cached_property
    def term_matcher(self) -> Matcher:
        return Matcher(self.vocabulary, self.lexicon, self.terms)

    def _find(self, codes: np.ndarray) -> Matches:
        return merge([self.learned_matcher.find(codes), self.term_matcher.find(codes)])

    def _set_terms(self, terms: Terms) -> None:
        self.terms = terms
        self.term_matcher = Matcher(self.vocabulary, self.lexicon, terms)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not isinstance(value, Matcher)}

    def _save_pretrained(self, save_directory: Any, file_names: Any, *args: Any, **kwargs: Any) -> tuple[str, ...]:
        paths = [Path(save_directory, name) for name in FILES.values()]
        for path, stored in zip(paths, (self.vocabulary, self.lexicon, self.terms), strict=True):
            path.write_text(stored.to_json(), encoding="utf-8")
        return (*file_names, *map(str, paths))
