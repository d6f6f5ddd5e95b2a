"""What both pipelines promise, for both models."""

import pickle
import statistics

import datasets
import evaluate
import pytest
import torch
import transformers
from helpers import NOTE, spans, train

import lexner
from lexner.evaluation.metric import SpanF1
from lexner.training.calibration import fit_calibration

AWKWARD = [
    "  " + NOTE,
    "复查ＣＴ及MRI示\u3000胃癌\r\n予奥沙利铂",
    "体温38℃，𠮷😀[SEP]胃癌[UNK]术后，予İ奥沙利铂",
    "\ud800胃癌\x00肝",
]


@pytest.fixture(scope="module")
def stock(checkpoint):
    return transformers.pipeline(
        "token-classification", model=str(checkpoint), aggregation_strategy="simple", device="cpu"
    )


@pytest.fixture(params=["ner", "stock"])
def either(request, checkpoint):
    return request.getfixturevalue(request.param)


def test_both_give_the_same_entities(ner, stock, records):
    texts = [*AWKWARD, NOTE * 12, *(record.text for record in records[:40])]
    assert [spans(found) for found in ner(texts)] == [spans(found) for found in stock(texts)]
    assert isinstance(ner, transformers.TokenClassificationPipeline)


@pytest.mark.parametrize("text", AWKWARD, ids=range(len(AWKWARD)))
def test_the_word_is_the_text_at_its_offsets(either, text, monkeypatch):
    monkeypatch.setattr(either.model.config, "min_score", 0)
    found = either(text)
    assert found
    assert all(entity["word"] == text[entity["start"] : entity["end"]] for entity in found)


def test_the_word_keeps_every_awkward_character(either, monkeypatch):
    def one_entity(features, lengths):
        emissions = torch.zeros(int(lengths.sum()), either.model.crf.num_tags)
        emissions[:, 2], emissions[0, 1], emissions[-1, 3] = 20, 40, 40
        return emissions

    monkeypatch.setattr(either.model, "emit", one_entity)
    text = "".join(AWKWARD) + " ##a , ' s ."
    assert [entity["word"] for entity in either(text)] == [text]


@pytest.mark.parametrize("length", [510, 511, 5000])
@pytest.mark.parametrize("clause", ["术后予奥沙利铂化疗。", "术后予奥沙利铂化疗后再"])
def test_nothing_is_lost_in_a_long_text(either, length, clause):
    """The second clause has no punctuation, and a length that puts its drug across window edges in every way."""
    text = (clause * length)[-length:]
    expected = [start for start in range(len(clause), length) if text.startswith("奥沙利铂", start)]
    assert [entity["start"] for entity in either(text) if entity["word"] == "奥沙利铂"][-len(expected) :] == expected


def test_batch_mates_change_nothing_and_empty_text_gives_none(either):
    texts = ["", NOTE, "胃癌", NOTE * 8, " "]
    together, alone = either(texts, batch_size=5), [either(text) for text in texts]
    assert [spans(found) for found in together] == [spans(found) for found in alone]
    assert [entity["score"] for entity in together[1]] == pytest.approx(
        [entity["score"] for entity in alone[1]], abs=1e-4
    )
    assert together[0] == []


def test_two_drugs_side_by_side_stay_two(either):
    assert [entity["word"] for entity in either("术后予奥沙利铂卡培他滨化疗。")] == ["奥沙利铂", "卡培他滨"]


def test_lists_streams_and_the_stock_options(ner):
    assert ner([]) == []
    assert spans(next(ner(iter([NOTE])))) == spans(ner(NOTE))
    assert ner(NOTE, aggregation_strategy="none")[0]["entity"].startswith("B-")
    assert spans(ner(list(NOTE), is_split_into_words=True, delimiter="")[0]) == spans(ner(NOTE))
    for bad, message in (([None], "got NoneType"), ("癌" * 1_000_001, "at most 1,000,000")):
        with pytest.raises(lexner.LexnerError, match=message):
            ner(bad)


def test_the_score_is_the_calibrated_span_probability(ner):
    config, decoded = ner.model.config, ner.model.crf.decode(*ner.emit([NOTE]))
    assert (config.score_slope, config.score_shift) != (1, 0)
    found = ner(NOTE)
    raw = decoded.span_scores[[entity["start"] for entity in found]]
    scores = [entity["score"] for entity in found]
    assert scores == pytest.approx((raw.logit(1e-6) * config.score_slope + config.score_shift).sigmoid().tolist())
    assert ner(NOTE, min_score=max(scores)) == [entity for entity in found if entity["score"] == max(scores)]


