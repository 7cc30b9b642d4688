import csv
import io

import numpy as np
import pandas as pd
import pytest

import cvhelpers as cvh
from cvhelpers._data.numbers import NumberTexts
from cvhelpers._io import delimited

CLEAN = """id,name,dose,count,seen,ill
007,Åsa,1.5,1200,2024-01-13,true
7,"Lee, J",,3,2024-02-01,false
12,None,-0.25,45,2023-12-31,true
"""
EXPECTED = pd.DataFrame(
    {
        "id": ["007", "7", "12"],
        "name": ["Åsa", "Lee, J", "None"],
        "dose": [1.5, np.nan, -0.25],
        "count": [1200, 3, 45],
        "seen": pd.to_datetime(["2024-01-13", "2024-02-01", "2023-12-31"]).as_unit(
            "us"
        ),
        "ill": [True, False, True],
    }
)
SEMICOLONS = CLEAN.replace(",", ";").replace("Lee; J", "Lee, J").replace(".", ",")
NUMBERS = "x,y\n" + "".join(f"{i},a\n" for i in range(40))


def read(text, **options):
    return cvh.read_table(io.BytesIO(text.encode()), **options)


def with_dates(spelling):
    text = CLEAN
    for date in EXPECTED["seen"]:
        text = text.replace(f"{date:%Y-%m-%d}", f'"{date:{spelling}}"')
    return text


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS.replace("1200", "1.200"),
        SEMICOLONS.replace(";", "\t").replace("1200", "1\u00a0200"),
        "Trial results\nExported by the lab, 2024\n\n" + CLEAN,
        "Trial results;;;;;\n;;;;;\n" + SEMICOLONS + ";;;;;\n\n",
        "".join(f",{line},,\n\n" for line in CLEAN.splitlines()),
        SEMICOLONS.replace(";", " ; ").replace('" ', '"'),
        CLEAN.replace("1200", '"$1,200"').replace("true", "TRUE"),
        CLEAN.replace("1.5", "150%").replace("-0.25", "-25 %"),
        CLEAN.replace("-0.25", "－０．２５"),
        CLEAN.replace("-0.25", "(0.25)"),
        CLEAN.replace("-0.25", "0.25-"),
        *(
            CLEAN.replace(",,", f",{mark},")
            for mark in ("?", "n/a", "NA", "#N/A", "#DIV/0!", " ", "-")
        ),
        *map(
            with_dates,
            ("%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y/%m/%d", "%d-%b-%y", "%B %d, %Y"),
        ),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(text):
    pd.testing.assert_frame_equal(read(text), EXPECTED)


def test_a_workbook_reads_as_the_clean_file(tmp_path):
    path = tmp_path / "trial.xlsx"
    with pd.ExcelWriter(path) as writer:
        EXPECTED.to_excel(writer, index=False, startrow=2, startcol=1)
        writer.sheets["Sheet1"]["A1"] = "Trial results"
    pd.testing.assert_frame_equal(cvh.read_table(path), EXPECTED)
    with pd.ExcelWriter(path, mode="a") as writer:
        EXPECTED[:1].to_excel(writer, sheet_name="more")
    with pytest.raises(ValueError, match="sheet_name="):
        cvh.read_table(path)
    assert len(cvh.read_table(path, sheet_name="more")) == 1


