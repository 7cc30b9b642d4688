"""Write random tables as people do, and get the same table back, or a refusal."""

import csv
import io
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import openpyxl
import pandas as pd
from hypothesis import example, given, settings
from hypothesis import strategies as st

import cvhelpers as cvh

PHRASES = [
    "red",
    "Lee, J",
    "a;b",
    "x|y",
    'say "hi"',
    "two\nlines",
    "Åsa",
    "東京",
    "5 kg",
]
MONEY = ["R$ {}", "{} EUR", "USD {}", "₦{}", "{}\u00a0₴", "NT${}", "{} руб.", "{}円"]
LABELS = {
    "clock": ["{:%H:%M}", "{:%H:%M:%S}", "{:%I:%M %p}"],
    "period": ["{0:%Y}Q{0.quarter}", "{0:%Y}-Q{0.quarter}", "{:%b-%y}", "{:%m/%Y}"],
}
KINDS = [
    "small",
    "large",
    "cents",
    "thousandths",
    "exact",
    "word",
    "code",
    "date",
    "truth",
    "money",
    "clock",
    "period",
    "merged",
]


@dataclass(frozen=True)
class Form:
    sep: str  # or "spaces", or "xlsx"
    decimal: str = "."
    thousands: str = ""
    quotes_all: bool = False
    titles: int = 0
    blank_rows: bool = False
    missing: str = ""
    line_end: str = "\n"


@st.composite
def forms(draw):
    sep = draw(st.sampled_from([",", ";", "\t", "|", "spaces", "xlsx"]))
    decimal = draw(st.sampled_from(".,"))
    marks = ["", ".,".replace(decimal, ""), "\u00a0", "'"]
    return Form(
        sep,
        decimal,
        draw(st.sampled_from(marks)),
        draw(st.booleans()),
        draw(st.integers(0, 2)),
        draw(st.booleans()),
        draw(st.sampled_from(["NA", "?", "-"] + [""] * (sep != "spaces"))),
        draw(st.sampled_from(["\n", "\r\n"])),
    )


def column(kind, n_rows, form, rng):
    """The values, and each as its writer would spell it."""

    def spelt(values, decimals):
        swap = str.maketrans({",": form.thousands, ".": form.decimal})
        return values, [f"{value:,.{decimals}f}".translate(swap) for value in values]

    match kind:
        case "small":
            return spelt(rng.integers(-99, 99, n_rows), 0)
        case "large":
            return spelt(
                (10 ** rng.uniform(2, rng.choice([5, 9]), n_rows)).astype(int), 0
            )
        case "cents":
            return spelt(rng.integers(-(10**7), 10**7, n_rows) / 100, 2)
        case "money":
            values, texts = spelt(rng.integers(10**7, size=n_rows) / 100, 2)
            return values, list(map(rng.choice(MONEY).format, texts))
        case "clock" | "period":
            times = pd.to_datetime(rng.integers(10**9, size=n_rows), unit="s")
            values = list(map(str(rng.choice(LABELS[kind])).format, times))
        case "merged":
            values = rng.choice(["north", "south"], n_rows).repeat(3)[:n_rows].tolist()
        case "thousandths":
            return spelt(rng.integers(1, rng.choice([3000, 10**6]), n_rows) / 1000, 3)
        case "exact":
            values = rng.normal(size=n_rows) * 10.0 ** rng.integers(-9, 3)
            return values, [repr(v).replace(".", form.decimal) for v in values.tolist()]
        case "date":
            values = pd.Timestamp("2020") + pd.to_timedelta(
                rng.integers(999, size=n_rows), "D"
            )
            return values.as_unit("us"), list(
                values.strftime(["%Y-%m-%d", "%d %b %Y"][rng.integers(2)])
            )
        case "truth":
            values = rng.random(n_rows) < 0.5
            return values, [str(value).upper() for value in values]
        case "code":
            values = [f"{code:05}" for code in rng.integers(9999, size=n_rows)]
        case "word":
            phrases = [
                p for p in PHRASES if form.sep != "spaces" or p.isalpha() or " " in p
            ]
            values = rng.choice(phrases, n_rows).tolist()
    return values, values


