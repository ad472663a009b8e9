"""Edits an exported shot list the way that people and spreadsheets do."""

import csv
import io

from openpyxl import load_workbook

from roadflow.planning.spreadsheet.reader import Spreadsheet


def read_spreadsheet(path, current):
    return Spreadsheet(path).read(current)


class ShotRows:
    """The shot sheet as one dictionary a row, to be saved again as CSV."""

    def __init__(self, path):
        header, *rows = load_workbook(path)["Shots"].iter_rows(values_only=True)
        self.header = list(header)
        self.rows = [dict(zip(header, row, strict=True)) for row in rows]

    def __getitem__(self, label):
        return next(row for row in self.rows if row.get("Still") == f"ep01.{label}")

    def copy(self, label, **changes):
        self.rows.insert(self.rows.index(self[label]) + 1, self[label] | changes)

    def save(self, path, *, encoding="utf-8", above="", **dialect):
        buffer = io.StringIO()
        writer = csv.DictWriter(buffer, self.header, extrasaction="ignore", **dialect)
        writer.writeheader()
        writer.writerows(self.rows)
        path.write_bytes((above + buffer.getvalue()).encode(encoding, "replace"))
        return path


def edited(path, out, changes):
    """A copy of the workbook with `changes`, which are values by sheet, row and heading."""
    book = load_workbook(path)
    for (title, row, heading), value in changes.items():
        book[title].cell(row, [cell.value for cell in book[title][1]].index(heading) + 1).value = value
    book.save(out)
    return out