@pytest.mark.parametrize(
    ("text", "message", "fix", "values"),
    [
        (
            "x,y\n01/02/2024,a\n",
            "'01/02/2024'.*dayfirst=",
            {"dayfirst": True},
            [pd.Timestamp("2024-02-01")],
        ),
        ("x;y\n1.234;a\n", "'x', '1.234'.*decimal=", {"decimal": ","}, [1234]),
        ('x,y\n"1,234",a\n', "'x', '1,234'.*decimal=", {"decimal": "."}, [1234]),
        (
            NUMBERS + "lost,a\n",
            "'lost' on line 42.*na_values=.*dtype=",
            {"na_values": ["lost"]},
            [*range(40)],
        ),
        (
            NUMBERS + "lost,a\n",
            "Column 'x'",
            {"dtype": {"x": str}},
            [*map(str, range(40)), "lost"],
        ),
        ("x,y\n1,a\n1,Total\n", "Line 3.*skipfooter=1", {"skipfooter": 1}, [1]),
        ("x,y\n1,a\nSource: a lab\n", "Line 3 has 1 cell", {"skipfooter": 1}, [1]),
        ("x,y\n" + "1,2\n" * 6 + "6,12\n", "Line 8.*sums", {"skipfooter": 1}, [1] * 6),
        ("x,y\n1,a\n2,mean\n", "dtype={'y': 'str'}", {"dtype": {"y": str}}, [1, 2]),
        ("1,2\n3,4\n", "Line 1 .*header=None", {"header": None}, [1, 3]),
        ("2020,2021\n3,4\n", "header=0", {"header": 0}, [3]),
        ("Sales, by town\ntown,sum\nN,5\nS,6\n", "header=1", {"header": 1}, ["N", "S"]),
        ("name,score\nAl,absent\nBo,3\n", "If it is data", {"header": 0}, ["Al", "Bo"]),
        (
            "who n\nAl 1\nBo 2\nCy 3\n",
            "one cell or several",
            {"sep": r"\s+"},
            ["Al", "Bo", "Cy"],
        ),
        (
            "a\tb\nr\tx\ty\ns\tz\tw\n",
            "line 1 or on line 2.*header=0",
            {"header": 0},
            ["r", "s"],
        ),
        (
            "a,b,,\nAl,x,y,u\nBo,z,w,v\n",
            "line 1 or on line 2",
            {"header": 0},
            ["Al", "Bo"],
        ),
        ("a,,\nAl,red,x\nBo,red,y\n", "'red' recurs", {"header": 0}, ["Al", "Bo"]),
        ("Report,Q1,\na,b,c\nx,y,z\nu,v,w\n", "header=1", {"header": 1}, ["x", "u"]),
        (
            "Address\n1 High St, York\n4 Rue X, Lyon\n",
            "sep=",
            {"sep": "|"},
            ["1 High St, York", "4 Rue X, Lyon"],
        ),
        *(
            (
                f"x;y\n1.234;{one}\n2.345;{two}\n950;{two}\n",
                "decimal=",
                {"decimal": ",", "dtype": {"y": str}},
                [1234, 2345, 950],
            )
            for one, two in [
                ("1.", "2."),
                ("1.2024", "2.2024"),
                ("13.01", "14.01"),
                ("1.1", "1.2"),
            ]
        ),
        (
            'a,b\nAl,"Heroes\nBo,Low\nCy,Single 12"\n',
            "Line 2.*quotechar=None",
            {"quotechar": None},
            ["Al", "Bo", "Cy"],
        ),
        ("t,x\nTime,Heat\ns,C\n1,2\n", r"skiprows=\[1, 2\]", {"skiprows": [1, 2]}, [1]),
        ("t,x,n\ns,%,1\n2,3,4\n", r"skiprows=\[1\]", {"skiprows": [1]}, [2]),
        (
            "a,b\nAl,3\n,\nSource: a survey,\n",
            "Line 4 .*note.*skipfooter=1",
            {"skipfooter": 1},
            ["Al"],
        ),
        ("a,b\n1,2\nMen\n4,5\n", r"skiprows=\[2\]", {"skiprows": [2]}, [1, 4]),
        (
            "x,y\n01/15/60,1\n",
            "'x' on line 2.*dtype=",
            {"dtype": {"x": str}},
            ["01/15/60"],
        ),
        (
            'price,note\n"1,234",ok\n"12,500","2,3"\n950,fine\n',
            "'1,234' on line 2.*decimal=",
            {"decimal": "."},
            [1234, 12500, 950],
        ),
        (
            "Umsatz;Monat\n1.234;01.2024\n12.500;02.2024\n",
            "decimal=",
            {"decimal": ","},
            [1234, 12500],
        ),
        (
            "x\n€1.234\n€12.500\n€950\n",
            "decimal=",
            {"decimal": ","},
            [1234, 12500, 950],
        ),
        ("x,y\n€1.234,a\n€2.345,b\n", "decimal=", {"decimal": ","}, [1234, 2345]),
        (
            "x,y\n1.234,a\n12.500,b\n950,c\n",
            "decimal=",
            {"decimal": ","},
            [1234, 12500, 950],
        ),
        ("x\n45.123\n52.501\n", "decimal=", {"decimal": ","}, [45123, 52501]),
        ("x\ty\n45.123\ta\n", "decimal=", {"decimal": "."}, [45.123]),
        (
            "x;y\n1.234;1\n2.345;2,5\n3.456;3\n",
            "decimal=",
            {"decimal": ","},
            [1234, 2345, 3456],
        ),
        (
            "x;y\n" + "7;a\n" * 300 + "1.000;b\n",
            "line 302.*decimal=",
            {"decimal": ","},
            [7] * 300 + [1000],
        ),
        ('x,y\n"\\1,200",a\n\\950,b\n', "decimal=", {"decimal": "."}, [1200, 950]),
        (
            'a,b\n1,London\n2,"\n3,"\n4,Paris\n',
            "Line 3 .*line 4.*quotechar=None",
            {"quotechar": None},
            [1, 2, 3, 4],
        ),
        (
            'a,b\n1,"Big\n2,c\n3,5"\n4,d\n',
            "Line 2 .*quotechar='\"'",
            {"quotechar": '"'},
            [1, 4],
        ),
        (
            'a\tb\n"Hi" she said\tx\n',
            "Line 2 .*quotechar=None",
            {"quotechar": None},
            ['"Hi" she said'],
        ),
        (
            "red,cat\nblue,dog\nred,cat\n",
            "Line 1 .*recurs on line 3.*header=None",
            {"header": None},
            ["red", "blue", "red"],
        ),
        (
            "Al,NA\nBo,3\nCy,4\n",
            "Line 1 .*header=None",
            {"header": None},
            ["Al", "Bo", "Cy"],
        ),
        ("Al,,3\nBo,2,4\n", "Line 1 .*header=None", {"header": None}, ["Al", "Bo"]),
        ("x,y\n1,2\nx,y\n3,4\n", r"skiprows=\[2\]", {"skiprows": [2]}, [1, 3]),
        (
            "mass,size\nkg,m2\n1,2\n3,4\n",
            r"Line 2 .*'kg'.*skiprows=\[1\]",
            {"skiprows": [1]},
            [1, 3],
        ),
        ("mass,who\n(kg),\n1,a\n3,b\n", r"Line 2 .*header=1", {"header": 1}, [1, 3]),
        (
            "mass,who\nlost,\n1,a\n3,b\n",
            r"na_values=\['lost'\]",
            {"na_values": ["lost"]},
            [1, 3],
        ),
        *(
            (
                f"x,y\n1,a\n2,b\n3,{word}\n",
                "Line 4 .*totals.*skipfooter=1",
                {"skipfooter": 1},
                [1, 2],
            )
            for word in ("Итого", "ИТОГО:", "合計", "Summe")
        ),
        (
            "x,y\n" + "1,2\n" * 6 + "6,12\n",
            "dtype={'x': float}",
            {"dtype": {"x": float}},
            [1] * 6 + [6],
        ),
        ("x\n1,5\n2,5\n", r"sep='\|'", {"sep": "|"}, [1.5, 2.5]),
        ("name\nLee, Jo\nKim, Su\n", r"sep='\|'", {"sep": "|"}, ["Lee, Jo", "Kim, Su"]),
        ("x y\n1 234\n5 678\n", "one cell or several.*sep=", {"sep": r"\s+"}, [1, 5]),
    ],
)
def test_the_option_that_a_message_names_fixes_it(text, message, fix, values):
    with pytest.raises(ValueError, match=message):
        read(text)
    assert read(text, **fix).iloc[:, 0].dropna().tolist() == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("x,y\n", "no rows"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "Line 3 has 3 cells"),
        ('x,y\n1,"two\nlines"\n3\n4,a\n', "Line 4 has 1 cell"),
        ('x,y\n1,"a\n2,b\n3,c\n', "Line 2 opens a quote"),
        ("x,x\n1,2\n", "named 'x'"),
        ("x;y\n1,5;a\n2.5;b\n", "mixes decimal marks"),
        ("x,y\n$1,a\n€2,b\n", "mixes units: '.1' on line 2, and '€2' on line 3"),
        ("x\n13/01/2024\n01/13/2024\n", "day or the month"),
        ("x\n" + "2024-01-13\n" * 30 + "2024-02-31\n", "'2024-02-31' on line 32"),
        ("PK\x03\x04 cut short", "cannot be read as xlsx"),
    ],
)
def test_a_damaged_file_is_refused_with_the_place(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize(
    "cells",
    [
        ["A/5 21171", "113803", "373450"],
        ["12345678901234567", "12345678901234568"],
        ["18.00.00", "10.00.00"],
        ["250.10", "250.1", "008.45", "8.45"],
        ["042", "250.10", "250.1"],
        ["INV 1001", "INV 1002"],
        ["123 ABC", "456 XYZ"],
        ["2015Q1", "2015Q2"],
        ["2021_01_05", "2021_01_06"],
        ["36 months", "60 months"],
        ["2 BHK", "3 BHK"],
        ["0900 UTC", "1000 UTC"],
    ],
)
def test_codes_stay_text(cells):
    assert read("\n".join(["x", *cells]))["x"].tolist() == cells


def test_a_padded_number_among_decimals_is_no_code():
    assert read("x\n05\n1.5\n")["x"].tolist() == [5, 1.5]


def test_a_missing_code_is_matched_by_value_and_by_column():
    table = read("x;y\n-200,0;-200\n1,5;2\n", na_values={"x": [-200]})
    assert table.isna().sum().tolist() == [1, 0]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("a,b\n+,-\n-,-\n+,+\n-,-\n", {"a": [*"+-+-"], "b": [*"--+-"]}),
        (
            "a,b\n1,x\n-,-\nNA,?\n2,y\n",
            {"a": [1, None, None, 2], "b": ["x", None, None, "y"]},
        ),
        (
            ",,name,city\np,q,Al,Oslo\nr,s,Bo,Rome\n",
            {
                "Unnamed: 0": [*"pr"],
                "Unnamed: 1": [*"qs"],
                "name": ["Al", "Bo"],
                "city": ["Oslo", "Rome"],
            },
        ),
        (
            ",,left,right\nid,n,x,y\n1,2,3,4\n",
            {"id": [1], "n": [2], "x": [3], "y": [4]},
        ),
        (",Unnamed: 0\n0,5\n", {"Unnamed: 0.1": [0], "Unnamed: 0": [5]}),
        ("  x    y\n1.5   10\n 22    3\n", {"x": [1.5, 22], "y": [10, 3]}),
        ("x   y\n1,5   10\n2,25   3\n", {"x": [1.5, 2.25], "y": [10, 3]}),
        (
            "Sales, by town\n\nhome town   n\nNew York    1\nOslo        2\n",
            {"home town": ["New York", "Oslo"], "n": [1, 2]},
        ),
        ('"who" "n"\n"Al B" 1\n"Cy" 2\n', {"who": ["Al B", "Cy"], "n": [1, 2]}),
        ("who n m\nAl 1 3\nCy 2 4\n", {"who": ["Al", "Cy"], "n": [1, 2], "m": [3, 4]}),
        ("Sample ID\nSample 1\nSample 2\n", {"Sample ID": ["Sample 1", "Sample 2"]}),
        (
            "Notes\nYes.  Good.\nNo.  Too bad.\nMaybe.  So so.\n",
            {"Notes": ["Yes.  Good.", "No.  Too bad.", "Maybe.  So so."]},
        ),
        (
            '"x" "y"\n"a" 1.5 2\n"b" 2.5 3\n',
            {"Unnamed: 0": [*"ab"], "x": [1.5, 2.5], "y": [2, 3]},
        ),
        (
            "x\ty\na\t1.5\t2\nb\t2.5\t3\n",
            {"Unnamed: 0": [*"ab"], "x": [1.5, 2.5], "y": [2, 3]},
        ),
        (
            "# Station:  Oslo\nid,  x\n0,  0.5\n1,  2.5\n",
            {"id": [0, 1], "x": [0.5, 2.5]},
        ),
        (
            "Order date\n2024-01-13 10:00\n",
            {"Order date": [pd.Timestamp("2024-01-13 10:00")]},
        ),
        (
            "Tool,XR,\nOperator,Ann,\n,,\nt,u,v\n" + "1,2,3\n" * 5,
            {"t": [1] * 5, "u": [2] * 5, "v": [3] * 5},
        ),
        ("full name\nAl Lee\nBo Kim\n", {"full name": ["Al Lee", "Bo Kim"]}),
        ("address\n12 Main St\n7 High St\n", {"address": ["12 Main St", "7 High St"]}),
        ("x\n1 234\n5 678\n", {"x": [1234, 5678]}),
        ("x;y\n1 234,50 р.;1\n-7,00 р.;2\n", {"x": [1234.5, -7], "y": [1, 2]}),
        ("x;y\n1\u00a0234 ₽;1\n-  ₽;2\n", {"x": [1234, 0], "y": [1, 2]}),
        ("x\n$(25.00)\n$-\n $ - \n($3.50)\n-$1.25\n", {"x": [-25, 0, 0, -3.5, -1.25]}),
        (
            'x,y\n"\\1,200,000",a\n"\\1,200",b\n',
            {"x": [1200000, 1200], "y": ["a", "b"]},
        ),
        ("x;y\nR$ 1.234,50;1\n-R$ 7,00;2\n", {"x": [1234.5, -7], "y": [1, 2]}),
        ("x;y\n1.234,50 EUR;1\n7 EUR;2\n", {"x": [1234.5, 7], "y": [1, 2]}),
        ("x;y\nCHF 1'234.50;1\nCHF -7;2\n", {"x": [1234.5, -7], "y": [1, 2]}),
        ("x\n฿120\n฿5.5\n", {"x": [120, 5.5]}),
        ("x\nUS$12\nUS$7\n", {"x": [12, 7]}),
        ("x,y\n<1,a\n2,b\n", {"x": ["<1", "2"], "y": ["a", "b"]}),
        ("at,2020 USD\nA,1\n", {"at": ["A"], "2020 USD": [1]}),
        ("at,2021年1月1日\nA,1\n", {"at": ["A"], "2021年1月1日": [1]}),
        ("x\n1.5\nINF\n", {"x": [1.5, np.inf]}),
        (
            "x,y\n2021年1月1日,1\n2021年12月31日(金),2\n2022년 3월 4일,3\n",
            {
                "x": pd.to_datetime(["2021-01-01", "2021-12-31", "2022-03-04"]),
                "y": [1, 2, 3],
            },
        ),
        *(
            (
                f"x;y\n{day} 23:00;1\n{day} 24:00;2\n",
                {
                    "x": pd.date_range("2024-03-31 23:00", periods=2, freq="h"),
                    "y": [1, 2],
                },
            )
            for day in ("31.03.2024", "2024-03-31")
        ),
        ("x\n1e-3%\n1.1%\n(5%)\n", {"x": [1e-5, 0.011, -0.05]}),
        (
            "x,y\n1.234,a\n12.500,b\n950.000,c\n",
            {"x": [1.234, 12.5, 950], "y": [*"abc"]},
        ),
        ('x,y\n1.234,"0,5"\n2.345,"2,5"\n', {"x": [1234, 2345], "y": [0.5, 2.5]}),
        ("x;y\n01.2024;1\n10.2020;2\n", {"x": ["01.2024", "10.2020"], "y": [1, 2]}),
        ("x\n01.5\n12.0\n", {"x": [1.5, 12]}),
        ("x\n" + "12\n" * 300 + "012\n", {"x": ["12"] * 300 + ["012"]}),
        ('x,y\n1,"a ""b"",\nc"\n2,"d" \n', {"x": [1, 2], "y": ['a "b",\nc', "d"]}),
        ('x,y\n1,5" nail\n2,6" nail\n', {"x": [1, 2], "y": ['5" nail', '6" nail']}),
        ("x,y\n1," + "a" * 200_000 + "\n", {"x": [1], "y": ["a" * 200_000]}),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_file_gives_the_table_that_its_author_meant(text, columns):
    limit = csv.field_size_limit()
    pd.testing.assert_frame_equal(read(text), pd.DataFrame(columns), check_exact=True)
    assert csv.field_size_limit() == limit


@pytest.mark.parametrize("zone", ["GMT+2", "UTC+02:00", "GMT +0200", "+02:00"])
def test_an_offset_from_gmt_is_ahead_of_it(zone, rng):
    texts = [f"01/{day}/2024 10:00 AM {zone}" for day in range(13, 31)]
    expected = pd.date_range("2024-01-13 08:00", periods=18).tolist()
    assert read("\n".join(["x", *texts]))["x"].tolist() == expected
    assert cvh.Part(np.zeros(18), np.zeros(18), time=texts).time.tolist() == expected
    X = pd.DataFrame({"x": texts})
    model = cvh.select_model(X, rng.normal(size=18), cv=2).model
    assert set(model["encode"].transform(X)[:, -1]) == {8}


def test_many_columns_of_three_decimals_are_each_judged_once(rng, monkeypatch):
    table = pd.DataFrame(rng.uniform(1, 999, (50, 40)).round(3)).add_prefix("x")
    table["clear"] = 0.5
    judged, judge = [], NumberTexts.__init__
    monkeypatch.setattr(
        NumberTexts, "__init__", lambda *a: judged.append(1) or judge(*a)
    )
    for sep, most in (",", 0), ("\t", 2 * table.shape[1]):
        text = table.to_csv(index=False, sep=sep, float_format="%.3f")
        assert read(text).equals(table) and len(judged) <= most


def test_chunks_of_different_types_join_up(monkeypatch):
    monkeypatch.setattr(delimited, "_CELLS_IN_A_CHUNK", 1)
    table = read("a,b,c,d\n" + "1,1,true,1\n" * 600 + '0.5,"1,200.5",,007\n')
    assert table.iloc[0].tolist() == [1, 1, True, "1"]
    assert table.iloc[-1].tolist()[:2] == [0.5, 1200.5] and table["c"].isna().sum() == 1


@pytest.mark.parametrize(
    "option",
    [
        {"sep": ";;"},
        {"decimal": " "},
        {"header": -1},
        {"skiprows": ["a"]},
        {"skipfooter": -1},
        {"skipfooter": 9},
        {"quotechar": "'"},
        {"dtype": {"z": str}},
    ],
)
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        read(CLEAN, **option)


def test_advice_keeps_the_lines_that_are_skipped_already():
    with pytest.raises(ValueError, match=r"skiprows=\[2, 4\]"):
        read("a,b\n1,2\n3\n4,5\nMen\n7,8\n", skiprows=[2])


@pytest.mark.parametrize(
    ("text", "option", "message"),
    [
        ("x\n24/01/13\n24/01/14\n", {"dayfirst": False}, "'24/01/13' on line 2"),
        ("x\n1.5\n", {"dtype": int}, "it holds 1.5"),
        ("x\n1.5\n", {"dtype": {"x": "foo"}}, "dtype holds 'foo'"),
    ],
)
def test_an_option_that_does_not_fit_the_file_is_refused(text, option, message):
    with pytest.raises(ValueError, match=message):
        read(text, **option)
