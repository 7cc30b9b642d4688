"""Put the package's advice in terms of the form, whose user writes no Python."""

import ast
import re

from ..._io.options import RUNS_OF_SPACES
from ..._metrics.table import METRICS

LABELS = {
    "sep": "Separator",
    "decimal": "Decimal mark",
    "header": "Header line",
    "skiprows": "Lines to skip",
    "skipfooter": "Last rows to skip",
    "na_values": "Missing values",
    "dtype": "Keep as text",
    "dayfirst": "Day first",
    "quotechar": "Quotes",
    "sheet_name": "Sheet",
    "encoding": "Encoding",
    "groups": "Groups",
    "time": "Time",
    "gap": "Gap",
    "task": "Task",
    "test_size": "Test set",
    "cv": "Folds",
    "scoring": "Metric",
}
NO_TEST_SET = "none, for a small table"
VALUES: dict[tuple[str, object], str] = {
    ("sep", ","): "comma",
    ("sep", ";"): "semicolon",
    ("sep", "\t"): "tab",
    ("sep", "|"): "bar",
    ("sep", RUNS_OF_SPACES): "spaces",
    ("decimal", "."): "point",
    ("decimal", ","): "comma",
    ("dayfirst", True): "yes",
    ("dayfirst", False): "no",
    ("quotechar", '"'): "trusted",
    ("quotechar", None): "ordinary characters",
    ("header", None): "none",
    ("test_size", None): "none",
}

_ROW_NUMBERS = "add a column of row numbers from 0 to the file, and choose it as"
_WRITE_DATES = "In the file, write the dates like 2024-01-13."
# Advice that is Python, or that needs what the form lacks.
_ADVICE = {
    r"Use X\.drop\(columns=.*": "Add it to “Leave out”.",
    r"pass groups=X\[.*": (
        "add a column that names the subject to the file, and choose it as “Groups”."
    ),
    r"pass groups=range\(len\(X\)\)": f"{_ROW_NUMBERS} “Groups”",
    r"Pass time=, such as time=range.*": "Choose a column as “Time”, or set “Gap” to 0.",
    r"If they are one subject, pass pd.*": (
        "In the file, spell them alike if they are one subject, and unlike if they are "
        "two."
    ),
    r"use y\.str\.strip\(\)\.str\.lower\(\)": "spell them alike in the file",
    r"Convert (time|column .*) with pd\.to_datetime.*": _WRITE_DATES,
    r"Read the file with read_table.*": (
        "Add any words among its numbers to “Missing values”, or add the column to "
        "“Leave out”."
    ),
    r"Convert y to numbers, or use classifiers.*": (
        "Set “Task” to classification and “Metric” to automatic, or add its words to "
        "“Missing values”."
    ),
    r"Use regressors and a metric for numbers.*": (
        "Set “Task” to regression and “Metric” to automatic, or add the target to “Keep"
        " as text”."
    ),
    r"convert it to numbers and use regressors": (
        "add its words to “Missing values”, and set “Task” to regression"
    ),
    r"Convert it to numbers\.": "Choose another “Target”.",
    r"(Try|Use) '(\w+)'\.$": r"Pass scoring='\2'.",
    r"Pass your own candidates, such as.*": "Choose another file, or shorten “Leave out”.",
    r"Drop it; the default candidates leave it out\.": "It will be left out.",
    r"hold on new rows: drop it": "hold on new rows: add it to “Leave out”",
    r"consider dropping the column": "consider adding the column to “Leave out”",
    r"and its score: drop them": "and its score: add that value to “Missing values”",
    r"Compare them as candidates of one run, or report": "Report",
    r"dtype=\{[^{}]*: float\} to keep it": "move it up in the file to keep it",
    r"name it in na_values= when reading the file": "add it to “Missing values”",
    r"[Pp]ass (the column[\w ]*) as (groups|time)=": r"choose \1 as \2=",
    r"^cv=1: .*": "One fold needs a “Time”. Pass cv=5.",
    r"such a label, drop it": "such a label, add it to “Leave out”",
    r"cv=(\d+) or fewer folds": r"\1 or fewer “Folds”",
    r"smaller gap than gap=": "smaller “Gap” than ",
    r"gap=(\d+) (leaves|counts)": r"A “Gap” of \1 \2",
    r"no number with decimal=": "no number with the decimal mark ",
    r"a separator that is not in it, such as ": "",
    r"or else their line, counted from 0 \(header=(\d+) for this one\)": (
        r"or else to their line. For this line, pass header=\1"
    ),
    r"consider test_size=None": "consider setting test_size=None",
    r"by test_size=None": "by setting test_size=None",
    r"^(header=\d+), but line": r"You set \1, but line",
    r"^(sheet_name=.*): the sheets": r"You set \1, but the sheets",
    r"^(skipfooter=\d+) leaves": r"Setting \1 leaves",
    r"Use scoring=": "Pass scoring=",
    r"or else scoring=": "or else pass scoring=",
    r"^(groups|time) holds": r"\1= holds",
    r"'(cp1251|cp932|utf-16)' for": r"\1 for",
    r"^dtype names": "“Keep as text” names",
}
_LEFT_OUT = re.compile(
    r" If it is a real feature, pass your own candidates\.| To use it, pass a text pipeline\."
    r"| or use regressors|, or read it with pandas| \(n_samples=\d+\)"
    r"|, or test one model with no search, by holdout and evaluate"
    r"| Next time, extend the grid on that side\."
)
_LITERAL = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ARGUMENT = re.compile(
    rf"(?<![\w'])({'|'.join(LABELS)})="
    rf"({_LITERAL}|\[(?:{_LITERAL}|[^\]])*\]|\{{(?:{_LITERAL}): str\}}|\w+)?"
)


def for_the_form(message: str) -> str:
    """The message, with each argument named by its control."""
    message = _LEFT_OUT.sub("", message)
    for pattern, advice in _ADVICE.items():
        message = re.sub(pattern, advice, message)
    message = _ARGUMENT.sub(_as_control, message)
    message = re.sub(
        r"\b([Pp])ass (?=“)", lambda m: "Set " if m[1] == "P" else "set ", message
    )
    message = re.sub(r"(^|(?<=\. ))y (?=[a-z])", "The target ", message)
    message = re.sub(r"(?<= )y (?=is|has|holds)", "the target ", message)
    return message.replace("test_size", "“Test set”").replace(
        "X holds", "The table holds"
    )


def _as_control(argument: re.Match[str]) -> str:
    name, written = argument.groups()
    label = f"“{LABELS[name]}”"
    if written is None:
        return label
    try:
        value = ast.literal_eval(written.replace(": str}", ": 0}"))
    except (ValueError, SyntaxError):  # It stood in a cell of the user's file.
        return argument[0]
    return f"{label} to {shown(name, value)}"


def shown(name: str, value: object) -> str:
    """An argument's value, as it is chosen or typed in the form."""
    if isinstance(value, list | dict):
        return "; ".join(shown(name, item) for item in value)
    if name in ("header", "skiprows") and isinstance(value, int):
        return str(value + 1)
    if name == "scoring" and value in METRICS:
        return METRICS[str(value)].label
    return VALUES.get((name, value), str(value))
