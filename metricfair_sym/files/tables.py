"""Tables as people save them: delimited text, or a workbook."""

from __future__ import annotations

import csv
import io
import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError, Place
from .paths import as_path

MAX_TABLE_BYTES = 200_000_000
MAX_TABLE_ROWS = 1_000_000
MAX_TITLE_ROWS = 100

_ENCODINGS = ("utf-8", "windows-1252")  # for a file with no byte-order mark
_DELIMITERS = ",;\t"
_OTHER_DELIMITERS = {" ": "spaces", "|": "`|`", ":": "colons"}  # which are named, and not read
_SILENCE = logging.NullHandler()
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_DECIMAL = re.compile(r"[-+−]?[0-9]*([.,])[0-9]+(?:[eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{2,4}}(?:[ T].*:.*)?|\d\d?-{_MONTH}(?:-\d+)?|{_MONTH}-\d+", re.I
)
# A month and a year. Of such fractions, only those over 2000 or 2048 are likelier than the date.
_MONTH_OF_YEAR = re.compile(
    r"0[1-9]/\d\d|(?:0[1-9][-/]|(?:[1-9]|1[0-2])(?:-|/(?!2000|2048)))(?:19|20)\d\d"
    r"|(?:19|20)\d\d[-/](?:0?[1-9]|1[0-2])"
)
_WORDS = re.compile(r"[^\W\d_]+(?: +[^\W\d_]+)*")
_GREEK = (
    "alpha|beta|gamma|delta|eps|epsilon|varepsilon|zeta|eta|theta|iota|kappa|lam|lambda|mu|nu|xi"
    "|pi|rho|sigma|tau|phi|chi|psi|omega"
)
_SYMBOL = re.compile(rf".|(?:(?i:{_GREEK})|[dα-ω])[A-Z]?")


class Record(NamedTuple):
    """`number` is the row's line in a text file, or its number in a sheet."""

    number: int
    cells: list[str]


def plain_key(text: str) -> str:
    """What is the same in texts that differ only in spacing, letter case or encoding of accents."""
    return " ".join(unicodedata.normalize("NFC", text).split()).casefold()


def shielded(part: str, mark: str) -> str:
    """Quoted as in CSV if need be, so that different parts never join into the same text."""
    return '"' + part.replace('"', '""') + '"' if mark in part or '"' in part else part


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell) or _MONTH_OF_YEAR.fullmatch(cell))


