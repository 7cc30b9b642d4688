"""Read a table as people really save it, or say exactly what is wrong with it."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._advice import Fix, Refusal
from .._data.arrays import fractions
from .body import find_body
from .column_types import ColumnReader
from .delimited import as_integers, read_delimited
from .footers import refuse_bare_totals, refuse_labelled_totals, refuse_notes
from .options import MissingValues, Options, Types
from .raw import RawTable
from .source import ZIP, Source, as_utf8, read_bytes
from .strays import refuse_strays
from .workbook import read_workbook

_TEXT = pd.api.types.pandas_dtype("str")


def read_table(
    source: Source,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | None | str = "infer",
    skiprows: Collection[int] | int = (),
    quotechar: str | None = "infer",
    na_values: MissingValues = (),
    dtype: Types = None,
    dayfirst: bool | None = None,
    skipfooter: int = 0,
    sheet_name: str | int | None = None,
    encoding: str = "utf-8",
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file of up to 500 MB into a DataFrame.

    The separator, decimal mark, header row and date format are worked out. Blank rows
    and columns, a title above the header and spaces round cells are dropped. Where
    the file is ambiguous or damaged, the error names the place and the option to pass.

    Parameters
    ----------
    source : path or open binary file
        Reading xlsx needs ``openpyxl``, from the ``xlsx`` extra.
    sep, decimal : str, optional
        The character between cells, or ``r"\\s+"`` for runs of spaces, and the decimal
        mark.
    header : int or None, optional
        The line with the column names, counted from 0, or None if there is none. If you
        give it, repeated names are numbered: ``x``, ``x.1``.
    skiprows : list of int, or int
        Lines to drop, counted from 0, such as a row of units; or how many first lines.
    quotechar : '"' or None, optional
        ``'"'`` trusts every quote, and None makes quotes ordinary characters. By default,
        a quote that seems to swallow rows is refused.
    na_values : list, or dict of lists by column
        Values that mean "missing", beside empty cells, ``?``, ``NA``, ``n/a``,
        ``NaN``, ``null``, ``-`` and a spreadsheet's errors, such as ``#N/A``.
    dtype : type, or dict of types by column
        Types to impose; ``str`` keeps a column as it is written.
    dayfirst : bool, optional
        Whether 01/02/2024 is in February. Needed if no date in the column settles it.
    skipfooter : int
        The number of filled rows to drop from the end, such as totals.
    sheet_name : str or int, optional
        Needed if several sheets of a workbook hold data.
    encoding : str
        The encoding of a text file.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import io
    >>> read_table(io.BytesIO(b"Trial results\\n\\nid;dose\\n007;1,5\\n7;?\\n"))
        id  dose
    0  007   1.5
    1    7   NaN
    """
    lines = range(skiprows) if isinstance(skiprows, int) else skiprows
    options = Options(
        sep, decimal, quotechar, header, lines, skipfooter, na_values, dtype, dayfirst
    )
    raw = _read_raw(source, sheet_name, encoding, options)
    positions = _named_columns(raw)
    options.check_names([*positions])
    written = {name: raw.columns[position] for name, position in positions.items()}
    if header == "infer":
        _refuse_names_that_recur(written, raw, options)
    refuse_labelled_totals(written, raw.lines, options)
    refuse_notes(written, raw.lines, options)
    reader = ColumnReader(raw, options)
    columns = {
        name: _without_codes(reader.read(position, name), options.missing_in(name))
        for name, position in positions.items()
    }
    refuse_strays(reader.strays, columns, raw, options)
    refuse_bare_totals(columns, raw.lines, options)
    final = {name: _final(name, values, options) for name, values in columns.items()}
    return pd.DataFrame(final, copy=False)


def _read_raw(
    source: Source, sheet_name: str | int | None, encoding: str, options: Options
) -> RawTable:
    content = read_bytes(source)
    if content.startswith(ZIP):
        return read_workbook(content, sheet_name, options)
    content = as_utf8(content, encoding)
    body = find_body(content, options)
    del content  # The body has its own copy.
    return read_delimited(body, options)


def _named_columns(raw: RawTable) -> dict[str, int]:
    """Each column's position by its name. One with neither name nor cells is dropped."""
    positions: dict[str, int] = {}
    given = set(raw.layout.names)
    for position, cells in enumerate(raw.columns):
        name = raw.layout.names[position]
        if not name:
            if cells.dtype == object and not any(map(str.strip, cells)):
                continue
            name = f"Unnamed: {len(positions)}"
            while name in given:  # as in a table that pandas saved twice
                name += ".1"
        positions[name] = position
    return positions


def _refuse_names_that_recur(
    columns: dict[str, np.ndarray], raw: RawTable, options: Options
) -> None:
    """In a table of texts, only this shows that the first line is a row like the rest."""
    if any(cells.dtype != object for cells in columns.values()):
        return
    recur = [name for name, cells in columns.items() if name in cells.tolist()]
    # Below a title that may itself be the header, one is enough.
    if len(recur) >= (1 if raw.layout.has_title else len(columns) / 2):
        name, line = recur[0], raw.layout.header_line
        again = raw.first_line(columns[name] == name)
        raise Refusal(
            f"Line {line} looks like data, not column names: {name!r} recurs on line {again}.",
            Fix("header", None, "If there are no names"),
            Fix("header", line - 1, "If these are the names"),
            options.skipping(*repeats, when="If later lines repeat them")
            if (repeats := raw.lines_of_names())
            else None,
        )


def _without_codes(values: np.ndarray, marks: list[object]) -> np.ndarray:
    """A number that stands for "missing" does so however it is written."""
    if not marks or values.dtype.kind not in "if":
        return values
    codes = pd.to_numeric(pd.Series(marks, dtype=object), errors="coerce")
    return np.where(np.isin(values, codes), np.nan, values)


def _final(name: str, values: np.ndarray, options: Options) -> ArrayLike:
    """Texts in pandas' type, whole numbers as integers, and any type that was imposed."""
    if values.dtype == object:
        values = pd.array(values, dtype=_TEXT, copy=False)
    elif values.dtype.kind == "f" and _are_whole(values):
        values = as_integers(values)
    if (wanted := options.type_of(name)) is None:
        return values
    if pd.api.types.is_integer_dtype(wanted) and len(cut := fractions(values)):
        raise ValueError(f"Column {name!r} cannot be {wanted}: it holds {cut[0]}.")
    try:
        return pd.Series(values).astype(wanted)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Column {name!r} cannot be {wanted}: {error}") from error


def _are_whole(values: np.ndarray) -> bool:
    if not values[0].is_integer():
        return False
    return bool(((np.round(values) == values) & (np.abs(values) < 2**53)).all())
