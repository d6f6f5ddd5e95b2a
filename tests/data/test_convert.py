import argparse
import json

import pytest
from transformers import HfArgumentParser

from lexner.cli.main import main
from lexner.cli.reading import add_read_options, read_options
from lexner.data.atomic import atomic_path
from lexner.data.options import ReadOptions


def test_convert_writes_span_json_lines(inputs, tmp_path, capsysbinary):
    expected = (inputs / "expected.jsonl").read_bytes()
    main(["convert", str(inputs / "same/brat")])
    assert capsysbinary.readouterr().out == expected
    main(["convert", str(inputs / "refused/gb18030.jsonl"), "--encoding=gb18030", f"--output={tmp_path / 'new/a'}"])
    assert (tmp_path / "new/a").read_bytes() == expected


def test_convert_keeps_the_group(write, capsysbinary):
    path = write("a.jsonl", [{"text": "胃", "label": [[0, 1, "部位"]], "patient": "007", "name": "张三"}])
    main(["convert", str(path), "--group_column", "patient"])
    entities = [{"start": 0, "end": 1, "label": "部位"}]
    assert json.loads(capsysbinary.readouterr().out) == {"text": "胃", "entities": entities, "patient": "007"}


def test_a_failure_leaves_the_output_as_it_was(inputs, write, tmp_path):
    output = write("out.jsonl", "before")
    with pytest.raises(SystemExit, match="line 4: broken JSON"):
        main(["convert", str(inputs / "refused/cut-short.jsonl"), "--output", str(output)])
    with pytest.raises(SystemExit, match="is an input"):
        main(["convert", str(output), "--output", str(output)])
    with pytest.raises(KeyboardInterrupt), atomic_path(output) as partial:
        partial.write_bytes(b"half")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"before"]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [([], ReadOptions()), (["--copies", "last", "--format", "brat"], ReadOptions(copies="last", format="brat"))],
)
def test_both_parsers_give_the_same_options(flags, expected):
    parser = argparse.ArgumentParser()
    add_read_options(parser)
    assert read_options(parser.parse_args(flags)) == expected
    assert HfArgumentParser(ReadOptions).parse_args_into_dataclasses(flags) == (expected,)
