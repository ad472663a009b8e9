"""Opens a workbook or a CSV file as rows of text, whatever program saved it."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import get_column_letter

from roadflow.core.decoding import decode
from roadflow.core.errors import InputError

_MOST_MEGABYTES = 300
_DELIMITERS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_FORCED_STRING = re.compile(r'="((?:[^"]|"")*)"')
_GUARDED_FORMULA = re.compile(r"^'(?=[=+@-])")
_OFFICE_97 = b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "save it as .xlsx without a password, or as CSV"


@dataclass(frozen=True, slots=True)
class Cell:
    content: str = ""
    """NFC and trimmed. A date is in ISO form."""
    is_date: bool = False


@dataclass
class Grid:
    sheet: str | None
    """`None` for a CSV file."""
    rows: dict[int, dict[int, Cell]] = field(default_factory=dict)
    """The cells that hold something, by row and column as a spreadsheet counts them."""
    is_lossy: bool = False
    """It was saved in a code page, which has `?` for each character that it lacks."""
    damage: str | None = None
    """Why the rows end early."""
    saved_by: str | None = None

    def put(self, row: int, column: int, cell: Cell) -> None:
        if cell.content:
            self.rows.setdefault(row, {})[column] = cell

    def address(self, row: int, column: int | None = None) -> str:
        place = f"row {row}" if column is None else f"cell {get_column_letter(column)}{row}"
        return f"sheet {self.sheet}, {place}" if self.sheet else place


def tidy(content: str) -> str:
    return unicodedata.normalize("NFC", re.sub(r"(?:_x000[dD]_|\r)\n?", "\n", content)).strip()


def read_grids(path: Path) -> list[Grid]:
    """A workbook's sheets, or one reading of a CSV file for each delimiter that it may have."""
    try:
        if path.stat().st_size > _MOST_MEGABYTES * 2**20:
            raise _too_large(path)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}", fix="check the path") from error
    if data.startswith(_OFFICE_97):
        raise InputError(f"{path.name} is an Excel 97 workbook, or has a password", _SAVE_AGAIN)
    return _workbook(data, path) if data.startswith(b"PK\x03\x04") else list(_readings(data, path))


def _too_large(path: Path) -> InputError:
    return InputError(f"{path.name} holds over {_MOST_MEGABYTES} MB", fix="delete its pictures, or save it as CSV")


def _workbook(data: bytes, path: Path) -> list[Grid]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_MEGABYTES * 2**20:
                raise _too_large(path)
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), keep_links=False)
            typed = book.worksheets
            has_formulas = any(cell.data_type == "f" for sheet in typed for cell in _cells(sheet))
            computed = load_workbook(io.BytesIO(data), data_only=True).worksheets if has_formulas else typed
    except InputError:
        raise
    except Exception as error:  # openpyxl lets the errors of zipfile, the XML parser and its own checks through.
        raise InputError(f"{path.name} is damaged, or is not an Excel workbook", _SAVE_AGAIN) from error
    return [_sheet_grid(*pair, book.properties.lastModifiedBy) for pair in zip(typed, computed, strict=True)]


def _cells(sheet: Any) -> list[Any]:
    # `iter_rows` would create every cell up to the last one that has a format, which may be in row 1,048,576.
    return list(sheet._cells.values())


def _sheet_grid(typed: Any, computed: Any, saved_by: str | None) -> Grid:
    grid = Grid(typed.title, saved_by=saved_by)
    for cell in _cells(typed):
        result = computed.cell(cell.row, cell.column)
        # A sentence that begins with = is stored as a formula, and has no result or a failed one.
        has_result = result.data_type != "e" and (result.value is not None or result.data_type == "str")
        grid.put(cell.row, cell.column, _cell(result.value if has_result else cell.value))
    for merged in typed.merged_cells.ranges:
        first = grid.rows.get(merged.min_row, {}).get(merged.min_col, Cell())
        for row in range(merged.min_row + 1, merged.max_row + 1):
            if row in grid.rows:
                grid.put(row, merged.min_col, first)
    return grid


def _cell(value: object) -> Cell:
    match value:
        case None:
            return Cell()
        case datetime.date() | datetime.time() | datetime.timedelta():
            return Cell(str(value).removesuffix(" 00:00:00"), is_date=True)
        case float() if value.is_integer():
            return Cell(str(int(value)))
    return Cell(tidy(str(value)))


def _readings(data: bytes, path: Path) -> Iterator[Grid]:
    decoded = decode(data, path.name)
    content, delimiters = decoded.content, _DELIMITERS
    is_lossy = not decoded.encoding.startswith("utf")
    # Spreadsheets do not show this line, so it is not counted as a row.
    if declared := _SEPARATOR_LINE.match(content):
        content, delimiters = content[declared.end() :], declared[1]
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))
    for delimiter in delimiters:
        yield _delimited(content, delimiter, Grid(None, is_lossy=is_lossy))


def _delimited(content: str, delimiter: str, grid: Grid) -> Grid:
    number = 0
    # Strict, as a quotation mark that is never closed would swallow the rows after it, and so delete their shots.
    rows = csv.reader(io.StringIO(content), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                grid.put(number, column, Cell(_unguarded(tidy(value))))
    except csv.Error:
        grid.damage = f"row {number + 1} has a quotation mark that is not closed where its cell ends"
    return grid


def _unguarded(value: str) -> str:
    """Programs that write CSV keep a value from being computed in two ways: `="1-2"` and `'=x`."""
    forced = _FORCED_STRING.fullmatch(value)
    return forced[1].replace('""', '"') if forced else _GUARDED_FORMULA.sub("", value)