def test_calibration_recovers_a_known_distortion():
    torch.manual_seed(0)
    odds = torch.randn(5000) * 4
    right = (torch.rand(5000) < (0.5 * odds - 1).sigmoid()).tolist()
    gold = lexner.Record(
        "癌" * 5000, tuple(lexner.Span(place, place + 1, "病") for place in range(5000) if right[place])
    )
    found = [
        {"start": place, "end": place + 1, "entity_group": "病", "score": score}
        for place, score in enumerate(odds.sigmoid().tolist())
    ]
    fitted = fit_calibration([gold], [found])
    assert (fitted["score_slope"], fitted["score_shift"]) == pytest.approx((0.5, -1), abs=0.07)
    assert fitted["min_score"] == pytest.approx(sum(right) / (5000 + sum(right)), abs=0.005)
    assert fit_calibration([gold], [[]]) == {"score_slope": 1, "score_shift": 0, "min_score": 0}


def test_both_leave_out_whole_entities_below_the_models_own_min_score(ner, either, records, monkeypatch):
    texts = [record.text[::-1] + record.text for record in records[:20]]
    everything = ner(texts, min_score=0)
    threshold = statistics.mean(entity["score"] for found in everything for entity in found)
    assert 0.2 < either.model.config.min_score <= 0.5
    monkeypatch.setattr(either.model.config, "min_score", threshold)
    expected = [spans(entity for entity in found if entity["score"] >= threshold) for found in everything]
    assert [spans(found) for found in either(texts)] == expected != [spans(found) for found in everything]
    assert ner(texts, min_score=0) == everything


def test_a_new_term_is_found_with_its_code_and_context_still_decides(checkpoint):
    ner, text = lexner.pipeline(checkpoint), "患者因胃癌入院，予春风一号后好转。"
    assert "春风一号" not in [entity["word"] for entity in ner(text)]
    ner.tokenizer.add_terms({"药物": {"春风一号": "X01"}, "解剖部位": ["胃"]})
    assert [(entity["word"], entity.get("code")) for entity in ner(text)] == [("胃癌", None), ("春风一号", "X01")]


def test_bf16_keeps_the_weights_in_fp32_and_nearly_all_entities(checkpoint, ner, records):
    half, texts = lexner.pipeline(checkpoint, dtype="bfloat16", device="cpu"), [record.text for record in records[:100]]
    assert 1e-4 < (half.emit(texts)[0] - ner.emit(texts)[0]).abs().max() < 1
    torch.testing.assert_close(half.model.state_dict(), ner.model.state_dict(), rtol=0, atol=0)
    assert sum(spans(ours) == spans(theirs) for ours, theirs in zip(half(texts), ner(texts), strict=True)) >= 97


def test_datasets_map_and_pickling(either):
    mapped = datasets.Dataset.from_dict({"text": [NOTE, ""]}).map(
        lambda rows: {"found": either(rows["text"])}, batched=True
    )
    assert [spans(found) for found in mapped["found"]] == [spans(either(NOTE)), []]
    assert spans(pickle.loads(pickle.dumps(either))(NOTE)) == spans(either(NOTE))


def test_the_evaluate_evaluator_scores_a_checkpoint(checkpoint, ner, records):
    records, names = records[:20], list(ner.model.config.label2id)
    tags = [["O"] * len(record.text) for record in records]
    for row, record in zip(tags, records, strict=True):
        for start, end, label in record.spans:
            row[start:end] = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)]
    features = datasets.Features(
        {"tokens": datasets.List(datasets.Value("string")), "ner_tags": datasets.List(datasets.ClassLabel(names=names))}
    )
    data = datasets.Dataset.from_dict({"tokens": [list(record.text) for record in records], "ner_tags": tags}, features)
    model, tokenizer = (
        transformers.AutoModel.from_pretrained(checkpoint),
        transformers.AutoTokenizer.from_pretrained(checkpoint),
    )
    result = evaluate.evaluator("token-classification").compute(
        model, data, tokenizer=tokenizer, metric=SpanF1(), join_by="", device=-1
    )
    found = [{span[:3] for span in spans(entities)} for entities in ner([record.text for record in records])]
    right = sum(len(own & set(record.spans)) for own, record in zip(found, records, strict=True))
    assert result["f1"] == pytest.approx(
        2 * right / (sum(map(len, found)) + sum(len(record.spans) for record in records))
    )


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_trains_and_tags_in_bf16_with_fused_attention(tmp_path, flags, records):
    folder = train(tmp_path / "model", **flags, use_cpu=False, bf16=None, adversarial_noise=1, num_train_epochs=16)
    gpu, cpu = lexner.pipeline(folder), lexner.pipeline(folder, device="cpu", dtype="float32")
    assert (gpu.device.type, gpu.bf16) == ("cuda", torch.cuda.is_bf16_supported(including_emulation=False))
    assert gpu.model.backbone.config._attn_implementation == "sdpa"
    texts = [NOTE * 40, *(record.text for record in records[:99])]
    assert gpu(NOTE)
    assert sum(spans(ours) == spans(theirs) for ours, theirs in zip(gpu(texts), cpu(texts), strict=True)) >= 95
