"""Read the table of an xlsx workbook."""

import io
import warnings
import zipfile
import zlib
from collections.abc import Iterable
from decimal import Decimal

import numpy as np

from .._formatting import listed
from .layout import find_layout, table_rows
from .options import Options
from .raw import RawTable
from .row import Row
from .source import refuse_size

MOST_CELLS = 20_000_000
# What a damaged archive raises. A broken XML part raises a SyntaxError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, SyntaxError)


class _Fraction(str):
    """A cell that stores a number with decimals: its point is no thousands mark."""


def read_workbook(
    content: bytes, sheet_name: str | int | None, options: Options
) -> RawTable:
    """The columns of the one sheet that holds a table."""
    try:
        _check_archive(content)
        rows = _one_sheet(_read_sheets(content, sheet_name))
    except _DAMAGE as error:
        raise ValueError(
            f"The file cannot be read as xlsx: it is damaged or cut short ({error}). "
            "Save it again."
        ) from None
    width = max((len(row.cells) for row in rows), default=0)
    _refuse_cells(len(rows) * width)
    for row in rows:
        row.cells.extend([""] * (width - len(row.cells)))
    layout = find_layout(rows, options)
    rows = list(table_rows(rows, layout, options))
    columns = list(np.array([row.cells for row in rows], dtype=object).T)
    unambiguous = {
        position: np.array([*map(_without_mark, cells)], dtype=object)
        for position, cells in enumerate(columns)
        if _Fraction in set(map(type, cells))
    }
    return RawTable(
        layout, columns, [row.line for row in rows], unambiguous=unambiguous
    )


def _check_archive(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        refuse_size(
            sum(part.file_size for part in archive.infolist()), "Unpacked, the file is"
        )
        if "xl/workbook.xml" not in archive.namelist():
            raise ValueError(
                f"The file is a zip archive of {listed(archive.namelist(), 3)}, not an xlsx "
                "workbook. Unpack it first, or save the table as CSV or xlsx."
            )


def _read_sheets(content: bytes, sheet_name: str | int | None) -> dict[str, list[Row]]:
    try:
        import openpyxl
    except ImportError as error:
        raise ImportError(
            "Reading xlsx needs openpyxl: pip install openpyxl"
        ) from error

    with warnings.catch_warnings():
        # It warns of styles and extensions that it would drop on saving.
        warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
        book = openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=True
        )
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        wanted = [
            name
            for i, name in enumerate(sheets)
            if sheet_name in (None, name, name.strip(), i)
        ]
        if not wanted:
            raise ValueError(
                f"sheet_name={sheet_name!r}: the sheets are {listed(sheets, 50)}."
            )
        for name in wanted:
            # Or each row would be as wide as the widest.
            sheets[name].reset_dimensions()
        return {
            name: _filled_rows(sheets[name].iter_rows(values_only=True))
            for name in wanted
        }


def _filled_rows(sheet: Iterable[tuple]) -> list[Row]:
    rows, n_cells = [], 0
    for line, values in enumerate(sheet, start=1):
        _refuse_cells(n_cells := n_cells + len(values))
        cells = ["" if value is None else _as_text(value) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            rows.append(Row(line, cells))
    return rows


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return (
            str(int(value))
            if value.is_integer() and abs(value) < 1e15
            else _Fraction(value)
        )
    return str(value)


def _without_mark(cell: str) -> str:
    """1.234 as 1234e-3, which is the same number with either decimal mark."""
    if not isinstance(cell, _Fraction):
        return cell
    is_negative, digits, exponent = Decimal(cell).as_tuple()
    return f"{'-' if is_negative else ''}{''.join(map(str, digits))}e{exponent}"


def _refuse_cells(n_cells: int) -> None:
    if n_cells > MOST_CELLS:
        raise ValueError(
            f"A sheet spans over the limit of {MOST_CELLS:,} cells. Delete any stray cells "
            "far from the table, or save it as CSV."
        )


def _one_sheet(sheets: dict[str, list[Row]]) -> list[Row]:
    filled = {name: rows for name, rows in sheets.items() if rows}
    # A sheet of notes, one line or one column of them, is no rival to a table.
    tables = {
        name: rows
        for name, rows in filled.items()
        if len(rows) > 1 and any(len(row.cells) > 1 for row in rows)
    }
    if len(tables or filled) > 1:
        raise ValueError(
            f"The sheets {[*(tables or filled)]} all hold data. Pass sheet_name=."
        )
    return next(iter((tables or filled).values()), [])