class Table:
    """The rows under a header, apart from empty ones. Each cell is text, without outer spaces.

    `numbering` says what a row's number is.
    """

    def __init__(
        self,
        file: str,
        header: Record,
        rows: Iterable[Record],
        delimiter: str = "",
        numbering: str = "its line in the file",
    ) -> None:
        self.file, self.header, self.delimiter = file, header, delimiter
        self.numbering = numbering
        self.rows = [row for row in rows if any(row.cells)]
        width = max(index for index, cell in enumerate(header.cells, start=1) if cell)
        for row in [row for row in self.rows if len(row.cells) != width]:
            if any(row.cells[width:]):
                hint = "; put a value that has a comma in quotation marks" * (delimiter == ",")
                cause = f"row {row.number} has more cells than the header{hint}"
                raise InputError(cause, self.place(row, width))
            row.cells.extend([""] * (width - len(row.cells)))

    def place(self, row: Record, index: int) -> Place:
        """A tab shows as a space, so between tabs an empty cell is quoted too."""
        between = self.delimiter or "\t"
        mark, empty = (" ", '""') if between == "\t" else (between, "")
        cells = [shielded(re.sub("[\n\t]", " ", cell), mark) or empty for cell in row.cells]
        column = 1 + sum(len(cell) + 1 for cell in cells[:index])
        return Place(self.file, row.number, column, between.join(cells))

    def _index(self, column: str) -> int:
        """A column that is repeated, with the same cells, is one column."""
        first, *others = [
            i for i, c in enumerate(self.header.cells) if plain_key(c) == plain_key(column)
        ]
        for other, row in product(others, self.rows if others else ()):
            if row.cells[other] != row.cells[first]:
                cause = (
                    f"two columns are named `{column}`, and they differ: row {row.number} has "
                    f"`{row.cells[first]}` and `{row.cells[other]}`; rename one"
                )
                raise InputError(cause, self.place(self.header, other))
        return first

    def error(self, row: Record, column: str, cause: str) -> InputError:
        cause = f"row {row.number}, column `{column}`: {cause}"
        return InputError(cause, self.place(row, self._index(column)))

    def first_error(self, column: str, cell: str, cause: str) -> InputError:
        """An error at the first row that has this cell."""
        return self.error(self.rows[self.texts(column).index(cell)], column, cause)

    def texts(self, column: str) -> list[str]:
        """One cell for each row."""
        index = self._index(column)
        return [row.cells[index] for row in self.rows]

    def quantities(self, column: str) -> list[str]:
        """A column of numbers or expressions. A word such as `TBD` is no symbol here."""
        cells = self.pointed(column)
        for cell in cells:
            words = _WORDS.fullmatch(cell) and not all(map(_SYMBOL.fullmatch, cell.split()))
            if words or cell.startswith("#"):
                hint = f"; if it is a symbol, write `1*{cell}`" * cell.isalpha()
                raise self.first_error(column, cell, f"`{cell}` is not a number{hint}")
        return cells

    def _refuse_months(self, column: str) -> None:
        """`3/2020` is a fraction only beside one such as `150/2020`."""
        cells = dict.fromkeys(self.texts(column))
        months = dict.fromkeys(filter(_MONTH_OF_YEAR.fullmatch, cells))
        denominators = {cell.partition("/")[2] for cell in cells if cell not in months} - {""}
        for cell in months:
            if cell.partition("/")[2] not in denominators:
                spaced = cell.replace("/", " / ")
                hint = f"; if it is a fraction, write `{spaced}`" * ("/" in cell)
                raise self.first_error(column, cell, f"`{cell}` looks like a date{hint}")

    def pointed(self, column: str) -> list[str]:
        """The cells of a column that should hold no dates, each decimal comma made a point."""
        self._refuse_months(column)
        cells = self.texts(column)
        marks = {cell: found[1] for cell in set(cells) if (found := _DECIMAL.fullmatch(cell))}
        certain = {mark for cell, mark in marks.items() if not _THOUSANDS.fullmatch(cell)}
        decimal = certain or {"," if self.delimiter == ";" else "."}
        for row, cell in zip(self.rows, cells, strict=True):
            if cell in marks:
                if _THOUSANDS.fullmatch(cell) and decimal != {marks[cell]}:
                    whole = cell.replace(marks[cell], "")
                    cause = f"`{cell}` may be a decimal or thousands; write `{cell}0` or `{whole}`"
                    raise self.error(row, column, cause)
            elif _DATE.fullmatch(cell):
                cause = f"`{cell}` is a date; if it was typed as a fraction, format it as text"
                raise self.error(row, column, cause)
            elif "," in decimal and re.search(r"[0-9],[0-9]", cell):
                cause = (
                    f"a comma in `{cell}` may be a decimal comma; use a point for decimals, "
                    "and a comma and a space between arguments"
                )
                raise self.error(row, column, cause)
        return [cell.replace(",", ".") if cell in marks else cell for cell in cells]


def _headers(
    parts: dict[str, list[Record]], columns: Sequence[str], path: Path
) -> dict[str, Record]:
    """The first row with all the columns, in each sheet or reading of a file that has one."""

    def missing(row: Record) -> list[str]:
        keys = set(map(plain_key, row.cells))
        return [column for column in columns if plain_key(column) not in keys]

    tops = {part: rows[: MAX_TITLE_ROWS + 1] for part, rows in parts.items()}
    found = {part: row for part, rows in tops.items() for row in rows[::-1] if not missing(row)}
    if found:
        return found
    filled = [row for rows in tops.values() for row in rows if any(row.cells)]
    if not filled:
        raise InputError(f"{path} is empty")
    nearest = min(filled, key=lambda row: (len(missing(row)), -len(row.cells)))
    for row, (mark, name) in product(filled, _OTHER_DELIMITERS.items()):
        if not nearest.cells[1:] and not missing(row._replace(cells=row.cells[0].split(mark))):
            raise InputError(
                f"{path} has {name} between its columns; save it with commas, semicolons or tabs"
            )
    lacking = " or ".join(f"`{each}`" for each in missing(nearest))
    present = ", ".join(f"`{cell[:40]}`" for cell in nearest.cells[:20] if cell)
    raise InputError(
        f"{path} has no header with a column {lacking}; row {nearest.number} has {present}"
    )


def _split(
    path: Path, lines: Iterable[str], delimiter: str, first: int, *, strict: bool
) -> Iterator[Record]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = first
    try:
        for cells in reader:
            yield Record(number, list(map(str.strip, cells)))
            number = first + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{path}: row {number} cannot be read ({error}); check its quotation marks"
        ) from None


def _require_few(name: object, rows: int) -> None:
    if rows > MAX_TABLE_ROWS:
        raise InputError(f"{name} is past the limit of {MAX_TABLE_ROWS:,} rows")


