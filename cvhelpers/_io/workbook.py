"""Read the table of an xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from decimal import Decimal

import numpy as np

from .._advice import Fix, Refusal
from .._formatting import listed
from .layout import find_layout, table_rows
from .options import Options
from .raw import RawTable
from .row import Row
from .source import refuse_size

MOST_CELLS = 20_000_000
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")
_SAVE_AGAIN = "Open it in a spreadsheet, and save it again as xlsx or CSV."


class _Fraction(str):
    """A cell that stores a number with decimals: its point is no thousands mark."""


def read_workbook(
    content: bytes, sheet_name: str | int | None, options: Options
) -> RawTable:
    """The columns of the one sheet that holds a table."""
    try:
        _check_archive(content)
        rows = _one_sheet(_read_sheets(content, sheet_name))
    except (Refusal, ImportError, MemoryError):
        raise
    except Exception as error:
        # openpyxl raises almost any kind for a part that is odd.
        raise ValueError(
            "The file cannot be read as xlsx: it is damaged or cut short, or was written "
            f"in an unusual way ({error}). {_SAVE_AGAIN}"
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
            raise Refusal(
                f"The file is a zip archive of {listed(archive.namelist(), 3)}, not an xlsx "
                "workbook. Unpack it first, or save the table as CSV or xlsx."
            )


def _read_sheets(content: bytes, sheet_name: str | int | None) -> dict[str, list[Row]]:
    try:
        from openpyxl.reader.excel import ExcelReader
    except ImportError as error:
        raise ImportError(
            "Reading xlsx needs openpyxl: pip install openpyxl"
        ) from error

    with warnings.catch_warnings():
        # It warns of styles and extensions that it would drop on saving.
        warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
        reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
        reader.read()
        sheets = {sheet.title: sheet for sheet in reader.wb.worksheets}
        parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        filled = {}
        for name in _wanted([*sheets], sheet_name):
            # Or each row would be as wide as the widest.
            sheets[name].reset_dimensions()
            filled[name] = _filled_rows(sheets[name].iter_rows(values_only=True))
            _fill_merged_cells(filled[name], reader.archive.read(parts[name]))
        return filled


def _wanted(names: list[str], sheet_name: str | int | None) -> list[str]:
    if not names:
        raise Refusal(
            f"The workbook is in a form such as Strict Open XML. {_SAVE_AGAIN}"
        )
    exact = [name for i, name in enumerate(names) if sheet_name in (None, name, i)]
    # Nobody can see a space at the end of a name.
    if wanted := exact or [n for n in names if n.strip() == str(sheet_name).strip()]:
        return wanted
    raise Refusal(
        f"There is no sheet {sheet_name!r}, only {listed(names, 50)}.",
        Fix("sheet_name"),
    )


def _fill_merged_cells(rows: list[Row], sheet: bytes) -> None:
    """A value merged over several rows is stored in the first, and belongs to each.

    openpyxl lists merged cells only if it loads every cell as an object.
    """
    from openpyxl.utils import column_index_from_string

    by_line = {row.line: row.cells for row in rows}
    for letters, first, last in _MERGED.findall(sheet, sheet.rfind(b"sheetData")):
        column = column_index_from_string(letters.decode()) - 1
        if not (value := by_line.get(int(first), [])[column : column + 1]):
            continue
        for line in range(int(first) + 1, min(int(last), rows[-1].line) + 1):
            if cells := by_line.get(line):
                cells.extend([""] * (column + 1 - len(cells)))
                cells[column] = cells[column] or value[0]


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
    # A workbook writes a carriage return as _x000D_.
    text = str(value)
    return re.sub("_x000[Dd]_\n?", "\n", text) if "_x" in text else text


def _without_mark(cell: str) -> str:
    """1.234 as 1234e-3, which is the same number with either decimal mark."""
    if not isinstance(cell, _Fraction):
        return cell
    is_negative, digits, exponent = Decimal(cell).as_tuple()
    return f"{'-' if is_negative else ''}{''.join(map(str, digits))}e{exponent}"


def _refuse_cells(n_cells: int) -> None:
    if n_cells > MOST_CELLS:
        raise Refusal(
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
        names = [*(tables or filled)]
        raise Refusal(
            f"The sheets {listed(names, 50)} all hold data.",
            Fix("sheet_name", names[0], "For the first"),
        )
    return next(iter((tables or filled).values()), [])
