"""Cut a text file into rows, and refuse quotes that would swallow some."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from .._advice import Fix, Refusal
from .cells import is_datum, is_word
from .row import Row
from .source import MOST_BYTES

QUOTES_AS_TEXT = Fix(
    "quotechar", None, "If quotes are ordinary characters in this file"
)


class Text(NamedTuple):
    """A file's text in UTF-8, with all that is needed to cut it."""

    content: bytes
    sep: str
    quotechar: str | None  # None where quotes are ordinary characters


@contextmanager
def long_cells() -> Iterator[None]:
    """Lift the csv module's limit on a cell, which holds for the whole process."""
    usual = csv.field_size_limit(MOST_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(usual)


def rows_of(text: Text, trusts_quotes: bool) -> Iterator[Row]:
    """Every row, blank ones too."""
    lines: list[str] = []  # of the row that is being read
    # The strict reader refuses any text after a closing quote, even a space.
    spaces = re.compile(f'" +(?=[{re.escape(text.sep)}\n]|$)')

    def remembered() -> Iterator[str]:
        for line in map(bytes.decode, io.BytesIO(text.content)):
            lines.append(line)
            yield spaces.sub('"', line) if '" ' in line else line

    reader = csv.reader(
        remembered(),
        delimiter=text.sep,
        quotechar=text.quotechar,
        skipinitialspace=text.sep != " ",
        strict=True,
    )
    number = 1
    try:
        for cells in reader:
            if len(lines) > 1 and not trusts_quotes and _are_rows(lines, text.sep):
                raise Refusal(
                    f"Line {number} opens a quote that ends on line {number + len(lines) - 1}, "
                    "but each of those lines looks like a row.",
                    QUOTES_AS_TEXT,
                    Fix("quotechar", '"', "If those lines are one cell"),
                )
            yield Row(number, cells, len(lines))
            number += len(lines)
            lines.clear()
    except csv.Error as error:
        fault = (
            "never closes" if "end of data" in str(error) else "closes inside a cell"
        )
        raise Refusal(
            f"Line {number} opens a quote that {fault}. Correct it.", QUOTES_AS_TEXT
        ) from None


def _are_rows(lines: list[str], sep: str) -> bool:
    """Whether, quotes aside, the lines are alike, as with ditto marks or inch signs."""
    rows = [
        [cell.strip() for cell in line.split(sep)] for line in lines if line.strip()
    ]
    if len(rows[0]) != len(rows[-1]) or min(map(len, rows)) < len(rows[0]):
        return False
    if '"' in rows[0] and '"' in rows[-1]:
        return True
    # A stray quote and its partner stand in one column. The other columns keep their kind.
    quoted = {i for cells in rows for i, cell in enumerate(cells) if '"' in cell}
    others = [
        column for i, column in enumerate(zip(*rows, strict=False)) if i not in quoted
    ]
    are_alike = all(all(map(is_datum, c)) or all(map(is_word, c)) for c in others)
    return len(quoted) == 1 and bool(others) and are_alike
