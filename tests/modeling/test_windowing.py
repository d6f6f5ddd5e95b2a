import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from lexner.modeling import windowing
from lexner.modeling.dropout import Dropout
from lexner.tokenization import folding


@given(
    st.lists(st.lists(st.sampled_from([0] * 9 + [1, 2, 3]), max_size=90), max_size=4), st.integers(2, 40), st.booleans()
)
def test_every_character_is_emitted_once_from_a_window_of_its_own_text(texts, size, sentences):
    ranks, lengths = np.array([rank for text in texts for rank in text], dtype=np.int8), [len(text) for text in texts]
    owners = torch.repeat_interleave(torch.tensor(lengths, dtype=torch.long))

    def module(mask, place):
        assert mask.shape[1] <= size + 2 * windowing.MARGIN
        assert ((owners[place] == owners[place[:, :1]]) | ~mask).all()
        return (place * mask)[..., None] + 1

    windows = windowing.plan_windows(ranks, lengths, size, sentences=sentences)
    assert (windows[:, 2] - windows[:, 1]).sum() == len(ranks)
    stitched = windowing.run_windows(module, {"place": torch.arange(len(ranks))}, windows, budget=200, width=1)
    assert stitched[:, 0].tolist() == list(range(1, len(ranks) + 1))


def test_cuts_prefer_sentence_ends_then_clause_ends():
    text = "一二三四五六。七，八九十一二三，四五六七八九十"
    ranks = folding.break_ranks(folding.join([text])[0])[:-1]
    assert [text[start:end] for start, end in windowing.cut(ranks, 10)] == [
        "一二三四五六。",
        "七，八九十一二三，",
        "四五六七八九十",
    ]
    assert (windowing.CLAUSE_BREAK, windowing.SENTENCE_BREAK) == (folding.CLAUSE_BREAK, folding.SENTENCE_BREAK)


def test_a_cut_within_a_clause_gets_context_on_both_sides():
    windows = windowing.plan_windows(np.zeros(200, dtype=np.int8), [200], 100, sentences=False)
    assert windows.tolist() == [[0, 0, 100, 124], [76, 100, 200, 200]]


def test_dropout_has_its_rate_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.25)(torch.ones(200_001))
    assert abs((dropped == 0).float().mean() - 0.25) < 0.005
    assert abs(dropped.mean() - 1) < 0.01
