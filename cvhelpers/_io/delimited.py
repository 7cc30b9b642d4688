"""Read a text file's columns with pandas' C parser.

Plain numbers never pass through text. But that parser would turn 007 into 7, and take the
point of 1.234 on trust, so any column that could hold such a cell is read as text.
"""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from .._advice import Refusal
from .._data.arrays import fractions
from .body import Body
from .cells import MISSING, is_missing
from .layout import Layout
from .options import Options
from .raw import RawTable
from .text import QUOTES_AS_TEXT, Text

_ROWS_TO_JUDGE, _ROWS_OF_EVIDENCE = 20, 1000
_SHORTEST_LONG_CODE = 1e15
# pandas needs several times a chunk's size in memory, and some time for each column of it.
_CELLS_IN_A_CHUNK, _ROWS_IN_A_WIDE_CHUNK, _FEWEST_WIDE_CHUNKS = 2**19, 256, 3
_BYTES_IN_A_BLOCK = 2**18
_PLAIN = {mark: re.compile(rf"[-+\d{mark}e]+|(\+true|\+false)+", re.I) for mark in ".,"}
_QUOTED_COMMA = re.compile(rb'"[^"\n]{0,30}\d,\d')
# No thousands mark follows a lone zero, or comes before other than three digits.
_CLEARLY_DECIMAL = {
    mark: re.compile(rf"[{mark}](?!\d{{3}}(?![\deE]))|(?<!\d)0[{mark}]")
    for mark in ".,"
}


def read_delimited(body: Body, options: Options) -> RawTable:
    """The columns of a CSV file or the like."""
    columns = _read_columns(body, options)
    floats = [
        position for position, cells in enumerate(columns) if cells.dtype != object
    ]
    first_texts = partial(_first_texts, body, floats)
    return RawTable(body.layout, columns, body.lines, first_texts, sep=body.text.sep)


def _read_columns(body: Body, options: Options) -> list[np.ndarray]:
    mark, samples = _plain_numbers(body.layout, body.width, options)
    columns = _read_numbers(body, [*samples], mark) if samples else {}
    if options.decimal is None:
        for position in _in_doubt(columns, samples, mark, body.text):
            del columns[position]
    others = sorted(set(range(body.width)) - columns.keys())
    if others:
        columns |= _read_texts(body, others)
    return [columns[position] for position in range(body.width)]


def _in_doubt(
    columns: dict[int, np.ndarray], samples: dict[int, str], mark: str, text: Text
) -> list[int]:
    """The columns in which the decimal mark could have been a thousands mark."""
    floats = {i: values for i, values in columns.items() if values.dtype.kind == "f"}
    unclear = [i for i in floats if not _CLEARLY_DECIMAL[mark].search(samples[i])]
    if not unclear:
        return []
    n_padded = sum(1 for _ in re.finditer(rf"[{mark}]000(?!\d)".encode(), text.content))
    if _are_fixed_decimals(floats, n_padded, mark, text):
        return []
    in_doubt = []
    for position in unclear:
        sizes = np.abs(fractions(floats[position]))
        is_clear = ((sizes < 1) | (sizes >= 1000) | (sizes.round(3) != sizes)).any()
        # Whole numbers beside a missing one are floats too, but only 1.000 could hide there.
        if not is_clear and (len(sizes) or n_padded):
            in_doubt.append(position)
    return in_doubt


def _are_fixed_decimals(
    floats: dict[int, np.ndarray], n_padded: int, mark: str, text: Text
) -> bool:
    """Whether, between commas, every whole number among fractions is written like 950.000."""
    if (text.sep, mark) != (",", ".") or _QUOTED_COMMA.search(text.content):
        return False
    mixed = (values for values in floats.values() if len(fractions(values)))
    return n_padded == sum(
        np.count_nonzero(np.floor(values) == values) for values in mixed
    )


def _plain_numbers(
    layout: Layout, width: int, options: Options
) -> tuple[str, dict[int, str]]:
    """A decimal mark, and the first cells of each column of plain numbers or booleans."""
    rows = [row.cells for row in layout.first_rows[:_ROWS_TO_JUDGE]]
    samples = {}
    for position, name in enumerate(layout.names[:width]):
        cells = (row[position] for row in rows if position < len(row))
        sample = "+".join(cell for cell in cells if not is_missing(cell))
        # A column with no name may be empty, and has yet to get the name that options use.
        if not name and (not sample or options.names_any_column):
            continue
        has_own_comma = any("," in str(value) for value in options.missing_in(name))
        if not options.is_text(name) and not has_own_comma:
            samples[position] = sample
    plain = {
        mark: {
            i: cells
            for i, cells in samples.items()
            if _PLAIN[mark].fullmatch(f"+{cells}")
        }
        for mark in options.decimal or ".,"
    }
    mark = max(plain, key=lambda mark: len(plain[mark]))
    return mark, plain[mark]


