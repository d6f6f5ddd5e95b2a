import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexner import LexiconTokenizer
from lexner.tokenization import soft_lexicon
from lexner.tokenization.folding import fold
from lexner.tokenization.lexicon import Lexicon
from lexner.tokenization.matching import FULL, LISTED, channel
from lexner.tokenization.vocabulary import Vocabulary

texts = st.text("甲乙丙，", max_size=30)
word_lists = st.lists(st.text("甲乙丙", min_size=1, max_size=7), max_size=15, unique=True)


def tokenizer_of(words, counts=None, subwords=None, **settings):
    lexicon = Lexicon(counts=counts or {}, subwords=subwords or {}, general=words)
    return LexiconTokenizer(Vocabulary(["病", "药"], words=words), lexicon, **settings)


def test_figure_3_of_the_slrbc_paper():
    counts = {"肠癌": 5, "肠癌病": 1, "直肠癌": 3, "直肠癌病": 0, "直肠": 2, "肠": 3}
    tokenizer, text = tokenizer_of([*counts, "患者"], counts), "患者诊断为直肠癌病"
    expected = {"B": ["肠癌", "肠癌病"], "M": ["直肠癌", "直肠癌病"], "E": ["直肠"], "S": ["肠"]}
    assert tokenizer.word_sets(text, 6) == expected
    features = tokenizer(text)
    for ids, weights, words in zip(
        features["lexicon_ids"][6], features["lexicon_weights"][6], expected.values(), strict=True
    ):
        assert ids[ids > 0].tolist() == [tokenizer.vocabulary.word_ids[word] for word in words]
        assert weights[ids > 0] == pytest.approx([4 * (counts[word] + 1) / 20 for word in words])  # Z = 14 + 6


@given(st.lists(texts, min_size=1, max_size=3), word_lists, word_lists)
def test_matches_and_sets_equal_a_plain_search(batch, words, listed):
    counts = {word: number for number, word in enumerate(words)}
    tokenizer = tokenizer_of(words, counts, max_set_words=30)
    tokenizer.add_terms({"药": listed})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(soft_lexicon, "BLOCK", 8)
        patch.setattr(soft_lexicon, "BLOCK_MEMBERS", 10)
        features = tokenizer(batch)
    for row, text in enumerate(batch):
        found = [
            (text[a:b], a, b)
            for a in range(len(text))
            for b in range(a + 1, len(text) + 1)
            if text[a:b] in words + listed
        ]
        assert [match[:3] for match in tokenizer.matches(text)] == found
        for place in range(len(text)):
            sets = [[], [], [], []]
            for word, start, end in found:
                if start <= place < end:
                    sets[3 if len(word) == 1 else 0 if place == start else 2 if place == end - 1 else 1].append(word)
            total = sum(counts.get(word, 0) + 1 for members in sets for word in members)
            for number, members in enumerate(sets):
                ids, weights = (
                    features["lexicon_ids"][row][place, number],
                    features["lexicon_weights"][row][place, number],
                )
                assert sorted(ids[ids > 0]) == sorted(tokenizer.vocabulary.word_ids.get(word, 1) for word in members)
                assert weights.sum() == pytest.approx(sum(4 * (counts.get(word, 0) + 1) / total for word in members))
                assert features["lexicon_types"][row][place, number, channel(1, LISTED)] == FULL * any(
                    word in listed for word in members
                )


@given(st.text(st.characters()))
def test_folding_is_one_to_one(text):
    assert len(fold(text)) == len(text)
    assert fold("ＣT　İ℃㎎") == "ct İ℃㎎"


# N(病) = 4 + 1 + 1 = 6 and N(药) = 1 + 9 = 10, so TF·CR = n(w, c)² / (N(c) · n(w)) is
#   直肠癌病: 1 / 6     直肠: max(16 / (6 · 5), 1 / (10 · 5)) = 8 / 15     癌病: 1 / 6     片: 81 / 90
# The two coarse layers are 直肠癌病, scoring 1/6. The two fine ones are 直肠 | 癌病, scoring 8/15 + 1/6 = 0.7.
# Normalised, they score log(1/6) / 4 = -0.448 and (log(8/15) + log(1/6)) / 4 = -0.605.
SUBWORDS = {"直肠癌病": {"病": 1}, "直肠": {"病": 4, "药": 1}, "癌病": {"病": 1}, "片": {"药": 9}}


@pytest.mark.parametrize(
    ("layer_score", "scores", "pieces", "lengths"),
    [
        ("literal", [1 / 6, 1 / 6, 0.7, 0.7], ("直肠", "癌病"), [2, 0, 2, 0]),
        ("normalised", [-0.448, -0.448, -0.605, -0.605], ("直肠癌病",), [4, 0, 0, 0]),
    ],
)
def test_tfcr_picks_the_expected_layer(layer_score, scores, pieces, lengths):
    tokenizer = tokenizer_of([], subwords=SUBWORDS, lattice_selection="best", layer_score=layer_score)
    (layers,) = tokenizer.layers("直肠癌病")
    assert [layer.score for layer in layers] == pytest.approx(scores, abs=1e-3)
    assert [layer.probability for layer in layers] == pytest.approx(np.exp(scores) / np.exp(scores).sum(), abs=1e-3)
    assert [layer.pieces for layer in layers if layer.best] == [pieces]
    assert tokenizer("直肠癌病")["span_lengths"].sum(1).tolist() == lengths


def test_soft_keeps_every_layer_and_all_keeps_every_match():
    soft, every = (
        tokenizer_of(["肠癌"], subwords=SUBWORDS, lattice_selection=kind)("直肠癌病") for kind in ("soft", "all")
    )
    assert soft["span_lengths"][:, :2].tolist() == [[4, 2], [0, 0], [2, 0], [0, 0]]
    assert soft["span_layers"][0, :2].tolist() == [1, 3]
    assert soft["span_weights"][0, :2] == pytest.approx([0.539, 0.461], abs=1e-3)
    assert every["span_lengths"][:, :2].tolist() == [[4, 2], [2, 0], [2, 0], [0, 0]]


@given(texts, word_lists)
def test_each_layer_is_a_longest_first_segmentation(text, words):
    for layers in tokenizer_of(words).layers(text):
        clause = "".join(layers[0].pieces)
        assert text[layers[0].start :].startswith(clause)
        for layer, limit in zip(layers, (100, 6, 3, 2), strict=True):
            rest = clause
            for piece in layer.pieces:
                assert piece == max(
                    [rest[0], *(word for word in words if rest.startswith(word) and len(word) <= limit)], key=len
                )
                rest = rest[len(piece) :]
            assert rest == ""


def test_a_listed_term_survives_the_caps_and_the_choice_of_layer():
    tokenizer = tokenizer_of([], {"直肠": 99}, SUBWORDS, lattice_selection="best", max_spans=1, max_set_words=1)
    tokenizer.add_terms({"药": ["直肠癌"]})
    features = tokenizer("直肠癌病")
    assert features["span_lengths"][0].tolist() == [3]
    assert (
        features["span_types"][0, 0, channel(1, LISTED)] == features["lexicon_types"][0, 0, channel(1, LISTED)] == FULL
    )
    assert features["lexicon_weights"][0, 0, 0] == pytest.approx(4 / 102)
