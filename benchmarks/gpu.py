"""SLRBC beside BERT + BiLSTM + pytorch-crf, in training and prediction: python benchmarks/gpu.py

It needs no download and no data: the backbone is random, and the texts are the bundled sample's, joined to the
length of whole records. Both sides use bf16 where the device has it, and batches by length. With no GPU it runs on
the CPU, where `--layers 1 --records 16` is enough to try it.
"""

import argparse
import random
import tempfile
from pathlib import Path

import torch
import transformers
from common import best_seconds, print_machine
from peers import BertLstmCrf

import lexner
from lexner.hardware import best_device, has_bf16

SAMPLE = Path(__file__).parents[1] / "examples" / "sample.jsonl"
BATCH = 16  # records a step, on both sides

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--layers", type=int, default=12)
parser.add_argument("--records", type=int, default=512)
arguments = parser.parse_args()
device, rng, sample = best_device(), random.Random(0), lexner.read_records(SAMPLE)


def long_record():
    text, spans, length = "", [], rng.randint(250, 510)
    while len(text) + len((part := rng.choice(sample)).text) <= length:
        spans += [lexner.Span(len(text) + start, len(text) + end, label) for start, end, label in part.spans]
        text += part.text
    return lexner.Record(text, tuple(spans))


def autocast():
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bf16(device))


def training(model, loss_of):
    optimizer = torch.optim.AdamW(model.parameters(), 1e-5, fused=True)

    def epoch():
        model.train()
        for batch in batches:
            with autocast():
                loss = loss_of(batch)
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()

    return best_seconds(epoch, 2)


def our_loss(batch):
    return ours(**{name: rows.to(device) for name, rows in collator(batch).items()}).loss


def their_inputs(batch):
    encoded = word_pieces([record.text for record in batch], padding=True, return_tensors="pt").to(device)
    return encoded["input_ids"], encoded["attention_mask"]


def their_loss(batch):
    ids, mask = their_inputs(batch)
    return theirs(ids, mask, torch.zeros_like(ids))


def their_prediction():
    """It stops at the tags, which spares it the work of making entities."""
    theirs.eval()
    with torch.inference_mode(), autocast():
        return [theirs(*their_inputs(batch)) for batch in batches]


records = sorted((long_record() for _ in range(arguments.records)), key=lambda record: len(record.text))
batches = [records[first : first + BATCH] for first in range(0, len(records), BATCH)]
texts = [record.text for record in records]
tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set("".join(texts).lower()))]
word_pieces = transformers.BertTokenizer(vocab={token: number for number, token in enumerate(tokens)})
config = transformers.BertConfig(vocab_size=21128, num_hidden_layers=arguments.layers)

with tempfile.TemporaryDirectory() as folder:
    word_pieces.save_pretrained(folder)
    transformers.BertModel(config).save_pretrained(folder)
    tokenizer, collator = lexner.build_tokenizer(records, backbone=folder)
    ours = lexner.build_model(tokenizer, backbone=folder).to(device)
    theirs = BertLstmCrf(config, ours.config.encoder_size).to(device)
    seconds = {"training": (training(ours, our_loss), training(theirs, their_loss))}
    for part in (ours, tokenizer):
        part.save_pretrained(f"{folder}/model")
    ner = lexner.pipeline(f"{folder}/model")
    seconds["prediction"] = (best_seconds(lambda: ner(texts), 2), best_seconds(their_prediction, 2))

print_machine()
print("| Characters a second | SLRBC | BERT + BiLSTM + pytorch-crf | Ratio |\n|---|---:|---:|---:|")
for name, (own, other) in seconds.items():
    print(f"| {name} | {sum(map(len, texts)) / own:,.0f} | {sum(map(len, texts)) / other:,.0f} | {other / own:.1f}× |")
