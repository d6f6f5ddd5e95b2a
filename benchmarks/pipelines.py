"""Text in, entities out, on whole CCKS2019 records: lexner's models beside a stock BERT tagger.

python benchmarks/pipelines.py DATA MODEL [MODEL ...]
"""

import argparse
from itertools import product
from pathlib import Path

from common import best_seconds, print_machine, training_records
from peers import stock_pipeline as stock

import lexner

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("models", type=Path, nargs="+")
parser.add_argument("--records", type=int, default=40)
arguments = parser.parse_args()
texts = [record.text for record in training_records(arguments.data)[:: 1000 // arguments.records]]


def speed(tag, sample=texts, repeats=2):
    tag(sample[:1])
    return sum(map(len, sample)) / best_seconds(lambda: tag(sample), repeats)


settings = list(product(["bfloat16"], ["sdpa", "eager"], [128, 512], [1, 8]))
best = max(settings, key=lambda setting: speed(stock(*setting), texts[::4], 1))
default_speed, best_speed = speed(stock(), repeats=1), speed(stock(*best))
rows = {
    "stock BERT, default": default_speed,
    "stock BERT, in bf16": speed(stock("bfloat16"), repeats=1),
    "stock BERT, best ({}, {}, {} tokens, batches of {})".format(*best): best_speed,
}
rows |= {f"`lexner.pipeline`, {model.name}": speed(lexner.pipeline(model)) for model in arguments.models}

print_machine()
print(f"{len(texts)} records, {sum(map(len, texts)):,} characters")
print("| Pipeline | Characters a second | To the default | To the best |\n|---|---:|---:|---:|")
for name, value in rows.items():
    print(f"| {name} | {value:,.0f} | {value / default_speed:.1f}× | {value / best_speed:.2f}× |")
