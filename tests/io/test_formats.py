"""Encodings, workbooks, other formats and limits."""

import datetime
import gzip
import io
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest

import cvhelpers as cvh
from cvhelpers._io import source, workbook
from tests.helpers import run_python


def read(content, **options):
    return cvh.read_table(io.BytesIO(content), **options)


def xlsx(rows, merged=(), **cells):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    for area in merged:
        book.active.merge_cells(area)
    book.save(file)
    return file.getvalue()


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("encoding", "word", "language"),
    [
        ("cp932", "東京", "Japanese"),
        ("cp1251", "Москва", "Russian"),
        ("cp1252", "Åsa", "Western"),
        ("utf-16", "Åsa", "Excel"),
    ],
)
def test_the_message_names_the_encoding_by_its_language(encoding, word, language):
    content = f"x,y\n{word},1\n".encode(encoding)
    with pytest.raises(ValueError, match=f"For {language}[^.]* encoding='{encoding}'"):
        read(content)
    assert read(content, encoding=encoding).to_dict("list") == {"x": [word], "y": [1]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", r"\.xls workbook.*Save"),
        (gzip.compress(b"x,y\n1,2\n", mtime=0), "gzip.*Unpack"),
        (b"%PDF-1.7\n", "PDF"),
        (zipped("t.csv", "x,y\n1,2\n"), "zip archive of 't.csv'"),
        (b'[{"x": 1, "y": 2}]', "JSON"),
        ("x,y\n1,2\n".encode("utf-16-le"), "zero bytes"),
        (xlsx([["x"], [1]])[:-200], "damaged or cut short"),
    ],
    ids=["xls", "gz", "pdf", "zip", "json", "zeros", "cut"],
)
def test_a_format_that_is_not_a_table_is_named(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def edited(content, edit):
    """The workbook with each of its parts passed through ``edit``."""
    whole = zipfile.ZipFile(io.BytesIO(content))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in whole.namelist():
            archive.writestr(name, edit(whole.read(name)))
    return file.getvalue()


ODD_PARTS = {
    "cut short": lambda part: part[:-150] if b"sheetData" in part else part,
    "strict": lambda part: part.replace(
        b"schemas.openxmlformats.org/officeDocument/2006",
        b"purl.oclc.org/ooxml/officeDocument",
    ).replace(
        b"schemas.openxmlformats.org/spreadsheetml/2006",
        b"purl.oclc.org/ooxml/spreadsheetml",
    ),
    "an empty fill": lambda part: part.replace(b"<fill>", b"<fill/><fill>"),
    "NaN": lambda part: part.replace(b"<v>2</v>", b"<v>NaN</v>"),
    "an absent text": lambda part: part.replace(b't="n"><v>2<', b't="s"><v>9<'),
}


@pytest.mark.parametrize("edit", ODD_PARTS.values(), ids=ODD_PARTS)
def test_a_workbook_that_cannot_be_read_is_to_be_saved_again(edit):
    with pytest.raises(ValueError, match="save it again as xlsx or CSV"):
        read(edited(xlsx([["x"], [1], [2]]), edit))


@pytest.mark.parametrize("written", [b"_x000D_\n", b"_x000D_", b"_x000d_"])
def test_an_escaped_line_break_is_one(written):
    content = edited(xlsx([["x"], ["a|b"]]), lambda part: part.replace(b"|", written))
    assert read(content)["x"].tolist() == ["a\nb"]


def test_a_merged_value_is_in_each_of_its_rows():
    rows = [["Trial"], ["site", "x", "dose"], [], ["A", 1, 0.5], [None, 2], [None, 3]]
    rows += [[None, 4, 1.5], ["B", 5]]
    merged = ["A1:C1", "A2:A3", "B2:B3", "C2:C3", "A4:A6", "C4:C6", "C7:C9"]
    expected = {
        "site": ["A", "A", "A", None, "B"],
        "x": [1, 2, 3, 4, 5],
        "dose": [0.5, 0.5, 0.5, 1.5, 1.5],
    }
    pd.testing.assert_frame_equal(read(xlsx(rows, merged)), pd.DataFrame(expected))


@pytest.mark.parametrize("dayfirst", [None, True, False])
@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m.%d.%y"])
def test_dates_that_a_spreadsheet_half_converted_are_refused(dayfirst, spelling):
    days = pd.date_range("2023-01-01", "2023-12-31")
    cells = [
        datetime.datetime(day.year, day.day, day.month)
        if day.day <= 12
        else f"{day:{spelling}}"
        for day in days
    ]
    as_text = "\n".join(["x", *map(str, cells)]).encode()
    for content in xlsx([["x"], *zip(cells)]), as_text:
        with pytest.raises(ValueError, match="day and month swapped.*original CSV"):
            read(content, dayfirst=dayfirst)
    with pytest.raises(ValueError, match="day and month swapped"):
        cvh.Part(days, days, time=cells)


def test_one_typed_date_among_stored_ones_is_read():
    days = pd.date_range("2023-01-01", periods=20)
    content = xlsx([["x"], *zip(days[:-1]), ["20/01/2023"]])
    assert read(content)["x"].tolist() == days.tolist()


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_a_stored_number_is_itself_whatever_the_decimal_mark(decimal):
    rows = [
        ["a", "b", "c"],
        [1.234, 1.234, 1.234],
        [12.5, "2,5", "word"],
        ["#DIV/0!", 3, "x"],
    ]
    expected = {
        "a": [1.234, 12.5, None],
        "b": [1.234, 2.5, 3],
        "c": ["1.234", "word", "x"],
    }
    table = read(xlsx(rows), decimal=decimal)
    pd.testing.assert_frame_equal(table, pd.DataFrame(expected), check_exact=True)


def test_stored_numbers_say_nothing_of_a_texts_mark():
    content = xlsx([["a", "b"], [1.5, "1.234"], [2.5, 1.234]])
    with pytest.raises(ValueError, match="'1.234' on line 2.*decimal="):
        read(content)
    assert read(content, decimal=",")["b"].tolist() == [1234, 1.234]


def test_a_sheet_spanning_too_many_cells_is_refused(monkeypatch):
    monkeypatch.setattr(workbook, "MOST_CELLS", 100_000)
    with pytest.raises(ValueError, match="limit of 100,000 cells.*stray cells"):
        read(xlsx([["x"], *[[1]] * 9], XFD20000="note"))


def test_a_stream_or_an_archive_past_the_limit_is_refused(monkeypatch):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    assert len(cvh.read_table(Pipe(b"x\n" + b"1\n" * 600))) == 600
    monkeypatch.setattr(source, "MOST_BYTES", 1000)
    for file in Pipe(b"x\n" + b"1\n" * 600), io.BytesIO(zipped("a", "1" * 9999)):
        with pytest.raises(ValueError, match="over the limit"):
            cvh.read_table(file)


def read_with_little_memory(path, n_bytes):
    """The table's shape, or the refusal, with only so much more than the imports take."""
    return run_python(f"""
import resource, openpyxl, cvhelpers
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + {n_bytes},) * 2)
try:
    print(cvhelpers.read_table({str(path)!r}).shape)
except ValueError as error:
    print(error)
""")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_memory_stays_within_the_stated_bounds(tmp_path):
    path = tmp_path / "table"
    path.write_bytes(b"a,b,c,d,e\n" + b"12,34,56,78,90\n" * 2_000_000)
    assert "(2000000, 5)" in read_with_little_memory(path, 10 * path.stat().st_size)
    with path.open("r+b") as file:
        file.truncate(source.MOST_BYTES + 1)
    assert "limit of 500 MB" in read_with_little_memory(path, 30_000_000)
    path.write_bytes(xlsx([["x", "y"], [1, 2]], XFD20000=" "))
    assert "(1, 2)" in read_with_little_memory(path, 30_000_000)