def _without_leading_zeros(text: Text) -> Text:
    """Turn the first zero of a cell such as 007 into a letter, so that it is no number."""
    content = np.frombuffer(text.content, np.uint8)
    is_edge = np.zeros(256, dtype=bool)
    is_edge[[*f'{text.sep}\n\t "'.encode()]] = True
    hidden = None
    for start in range(0, len(content), _BYTES_IN_A_BLOCK):
        block = content[start : start + _BYTES_IN_A_BLOCK + 2]
        is_digit = block - ord("0") < 10  # Subtracting wraps round below "0".
        is_first = ~is_digit[:-2] & (block[1:-1] == ord("0")) & is_digit[2:]
        before = start + np.flatnonzero(is_first)
        if len(leading := before[is_edge[content[before]]] + 1):
            hidden = content.copy() if hidden is None else hidden
            hidden[leading] = ord("x")
    return text if hidden is None else Text(hidden.tobytes(), text.sep, text.quotechar)


def _read_numbers(body: Body, positions: list[int], mark: str) -> dict[int, np.ndarray]:
    """Those of the columns that hold only plain numbers and missing cells, or only booleans."""
    guarded = replace(body, text=_without_leading_zeros(body.text))
    floats = np.zeros((len(positions), len(body.lines)))
    is_integer, is_number, is_truth = np.ones((3, len(positions)), dtype=bool)
    for rows, chunk in _chunks(guarded, positions, decimal=mark, na_values=MISSING):
        kinds = np.array([dtype.kind for dtype in chunk.dtypes])
        is_integer &= kinds == "i"
        is_number &= (kinds == "i") | (kinds == "f")
        is_truth &= kinds == "b"
        is_read = is_number | is_truth
        read = chunk if is_read.all() else chunk.loc[:, is_read]
        floats[is_read, rows] = read.to_numpy(dtype=float).T
        del chunk, read  # before the next one is parsed
    # A float loses the last digits of a long whole number, which may be an ID.
    largest = np.fmax(np.fmax.reduce(floats, axis=1), -np.fmin.reduce(floats, axis=1))
    is_number &= ~(largest >= _SHORTEST_LONG_CODE)
    numbers = {
        positions[i]: as_integers(floats[i]) if is_integer[i] else floats[i]
        for i in np.flatnonzero(is_number)
    }
    return numbers | {positions[i]: floats[i] > 0 for i in np.flatnonzero(is_truth)}


def as_integers(values: np.ndarray) -> np.ndarray:
    """Whole floats as integers, in the same memory."""
    integers = values.view(np.int64)
    integers[:] = values.astype(np.int64)
    return integers


def _read_texts(body: Body, positions: list[int]) -> dict[int, np.ndarray]:
    texts = np.empty((len(positions), len(body.lines)), dtype=object)
    for rows, chunk in _chunks(body, positions, dtype=str, na_filter=False):
        texts[:, rows] = chunk.to_numpy().T
    return dict(zip(positions, texts, strict=True))


def _first_texts(body: Body, positions: list[int]) -> list[np.ndarray]:
    if not positions:
        return []
    _, first = next(_chunks(body, positions, dtype=str, na_filter=False))
    return list(first.to_numpy()[:_ROWS_OF_EVIDENCE].T)


def _chunks(
    body: Body, positions: list[int], **conversion: object
) -> Iterator[tuple[slice, pd.DataFrame]]:
    """Some of the columns, a few rows at a time, with the places of those rows."""
    text, n_rows = body.text, len(body.lines)
    fewest = min(_ROWS_IN_A_WIDE_CHUNK, 1 + n_rows // _FEWEST_WIDE_CHUNKS)
    with pd.read_csv(
        io.BytesIO(text.content),
        sep=text.sep,
        quoting=csv.QUOTE_MINIMAL if text.quotechar else csv.QUOTE_NONE,
        skipinitialspace=text.sep != " ",
        usecols=positions,
        index_col=False,
        keep_default_na=False,
        skip_blank_lines=False,
        low_memory=False,
        chunksize=max(_CELLS_IN_A_CHUNK // body.width, fewest),
        **conversion,
    ) as chunks:
        end = 0
        for chunk in chunks:
            start, end = end, end + len(chunk)
            yield slice(start, end), chunk
            del chunk
    if end != n_rows:
        raise Refusal("The file's quotes leave its rows in doubt.", QUOTES_AS_TEXT)
