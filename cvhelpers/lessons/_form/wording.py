"""Put the package's advice in terms of the form, whose user writes no Python."""

from ..._advice import Advice, Fix, Refusal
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

# The fixes that are more than a value for one control. None needs Python.
ACTIONS = {
    "groups": "choose the column that names the subject as “Groups”",
    "time": "choose the column that gives the order as “Time”",
    "drop": "tick it in “Leave out”",
    "kind": "set “Task” to {}, and “Metric” to automatic",
    "candidates": "choose another file, or clear a box in “Leave out”",
    "independent": "add a column of row numbers from 0 to the file, and choose it as “Groups”",
    "subject": "add a column that names the subject to the file, and choose it as “Groups”",
    "spelling": "spell them alike in the file",
    "dates": "write the dates in the file like 2024-01-13",
    "numbers": "write them in the file as plain numbers, all in one unit",
    "missing": "add {} to “Missing values”",
    "move": "move it up in the file",
    "row": "correct row {} of the data in the file",
}


def for_the_form(message: str | Exception) -> str:
    """What was found, as it is, and each fix in terms of the controls."""
    if isinstance(message, Refusal):
        message = Advice(*message.args)
    if not isinstance(message, Advice):
        return str(message)
    return " ".join(filter(None, map(_worded, message.parts)))


def _worded(part: str | Fix) -> str:
    if isinstance(part, str):
        return part
    if part.option == "python":
        return ""
    if part.option in ACTIONS:
        # The form's rows are numbered from 0, and people count from 1.
        value = part.value + 1 if isinstance(part.value, int) else part.value
        return part.sentence(ACTIONS[part.option].format(value))
    label = f"“{LABELS[part.option]}”"
    if part.value is ...:
        return part.sentence(f"change {label}")
    return part.sentence(f"set {label} to {shown(part.option, part.value)}")


def shown(name: str, value: object) -> str:
    """An argument's value, as it is chosen or typed in the form."""
    if isinstance(value, list | dict):
        return "; ".join(_quoted(shown(name, item)) for item in value)
    if name in ("header", "skiprows") and isinstance(value, int):
        return str(value + 1)
    if name == "scoring" and value in METRICS:
        return METRICS[str(value)].label
    return VALUES.get((name, value), str(value))


def _quoted(item: str) -> str:
    """As in a CSV file, where the item would otherwise be cut or lose its quotes."""
    if ";" not in item and not item.startswith('"'):
        return item
    return '"' + item.replace('"', '""') + '"'