def merge_runs(sheet):
    """Merge equal cells that stand one above the other, in the columns made for that."""
    for cells in list(sheet.columns):
        if any(str(cell.value).startswith("merged") for cell in cells):
            for value, run in groupby(cells, lambda cell: cell.value):
                first, *others = run
                if value and others:
                    sheet.merge_cells(f"{first.coordinate}:{others[-1].coordinate}")


def write(rows, form, rng):
    width = len(rows[0])
    blank = [[], [""] * width][rng.integers(2)]
    if form.blank_rows:
        for place in sorted(rng.integers(len(rows) + 1, size=3), reverse=True):
            rows.insert(place, blank)
    rows = [["Survey results", *blank[1:]], blank][: form.titles] + rows
    if form.sep == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        merge_runs(book.active)
        book.save(file := io.BytesIO())
        return file.getvalue()
    if form.sep == "spaces":
        return form.line_end.join(
            "  ".join(f"{cell:>9}" for cell in row) for row in rows
        ).encode()
    quoting = csv.QUOTE_ALL if form.quotes_all else csv.QUOTE_MINIMAL
    text = io.StringIO()
    csv.writer(
        text, delimiter=form.sep, quoting=quoting, lineterminator=form.line_end
    ).writerows(rows)
    return text.getvalue().encode()


def random_file(kinds, n_rows, form, seed):
    if kinds[0] == "merged":  # A row of only merged cells is a blank one.
        kinds = ["small", *kinds]
    rng, table, cells = np.random.default_rng(seed), {}, []
    for position, kind in enumerate(kinds):
        values, texts = column(kind, n_rows, form, rng)
        if (
            form.sep == "xlsx"
            and kind in ("large", "thousandths")
            and rng.random() < 0.5
        ):
            texts = values.tolist()  # stored as numbers
        values, texts = (
            pd.Series(values, dtype="boolean" if kind == "truth" else None),
            list(texts),
        )
        if position and n_rows > 1 and rng.random() < 0.3:
            row = rng.integers(n_rows)
            values, texts[row] = values.mask(values.index == row), form.missing
        table[f"{kind}_{position}"] = values
        cells.append(texts)
    rows = [list(table), *map(list, zip(*cells, strict=True))]
    return pd.DataFrame(table), write(rows, form, rng)


def assert_same(found, expected):
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, check_exact=True)


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(KINDS), min_size=2, max_size=5),
    st.sampled_from([1, 2, 5, 30, 150]),
    forms(),
    st.integers(0, 2**32),
)
def test_a_table_comes_back_or_is_refused_for_a_real_doubt(kinds, n_rows, form, seed):
    expected, content = random_file(kinds, n_rows, form, seed)
    # Between commas, 45.123 is a decimal by convention, even where it was meant otherwise.
    is_against_convention = (form.sep, form.thousands) == (
        ",",
        ".",
    ) and "large" in kinds
    is_settled = {"cents", "exact", "money"} & set(kinds) and n_rows >= 5
    if is_against_convention and not is_settled:
        assert_same(cvh.read_table(io.BytesIO(content), decimal=","), expected)
        return
    try:
        found = cvh.read_table(io.BytesIO(content))
    except ValueError as error:
        assert "decimal mark or a thousands mark" in str(error)
        has_three_digits = "thousandths" in kinds or (
            "large" in kinds and form.thousands in (".", ",")
        )
        assert has_three_digits and not is_settled
        found = cvh.read_table(io.BytesIO(content), decimal=form.decimal)
    assert_same(found, expected)


@settings(max_examples=100)
@example([(0.0, "\n,"), (0.0, "\n;,")], (";", ","))
@given(
    st.lists(
        st.tuples(st.floats(-1e12, 1e12), st.text('xyz ,;"\t\n', max_size=5)),
        max_size=8,
    ),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), (";", ".")]),
)
def test_what_pandas_writes_is_read_back(rows, dialect):
    table = pd.DataFrame(
        [(0.5, "<>"), *((x, f"<{t}>") for x, t in rows)], columns=["x", "t"]
    )
    text = table.to_csv(index=False, sep=dialect[0], decimal=dialect[1])
    pd.testing.assert_frame_equal(
        cvh.read_table(io.BytesIO(text.encode())), table, check_exact=True
    )
