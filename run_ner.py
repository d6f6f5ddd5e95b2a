"""Train a tagger: `python run_ner.py --preset lite --train_file records.jsonl --output_dir model`."""

import sys

from lexner.cli.main import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
