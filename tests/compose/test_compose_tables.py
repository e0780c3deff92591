"""Tables of distances, as people save them."""

from datetime import date
from pathlib import Path

import pytest
from openpyxl import Workbook

from metricfair_sym import InputError
from metricfair_sym.compose.model.reading import read_pipeline
from metricfair_sym.compose.model.values import as_text


def distances(path):
    pipeline = read_pipeline("A & B", "additive", table=path)
    return [as_text(each.distance) for each in pipeline.classifiers.values()]


def text_file(text):
    Path("d.csv").write_bytes(text.encode())
    return "d.csv"


def workbook(*sheets):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save("d.xlsx")
    return "d.xlsx"


@pytest.mark.parametrize(
    "text",
    [
        "name,distance\nA,0.1\nB,1.125",
        "\ufeffName , DISTANCE\r\n\r\n A , 1/10\r\n,\r\nB,1.125,\r\n",
        'Distances, 2026;\n\n"name";"distance"\nA;0,1\nB;1,125\n',
        "note\tdistance\tname\nfirst, of two\t0,1\tA\n\t1,125\tB\n",
        'name,distance\nA,"0,1"\nB,"1,125"\n',
    ],
)
def test_text(text):
    assert distances(text_file(text)) == ["1/10", "9/8"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("name,distance\n", "no rows"),
        ("name;d\nA;1", "no header with a column `distance`; row 1 has `name`, `d`"),
        ("name,distance,Distance\nA,1,2", "two columns are named `distance`"),
        ("name,distance\nA,0,5", "row 2 has more cells"),
        ('name,distance\nA,"1\nB,2', "row 2 cannot be read"),
        ("Title\nname,distance\n\nA,-1", "d.csv:4:3: row 4, column `distance`: the distance of A"),
        ("name,distance\nA,1\nA,1", "row 3, column `name`: `A` is given a distance twice"),
        ("name,distance\nA", "distance of A is empty"),
        ("name,distance\n,1", "has no name"),
        ("name,distance\nA,N/A", "is `N/A`"),
        ("name,distance\nA,4-Jan", "is a date"),
        ("name;distance\nA;1.234", "decimal or thousands"),
        ("name\tdistance\nA\t1,234", "decimal or thousands"),
        ("name;distance\nA;max(0,1, 0,2)", "may be a decimal comma"),
    ],
)
def test_bad_text(text, cause):
    with pytest.raises(InputError) as error:
        distances(text_file(text))
    assert cause in str(error.value)


def test_workbooks():
    rows = [["Title"], [], [None, "Name", "Distance"], [None, "A", 0.1], [None, "B", 2]]
    assert distances(workbook(rows)) == ["1/10", "2"]
    with pytest.raises(InputError, match="keep one"):
        distances(workbook(rows, rows))
    with pytest.raises(InputError, match=r"row 4, .* is a date"):
        distances(workbook([*rows[:3], [None, "A", date(2026, 1, 4)]]))
    with pytest.raises(InputError, match="as a workbook"):
        distances(Path(text_file("name,distance")).rename("d.xlsx"))
