"""Follow the advice of each refusal, as it is written for Python."""

import ast
import io
import re
from pathlib import Path

import pytest

import cvhelpers as cvh
from cvhelpers._advice import Fix
from tests.io.refused_files import CASES, n_values, rows_of

MOST_STEPS = 2
# These options remove something. The others say how the file is written.
REMOVING = {"skiprows", "skipfooter", "na_values"}


def follow(content, options, steps):
    """Each table that the advice leads to, with the options that gave it."""
    try:
        yield options, rows_of(cvh.read_table(io.BytesIO(content), **options))
    except ValueError as error:
        for fix in error.args if steps else ():
            if isinstance(fix, Fix) and (
                given := re.search("[Pp]ass (.*=.*)", str(fix))
            ):
                more = eval(f"dict({given[1].removesuffix('.')})")
                yield from follow(content, options | more, steps - 1)


@pytest.mark.parametrize("name", CASES)
def test_the_advice_reaches_the_whole_table_and_loses_nothing(name):
    content, rows = CASES[name]
    reached = list(follow(content, {}, MOST_STEPS))
    assert all(options for options, _ in reached), "The file was not refused."
    assert rows in [found for _, found in reached]
    for options, found in reached:
        if options.keys() <= REMOVING:
            assert len(found) >= len(rows) and n_values(found) >= n_values(rows)


@pytest.mark.parametrize("name", [name for name in CASES if "weather" in name])
def test_for_a_long_header_the_first_advice_is_the_right_one(name):
    content, rows = CASES[name]
    assert next(follow(content, {}, MOST_STEPS))[1] == rows


@pytest.mark.parametrize("row", ["3", "3,4,5", "Al,4,5"])
def test_a_ragged_row_of_data_gets_no_advice_to_drop_it(row):
    with pytest.raises(ValueError, match="Line 3 has .* Correct it in the file.$"):
        cvh.read_table(io.BytesIO(f"a,b\n1,2\n{row}\n6,7\n8,9\n".encode()))


def offers_a_value(argument):
    return not re.fullmatch(r"Fix\([\w']+\)|in_python\(.*", ast.unparse(argument))


def test_each_refusal_that_offers_a_value_has_a_case():
    raised = set()
    for content, _ in CASES.values():
        for options in {}, {"header": None}:
            try:
                cvh.read_table(io.BytesIO(content), **options)
            except ValueError as error:
                last = pytest.ExceptionInfo.from_exception(error).traceback[-1]
                raised.add((last.path.name, last.lineno + 1))
    untried = {
        ast.unparse(node.exc.args[0])
        for path in Path(cvh.__file__).parent.glob("_io/*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Raise)
        and ast.unparse(node).startswith("raise Refusal(")
        and any(map(offers_a_value, node.exc.args[1:]))
        and (path.name, node.lineno) not in raised
    }
    # This last check on pandas' count of the rows has no known file that reaches it.
    assert untried == {repr("The file's quotes leave its rows in doubt.")}
