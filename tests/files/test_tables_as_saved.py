"""Tables that could be misread: encodings, look-alike labels, dates, errors and rounding."""

import subprocess
import sys
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from openpyxl import Workbook

import metricfair_sym as mf
from metricfair_sym.errors import InputError
from metricfair_sym.files.tables import read_table
from metricfair_sym.groups.labels import read_labels
from metricfair_sym.report.groups import groups_lines
from metricfair_sym.report.html.groups import groups_page

NAMES = "Zoë Süd Genève Ærø España São Weiß œuvre €5 Île l’été «a» ç É ½ Šárka Þór".split()


def text(content, encoding="utf-8", name="t.csv"):
    Path(name).write_bytes(content.encode(encoding))
    return Path(name)


def sheet(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save("t.xlsx")
    return Path("t.xlsx")


def groups(path, **options):
    distance = {} if "matrix" in options else {"features": "x"}
    return mf.groups(path, group="g", score="p", **distance, **options)


def labels(cells, policy=None):
    return read_labels(read_table(text("\n".join(["g", *cells])), ["g"]), "g", policy).ordered


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_tiny_file_keeps_its_accents(encoding):
    for a, b, end in product(NAMES, ["b", "é"], ["", "\r\n"]):
        path = text(f"p\tg\r\n1\t{b}\r\n0\t{a}{end}", encoding)
        assert read_table(path, ["g"]).texts("g") == [b, a]


def test_an_accent_far_into_a_file_is_read():
    path = text("g\n" + "north\n" * 50_000 + "Süd", "cp1252")
    assert read_table(path, ["g"]).texts("g")[-1] == "Süd"


def test_a_file_that_is_no_text_is_refused():
    with pytest.raises(InputError, match="not text"):
        read_table(text("PK\3\4\0\0"), ["g"])


@pytest.mark.parametrize(
    "cells",
    [
        "1.1|1.10",
        "AA|Aa|aa",
        "01|1",
        "1|1.000",
        "AAA|Aaa",
        "AABBCC|aabbcc",
        "type A|type a",
        "x2|x²",
    ],
)
def test_labels_that_may_be_two_values_need_a_choice(cells):
    cells = cells.split("|")
    with pytest.raises(InputError, match="--labels exact"):
        labels(cells)
    assert labels(cells, "exact") == cells
    assert labels(cells, "merge") == cells[:1]


@pytest.mark.parametrize(
    "cells", ["MALE|Male|male.", "0|0.0", "Non-Binary|non-binary", "a  b|a b", "e\u0301|é"]
)
def test_plain_respellings_are_one_value(cells):
    assert len(labels(cells.split("|"))) == 1


def test_the_option_keeps_labels_apart(command):
    path = text("g,p,x\n1.1,0.9,1\n1.10,0.1,2")
    words = ["groups", str(path), "--group", "g", "--score", "p", "--features", "x", "--json"]
    assert command(*words).code == command(*words, "--labels", "other").code == 2
    assert command(*words, "--labels", "exact").json["pairs"][0]["mean_gap"] == "4/5"


def test_a_merge_is_said_above_the_results():
    result = groups(text("g,p,x\nMale,0.5,0\nmale,0.5,1\nFemale,0.4,2"))
    for report in "\n".join(groups_lines(result)), groups_page(result):
        assert report.index("taken as one value") < report.index("geometric mean")


def test_ids_that_look_alike_keep_their_own_rows_of_a_matrix():
    table = text("id,g,p\n1.1,u,0.5\n1.10,v,0.4\n2,v,0.4")
    matrix = [["", "2", "1.10", "1.1"], ["2", 0, 2, 3], ["1.10", 2, 0, 1], ["1.1", 3, 1, 0]]
    assert groups(table, matrix=matrix, id="id").pairs[0].emd == 2


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!", "#REF!", "#NAME?", "#NUM!"])
def test_a_row_of_errors_is_not_left_out(error):
    with pytest.raises(InputError, match=r"row 4.*missing"):
        groups(sheet(["g", "p", "x"], ["a", 0.3, 0], ["b", 0.2, 1], [error] * 3))
    with pytest.raises(InputError, match=r"row 2.*not a number"):
        mf.compose("A or B", notion="additive", distances=sheet(["name", "distance"], ["A", error]))


def test_a_computed_cell_is_read_as_the_sheet_shows_it():
    result = groups(sheet(["g", "p", "x"], ["a", 0.3 + 1e-16, 0], ["b", 0.2, 0.1]))
    assert result.pairs[0].mean_gap == Fraction(1, 10)
    assert result.strata[0].fairness["additive"].fair


@pytest.mark.parametrize(
    ("rows", "notions"),
    [
        ("a,0.30000000000000004,0\nb,0.2,0.1", ["Additive"]),
        ("a,0.30000000000000004,0\nb,0.3,0", ["Additive", "Multiplicative", "Two-sided"]),
        ("a,0.30000000000000004,0\nb,0.3,0\nb,0.9,0.1", []),
        ("a,1e-20,0\nb,1e-30,0", ["Additive"]),
        ("a,0.30001,0\nb,0.2,0.1", []),
    ],
)
def test_rounding_is_named_where_it_is_the_only_offence(rows, notions):
    result = groups(text(f"g,p,x\n{rows}"))
    assert not result.strata[0].fairness["additive"].fair
    assert [note.split()[0] for note in result.notes if "rounding" in note] == notions


@pytest.mark.parametrize(("back", "named"), [(0.1 + 0.2, True), (0.31, False)])
def test_rounding_is_named_in_a_matrix(back, named):
    result = groups(text("g,p\na,0.5\nb,0.5"), matrix=[[0, 0.3], [back, 0]])
    assert ("rounding" in result.offences[0].message) == named


@pytest.mark.parametrize("month", ["3/2020", "12/1999", "03/20", "01/2000", "2020/3", "2020-03"])
def test_a_month_is_no_number(month):
    with pytest.raises(InputError, match="date"):
        groups(text(f"g,p,x\na,0.5,{month}\nb,0.4,0"))
    with pytest.raises(InputError, match="date"):
        mf.compose("A or B", notion="additive", distances=text(f"name,distance\nA,{month}"))


@pytest.mark.parametrize(
    ("a", "b", "emd"),
    [("3 / 2020", 0, "3/2020"), ("1/2000", 0, "1/2000"), ("3/2020", "104/2020", "1/20")],
)
def test_a_fraction_that_is_no_month_is_read(a, b, emd):
    assert groups(text(f"g,p,x\na,0.5,{a}\nb,0.4,{b}")).pairs[0].emd == Fraction(emd)


@pytest.mark.parametrize("word", ["TBD", "tba", "pending", "not yet", "offen", "ND"])
def test_a_word_is_no_distance(word):
    with pytest.raises(InputError, match=f"row 2.*`{word}` is not a number"):
        mf.compose("A or B", notion="additive", distances=text(f"name,distance\nA,{word}"))


def test_a_symbol_is_a_distance():
    cells = ["d", "eps", "ε", "dA", "d_A", "eps1", "2*budget", "log(2)"]
    table = read_table(text("\n".join(["distance", *cells])), ["distance"])
    assert table.quantities("distance") == cells


def test_the_page_and_the_terminal_give_one_ratio():
    # `a` has the higher mean, and the lower geometric mean.
    result = groups(text("g,p,x\na,0.01,0\na,1,10\nb,0.4,5\nb,0.4,6"))
    for report in "\n".join(groups_lines(result)), groups_page(result):
        assert "4 (g = b over g = a)" in report
    assert result.pairs[0].geometric_ratio_float == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("content", "line", "column"),
    [
        ('g,n,x,p\na,"b, c","1,250.5",1', 'a,"b, c","1,250.5",1', 10),
        ('g;n;x;p\na;"b;""c";1 250;1', 'a;"b;""c";1 250;1', 11),
        ("g\tn\tx\tp\na b\t\t1 250\t1", '"a b"\t""\t"1 250"\t1', 10),
    ],
)
def test_an_excerpt_quotes_a_cell_that_could_be_misread(content, line, column):
    path = text(content)
    table = read_table(path, ["x"])
    assert table.error(table.rows[0], "x", "").place == (str(path), 2, column, line)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("g,x,p\na,,1\nb,NA,1\nb,1,0", "missing, as in 2 of the 3 rows; fill them in, delete"),
        ("g,x,p\na,1,1\n,1,1\nb,1,0", "missing; fill it in or delete the row"),
        ("g x  p\na 1 1", "has spaces between its columns"),
        ("g|x|p\na|1|1", r"has `\|` between its columns"),
        ("p by g and x\nsex,x,p\na,1,1", "no header with a column `g`"),
        ("g,x,p\na,1,1\nb,2,0\nTotal,3,0.5", "row 4, column `g`: `Total` looks like a summary"),
        ("g,x,p\nAll,1,0.5\na,1,1\nb,2,0", "row 2, column `g`: `All` looks like a summary"),
        ("n,g,x,p\nAl,a,1,1\nBo,b,2,0\nGrand total,b,3,1", "row 4: `Grand total` looks like"),
    ],
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        groups(text(content))


def test_a_group_may_be_named_total():
    assert groups(text("g,x,p\nTotal,1,1\nPartial,2,0\nTotal,3,1")).pairs[0].a == "Total"
    assert groups(text("g,x,p\nPartial,2,0\nTotal,3,1"), labels="exact").pairs[0].a == "Total"


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"g,p\n\x81,1"])
def test_a_file_with_no_text_gets_one_message(content):
    Path("t.csv").write_bytes(content)
    arguments = ["-m", "metricfair_sym", "groups", "t.csv", "--group", "g", "--score", "p"]
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
