import pytest

from lexner.data.labelled import read_records
from lexner.errors import LexnerError


def mentions(folder):
    return [[record.text[span.start : span.end] for span in record.spans] for record in read_records(folder)]


@pytest.mark.parametrize(
    ("text", "start"),
    [("主诉\r\n\r\n胃癌", 6), ("主诉\r\n\r\n胃癌", 4), ("主诉\n\n胃癌", 6), ("\ufeff主诉胃癌", 3), ("𠮷𠮷胃癌", 4)],
)
def test_the_mention_tells_how_offsets_count(write, tmp_path, text, start):
    write("a.txt", text)
    write("a.ann", f"T1\t疾病 {start} {start + 2}\t胃癌\n")
    assert mentions(tmp_path) == [["胃癌"]]


def test_brat_pieces_join_only_across_whitespace(write, tmp_path):
    write("a.txt", "胃\n癌，左右肺")
    write("a.ann", "T1\t疾病 0 1;2 3\t胃 癌\nT2\t部位 4 5;6 7\t左 肺\n#1\tAnnotatorNotes T1\t待查\n")
    write("not-opened-yet.txt", "肝癌")
    write("annotation.conf", "[entities]")
    assert mentions(tmp_path) == [["胃\n癌"]]


def test_nested_folders_read_in_natural_order(write, tmp_path):
    for name, text in [("病史/a-10", "肝癌"), ("病史/a-2", "胃癌")]:
        write(f"{name}.txtoriginal.txt", text)
        write(f"{name}.txt", f"{text}\t0\t1\t疾病\n\n")
    write("README.txt", "说明")
    assert mentions(tmp_path) == [["胃癌"], ["肝癌"]]


def test_faults_name_the_file_and_line(write, tmp_path):
    write("a.ann", "T1\t疾病 0 2\t胃癌\nT2\t疾病 0 2\t肝癌\n")
    with pytest.raises(LexnerError, match=r"a\.txt, is missing"):
        read_records(tmp_path)
    write("a.txt", "胃癌")
    with pytest.raises(LexnerError, match=r"a\.ann, line 2: the mention '肝癌'"):
        read_records(tmp_path)
