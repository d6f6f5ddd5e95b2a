"""Time and peak memory of `lexner predict`, start-up included: python benchmarks/scale.py MODEL DATA  (Linux)"""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from common import print_machine, training_records

model, data = sys.argv[1:]
texts = [record.text for record in training_records(Path(data))]
sentences = [sentence + "。" for text in texts for sentence in text.split("。") if sentence]
jobs = {
    "one sentence": sentences[:1],
    "10,000 notes of one sentence": islice(cycle(sentences), 10_000),
    "100,000 notes of one sentence": islice(cycle(sentences), 100_000),
    "one text of 100,000 characters": ["".join(texts)[:100_000]],
    "one text of 1,000,000 characters": ["".join(texts * 3)[:1_000_000]],
}

print_machine()
print("| Input | Characters | Seconds | Peak memory, MB |\n|---|---:|---:|---:|")
for name, notes in jobs.items():
    with tempfile.TemporaryDirectory() as folder:
        source, size = Path(folder, "notes.jsonl"), 0
        with source.open("w", encoding="utf-8") as file:
            for text in notes:
                print(json.dumps({"text": text}, ensure_ascii=False), file=file)
                size += len(text)
        started = time.perf_counter()
        command = [sys.executable, "-m", "lexner", "predict", model, source, "--output", Path(folder, "out.jsonl")]
        _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
        if status:
            sys.exit(f"lexner predict failed on {name}")
        print(
            f"| {name} | {size:,} | {time.perf_counter() - started:.1f} | {usage.ru_maxrss / 1024:,.0f} |", flush=True
        )
