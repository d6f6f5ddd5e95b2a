import numpy as np
import pytest

from lexner.data.terms import Term, read_terms
from lexner.data.vectors import read_vectors
from lexner.errors import LexnerError

WORDS = ["奥沙利铂", "胃窦癌", "CA19-9", "维生素 B12"]
LABELLED = [Term(*pair) for pair in zip(WORDS, ["药物", "疾病和诊断", "实验室检验", "药物"], strict=True)]
COUNTED = [Term(word, count=count) for word, count in zip(WORDS, [120, 45, 30, 8], strict=True)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("words.txt", list(map(Term, WORDS))),
        ("word2vec.vec", list(map(Term, WORDS[:3]))),
        ("word-count.tsv", COUNTED),
        ("jieba-userdict.txt", COUNTED[:3]),
        ("word-label.tsv", LABELLED),
        ("from-excel.csv", LABELLED),
    ],
)
def test_lists_as_people_keep_them(inputs, write, name, expected):
    path = inputs / "lexicons" / name
    assert read_terms(path) == expected
    windows = write(name, path.read_text("utf-8-sig").replace("\n", "\r\n") + "\r\n", "gb18030")
    assert read_terms(windows, encoding="gb18030") == expected


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "00\t操作\n19.4x01\t成形术,I型\n", [Term("操作", code="00"), Term("成形术,I型", code="19.4x01")]),
        ("a.csv", "code\tdisease\nA00\t霍乱\n", [Term("霍乱", code="A00")]),
        ("a.txt", "霍乱\tA00\t疾病\n", [Term("霍乱", "疾病", code="A00")]),
        ("a.txt", "".join(f"部位\t{word}\n" for word in "心肝脾肺肾"), [Term(word, "部位") for word in "心肝脾肺肾"]),
        ("a.txt", "胃癌\t疾病\n胃癌\t诊断\n", [Term("胃癌", "疾病"), Term("胃癌", "诊断")]),
        ("a.txt", "T3\t检验\nT4\t检验\n", [Term("T3", "检验"), Term("T4", "检验")]),
        ("a.csv", "药品目录;\n;\n序号;商品名;通用名\n1;乐沙定;奥沙利铂\n", [Term("乐沙定", code="奥沙利铂")]),
        ("a.csv", "通用名,类别\n奥沙利铂,药物\n", LABELLED[:1]),
        (
            "a.csv",
            '术语,词频\n"胃\t癌","1,200"\n肝癌,1.2E+03\n',
            [Term("胃\t癌", count=1200), Term("肝癌", count=1200)],
        ),
        ("a.csv", '名称\n"1,6-二磷酸果糖"\n', [Term("1,6-二磷酸果糖")]),
        ("a.txt", "# 导出于 2024\n1,6-二磷酸果糖\nCA 125\n胃\n", [Term("1,6-二磷酸果糖"), Term("CA 125"), Term("胃")]),
        ("a.txt", "基因编码\n胃\n", [Term("基因编码"), Term("胃")]),
        ("a.txt", "胃癌 5\n肝癌 nz\n维生素 C\n", [Term("胃癌", count=5), Term("肝癌"), Term("维生素 C")]),
        ("a.txt", "胃癌 5 dis\n", [Term("胃癌", "dis", 5)]),
        ("a.txt", "奥沙利铂 药物\n维生素 B12 药物\n", [LABELLED[0], LABELLED[3]]),
        (
            "a.xlsx",
            [["目录"], [], [None, "术语", "词频", "编码"], [None, "胃癌", 5, "016"]],
            [Term("胃癌", None, 5, "016")],
        ),
    ],
)
def test_columns_are_told_by_header_or_values(write, name, content, expected):
    assert read_terms(write(name, content)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("术语,类别\n", "has no terms"),
        ("术语,词频\n胃癌,1.200\n", "line 2: expected a whole number"),
        ("编码,术语\n19.4,成形术,I型\n", "line 2: the row has more cells"),
        ("乐沙定,奥沙利铂,药物\n", "cannot tell what column 3 holds"),
        ("编码,类别\nA00,疾病\n", "no column holds the terms"),
    ],
)
def test_unclear_lists_are_refused(write, content, message):
    with pytest.raises(LexnerError, match=message):
        read_terms(write("a.csv", content))


@pytest.mark.parametrize("header", ["", "4 2\n"])
def test_only_wanted_vectors_are_kept(write, header):
    path = write("a.vec", header + "CT 0.5 -1e-1 \nct 9.0 9.0\n维生素 B12 1.0 2.0\n胃 3.0 4.0\n")
    vectors = read_vectors(path, {"ct", "维生素 b12", "肝"}, fold=str.lower)
    assert {word: vector.tolist() for word, vector in vectors.items()} == {
        "ct": [0.5, np.float32(-0.1)],
        "维生素 b12": [1, 2],
    }


@pytest.mark.parametrize("row", ["胃 0.1", "胃 0.1 0.2 0.3", "胃 0.1 nan", "胃 0.1 x"])
def test_a_broken_vector_gives_its_line(write, row):
    with pytest.raises(LexnerError, match="line 3"):
        read_vectors(write("a.vec", f"2 2\n肝 0.1 0.2\n{row}\n"), {"胃"})
