"""Show how a file was read, before anything is fitted."""

from html import escape
from itertools import islice

import numpy as np
import pandas as pd

from ..._data.columns import columns_of
from ..._data.part import Part

_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 5, 200, 40
_KINDS = {"id": "ID", "text": "free text", "clock": "time of day"}


def preview(table: pd.DataFrame) -> str:
    """The first rows, under each column's kind and its number of missing cells."""
    columns = list(islice(columns_of(Part(table, np.zeros(len(table)))), _MOST_COLUMNS))
    kinds = [
        "yes/no" if c.values.dtype.kind == "b" else _KINDS.get(c.kind, c.kind)
        for c in columns
    ]
    missing = [f"{c.values.isna().sum():,} missing" for c in columns]
    first = table.iloc[:_ROWS, :_MOST_COLUMNS].astype(object).itertuples(index=False)
    rows = [
        _row("th", [str(c.name) for c in columns]),
        _row("td", kinds, style="font-style: italic"),
        _row("td", missing, style="font-style: italic; border-bottom: 1px solid"),
        *(_row("td", [*map(_cell, values)]) for values in first),
    ]
    more = ""
    if table.shape[1] > _MOST_COLUMNS:
        more = f"<p>These are the first {_MOST_COLUMNS} columns.</p>"
    return (
        '<div class="jp-RenderedHTMLCommon mathjax_ignore" style="overflow-x: auto" tabindex="0">'
        f'<table style="margin-left: 0">{"".join(rows)}</table>{more}</div>'
    )


def _row(tag: str, cells: list[str], style: str = "") -> str:
    joined = "".join(
        f'<{tag} style="white-space: nowrap">{escape(cell)}</{tag}>' for cell in cells
    )
    return f'<tr style="{style}">{joined}</tr>'


def _cell(value: object) -> str:
    text = "" if pd.isna(value) else str(value).removesuffix(" 00:00:00")
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"