def _text(path: Path) -> str:
    from bs4 import UnicodeDammit

    try:
        with as_path(path).open("rb") as file:
            data = file.read(MAX_TABLE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_TABLE_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_TABLE_BYTES:,} bytes")
    logging.getLogger("bs4.dammit").addHandler(_SILENCE)  # It warns even of an empty file.
    decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    text = decoded.unicode_markup or ""
    if "\0" in text or (text and decoded.contains_replacement_characters):
        raise InputError(
            f"cannot read {path}: it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"
        )
    return text


def _lines(path: Path) -> list[str]:
    text = _text(path)
    _require_few(path, max(text.count("\n"), text.count("\r")) - 1)
    return io.StringIO(text, newline=None).readlines()


def _delimited(path: Path, columns: Sequence[str]) -> Table:
    lines = _lines(path)
    readings = {
        each: list(islice(_split(path, lines, each, 1, strict=False), MAX_TITLE_ROWS + 1))
        for each in _DELIMITERS
    }
    headers = _headers(readings, columns, path)
    delimiter = max(headers, key=lambda each: len(headers[each].cells))
    first = headers[delimiter].number
    header, *rows = _split(path, lines[first - 1 :], delimiter, first, strict=True)
    return Table(str(path), header, rows, delimiter)


def _cell_text(value: object) -> str:
    """A sheet shows 15 significant digits at most, so `=0.1+0.2` is 0.3."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0") if value.is_integer() else f"{value:.15g}"
    return str(getattr(value, "value", value)).strip()  # An error's `value` is as in `#N/A`.


def _sheets(path: Path) -> dict[str, list[Record]]:
    from python_calamine import CalamineError, CalamineWorkbook

    sheets = {}
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            _require_few(path, sheet.height - 1)
            values: Any = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            sheets[name] = [Record(n, [*map(_cell_text, row)]) for n, row in enumerate(values, 1)]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except CalamineError as error:
        raise InputError(f"cannot read {path} as a workbook: {error}") from None
    return sheets


def _workbook(path: Path, columns: Sequence[str]) -> Table:
    sheets = _sheets(path)
    (name, header), *others = _headers(sheets, columns, path).items()
    if others:
        raise InputError(
            f"{path} has these columns in the sheets `{name}` and `{others[0][0]}`; keep one"
        )
    return Table(str(path), header, sheets[name][header.number :], "", "its row in the sheet")


def read_table(path: Path, columns: Sequence[str]) -> Table:
    """The table whose header has these columns, in any order and letter case."""
    table = (_workbook if path.suffix.lower() in _WORKBOOKS else _delimited)(path, columns)
    if not table.rows:
        raise InputError(f"{path} has no rows under its header")
    return table


def _frame_cells(series: Any) -> list[str]:
    # A missing value is spelled out, or a row of them would be dropped as empty.
    cells = zip(series.astype(str).tolist(), series.isna().tolist(), strict=True)
    return ["NaN" if missing else cell.strip() or "NaN" for cell, missing in cells]


def frame_table(frame: Any, columns: Sequence[str], name: str = "the data frame") -> Table:
    """These columns of a pandas data frame. Its rows are numbered from 0, as `iloc` has them."""
    _require_few(name, len(frame))
    headings = {index: str(each).strip() for index, each in enumerate(frame.columns)}
    wanted = {plain_key(column): column for column in columns}
    kept = {index: each for index, each in headings.items() if plain_key(each) in wanted}
    for key in sorted(wanted.keys() - set(map(plain_key, kept.values()))):
        present = ", ".join(f"`{each[:40]}`" for each in islice(headings.values(), 20))
        raise InputError(f"{name} has no column `{wanted[key]}`; it has {present or 'none'}")
    if not len(frame):
        raise InputError(f"{name} has no rows")
    cells = zip(*[_frame_cells(frame.iloc[:, index]) for index in kept], strict=True)
    rows = [Record(number, list(each)) for number, each in enumerate(cells)]
    return Table(
        name, Record(0, list(kept.values())), rows, "", "its position in the data frame, from 0"
    )


def read_grid(path: Path) -> tuple[list[Record], str]:
    """The filled rows of a file that need have no header, and its delimiter."""
    if path.suffix.lower() in _WORKBOOKS:
        sheets, delimiter = [rows for rows in _sheets(path).values() if rows], ""
        if len(sheets) > 1:
            raise InputError(f"{path} has several sheets; keep one")
        rows = sheets[0] if sheets else []
    else:
        lines = _lines(path)
        last = next((line for line in reversed(lines) if line.strip()), "")
        delimiter = next((each for each in "\t;" if each in last), ",")
        rows = list(_split(path, lines, delimiter, 1, strict=True))
    return [row for row in rows if any(row.cells)], delimiter
