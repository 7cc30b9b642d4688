"""A file for each refusal that an option settles, with the table that its author meant."""

import io
from typing import NamedTuple

import openpyxl
import pandas as pd


class Case(NamedTuple):
    content: bytes
    rows: list[list]


def case(text, *rows, encoding="utf-8"):
    return Case(text.encode(encoding), [*rows])


def two_sheets():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "2024 "
    for sheet, first in (book.active, 1), (book.create_sheet("2025"), 3):
        sheet.append(["x", "y"])
        sheet.append([first, first + 1])
    book.save(file)
    return Case(file.getvalue(), [[1, 2]])


def weather(names, *, title="Downloaded: 2024/01/05 12:00:00\n\n"):
    days = [[pd.Timestamp(2023, 1, day), day / 4, 8, 1] for day in range(1, 31)]
    lines = [f"{d:%Y/%m/%d},{t},{q},{n}" for d, t, q, n in days]
    return case(title + "\n".join([*names, *lines]), *days)


def counted(line):
    return "".join(f"{line.format(i)}\n" for i in range(40))


FEB_1, JAN_2 = pd.Timestamp("2024-02-01"), pd.Timestamp("2024-01-02")
PAIRS = [[i, i] for i in range(40)]
CASES = {
    "day first": case("x,y\n01/02/2024,1\n", [FEB_1, 1]),
    "month first": case("x,y\n01/02/2024,1\n", [JAN_2, 1]),
    "century": case("x,y\n01/15/60,1\n", ["01/15/60", 1]),
    "thousands": case("x;y\n1.234;a\n", [1234, "a"]),
    "decimals": case("x;y\n1.234;a\n", [1.234, "a"]),
    "mixed marks": case("x;y\n1,5;a\n2.5;b\n", ["1,5", "a"], ["2.5", "b"]),
    "mixed units": case("x,y\n$1,a\n€2,b\n", ["$1", "a"], ["€2", "b"]),
    "no names": case("1,2\n3,4\n", [1, 2], [3, 4]),
    "no names below a title": case("Trial\n\n1,2\n3,4\n5,6\n", [1, 2], [3, 4], [5, 6]),
    "years as names": case("2020,2021\n3,4\n", [3, 4]),
    "no names above texts": case(
        "red,cat\nblue,cat\nred,dog\n", ["red", "cat"], ["blue", "cat"], ["red", "dog"]
    ),
    "two headers": case("Report,Q1,\na,b,c\nx,y,z\nu,v,w\n", [*"xyz"], [*"uvw"]),
    "a repeated name": case("x,x,x.1\n1,2,3\n", [1, 2, 3]),
    "units": case("mass,size\nkg,m2\n1,2\n3,4\n", [1, 2], [3, 4]),
    "weather in Japanese": weather(
        [
            ",東京,東京,東京",
            "年月日,気温(℃),気温(℃),気温(℃)",
            ",,,",
            ",,品質情報,均質番号",
        ],
        title="ダウンロードした時刻：2024/01/05 12:00:00\n\n",
    ),
    "weather, four full lines": weather(
        ["place,Oslo,Oslo,Oslo", "date,heat,heat,heat", "ymd,C,code,code", "a,b,b,c"]
    ),
    "weather, names first": weather(
        ["date,heat,flag,site", ",mean,mean,", ",C,,", ",value,quality,number"]
    ),
    "weather, five lines and no title": weather(
        [",A,A,A", ",B,B,B", "date,heat,q,n", ",C,,", ",v,v,v"], title=""
    ),
    "a repeated header": case(
        "x,y\n" + counted("{0},{0}") + "x,y\n" + counted("{0},{0}") + "x,y\n1,1\n",
        *[*PAIRS, *PAIRS, [1, 1]],
    ),
    "subheadings": case("x,y\n1,2\nMen\n3,4\nWomen\n5,6\n", [1, 2], [3, 4], [5, 6]),
    "notes": case("x,y\n1,a\n2,b\nSource: a lab\nIn 2024\n", [1, "a"], [2, "b"]),
    "a padded note": case("a,b\nAl,3\n,\nSource: a survey,\n", ["Al", 3]),
    "totals": case("x,y\n1,a\n2,b\n3,Итого\n", [1, "a"], [2, "b"]),
    "sums": case("x,y\n" + "1,2\n" * 6 + "6,12\n", *[[1, 2]] * 6),
    "other words in three columns": case(
        "a,b,c\n" + counted("{0},{0},{0}") + "lost,n.d.,a; b\n",
        *[*([i] * 3 for i in range(40)), [None] * 3],
    ),
    "a word that is a value elsewhere": case(
        "x,y\n" + counted("{},lost") + "lost,kept\n",
        *[*([str(i), "lost"] for i in range(40)), ["lost", "kept"]],
    ),
    "marked numbers in two columns": case(
        "x,y\n" + counted("{0},{0}") + "▲54,<1\n",
        *[*([str(i)] * 2 for i in range(40)), ["▲54", "<1"]],
    ),
    "spaces": case("x y\n1 234\n5 678\n", [1, 234], [5, 678]),
    "one column of numbers": case("x\n1,5\n2,5\n", [1.5], [2.5]),
    "one column of names": case("name\nLee, Jo\nKim, Su\n", ["Lee, Jo"], ["Kim, Su"]),
    "ditto marks": case('a,b\n1,"\n2,"\n', [1, '"'], [2, '"']),
    "a quote inside a cell": case('a\tb\n"Hi" she said\tx\n', ['"Hi" she said', "x"]),
    "a cell of several lines": case(
        'a,b\n1,"Big\n2,c\n3,5"\n4,d\n', [1, "Big\n2,c\n3,5"], [4, "d"]
    ),
    "Russian": case("x,y\nМосква,1\n", ["Москва", 1], encoding="cp1251"),
    "Unicode text": case("x,y\nAl,1\n", ["Al", 1], encoding="utf-16"),
    "zero bytes": case("x,y\nAl,1\n", ["Al", 1], encoding="utf-16-le"),
    "two sheets": two_sheets(),
}


def rows_of(table):
    return table.astype(object).where(table.notna(), None).to_numpy().tolist()


def n_values(rows):
    return sum(cell is not None for row in rows for cell in row)
