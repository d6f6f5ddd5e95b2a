"""Run the papers' experiments, or compare their models on your own records. Run it again to go on after a stop.

python benchmarks/papers --data DATA --output_dir FOLDER
python benchmarks/papers --train_file FILE ... --output_dir FOLDER
"""

import argparse
import logging
import sys
import tempfile
from contextlib import redirect_stdout
from itertools import product
from pathlib import Path

import rows
import transformers
from page import write_page
from running import Runner
from splits import cut, papers_splits

import lexner
from lexner.cli.reading import add_read_options, read_options
from lexner.data.labelled import warn_of_overlap


def parse():
    parser = argparse.ArgumentParser("benchmarks/papers", description=__doc__.partition("\n")[0])
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--data", type=Path, help="the folder of public data, as in docs/results.md")
    source.add_argument("--train_file", nargs="+", help="your own labelled records")
    parser.add_argument("--test_file", nargs="+", help="your test records (default: a fifth of the groups)")
    parser.add_argument("--output_dir", type=Path, required=True, help="for the results, the page and its plots")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--only", nargs="+", metavar="NAME", help="run only the rows with these names")
    parser.add_argument("--model_name_or_path", help="a backbone in place of bert-base-chinese")
    parser.add_argument("--num_train_epochs", type=int, help="for every row; small data sets need more")
    add_read_options(parser)
    return parser.parse_args()


def own_split(arguments):
    records = lexner.read_records(arguments.train_file, read_options(arguments))
    if not arguments.test_file:
        return cut(records, 0.2)
    test = lexner.read_records(arguments.test_file, read_options(arguments))
    warn_of_overlap(records, test)
    return records, test


def main():
    arguments = parse()
    folder, seeds = arguments.output_dir, arguments.seeds
    tables = [*rows.FROZEN, *rows.FINE_TUNED] if arguments.data else rows.OWN
    names = dict.fromkeys(row.name.strip("`") for table in tables for row in table.rows)
    if unknown := [name for name in arguments.only or () if name not in names]:
        raise lexner.LexnerError(f"no row is named {unknown[0]}: choose among {'; '.join(names)}")
    splits = papers_splits(arguments.data) if arguments.data else {"own": own_split(arguments)}
    overrides = {name: value for name in ("model_name_or_path", "num_train_epochs") if (value := vars(arguments)[name])}

    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".scratch-", dir=folder) as scratch, redirect_stdout(sys.stderr):
        runner = Runner(splits, folder, Path(scratch), overrides)
        try:
            for table in tables:
                for row, seed in product(table.rows, seeds):
                    if row.name.strip("`") in (arguments.only or names):
                        runner.run(table.split, row, seed)
        finally:
            write_page(tables, runner, seeds, folder / "comparison.md")
    print(folder / "comparison.md")


logging.basicConfig(format="%(message)s")
logging.getLogger("lexner").setLevel(logging.INFO)
transformers.logging.disable_progress_bar()
try:
    main()
except (lexner.LexnerError, OSError) as error:
    sys.exit(str(error))
except KeyboardInterrupt:
    sys.exit(130)
