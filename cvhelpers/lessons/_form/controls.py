"""The form's controls, and the arguments that they stand for."""

import csv
from typing import Any

import ipywidgets as ui

from ..._io.options import RUNS_OF_SPACES
from ..._metrics.table import METRICS
from .wording import LABELS, NO_TEST_SET, VALUES

AUTOMATIC = "automatic"
NOTHING = ("(none)", "")
_LOOK = {
    "style": {"description_width": "11em"},
    "layout": {"width": "30em", "max_width": "98%"},
}
_METRICS = (
    *("accuracy", "balanced_accuracy", "f1", "f1_macro", "roc_auc"),
    *("roc_auc_ovr", "log_loss"),
    *("root_mean_squared_error", "mean_squared_error", "mean_absolute_error", "r2"),
)


def control(
    kind: type[ui.ValueWidget], label: str, **settings: object
) -> ui.ValueWidget:
    """A control that lines up with the others."""
    return kind(description=label, **_LOOK, **settings)


def set_options(menu: ui.Dropdown, names: list[str], chosen: str) -> None:
    """Offer these names, and select the chosen one if it is among them."""
    menu.options = [NOTHING, *((name, name) for name in names)]
    menu.value = chosen if chosen in names else ""


class Controls:
    """Controls by the name of their argument. One that is untouched passes nothing."""

    def __init__(self, widgets: dict[str, ui.ValueWidget]) -> None:
        self.widgets = widgets
        self._untouched = {name: widget.value for name, widget in widgets.items()}

    def changed(self) -> dict[str, Any]:
        """The value of each control that the user has set."""
        return {
            name: widget.value
            for name, widget in self.widgets.items()
            if widget.value != self._untouched[name]
        }

    def arguments(self) -> dict[str, Any]:
        """The same, as keyword arguments."""
        return {
            name: _as_argument(name, value) for name, value in self.changed().items()
        }

    def reset(self, *names: str) -> None:
        """Put these controls back, or else all of them."""
        for name in names or self.widgets:
            self.widgets[name].value = self._untouched[name]


def reading_controls() -> Controls:
    """One for each option of `read_table`."""

    def text(name: str, example: str) -> ui.Text:
        return control(
            ui.Text, LABELS[name], placeholder=example, continuous_update=False
        )

    return Controls(
        {
            "sep": _menu("sep", ",", ";", "\t", "|", RUNS_OF_SPACES),
            "decimal": _menu("decimal", ".", ","),
            "header": text("header", "a line's number, or none"),
            "skiprows": text("skiprows", "such as: 2; 15"),
            "skipfooter": control(ui.BoundedIntText, LABELS["skipfooter"], max=10**6),
            "na_values": text("na_values", "such as: -999; unknown"),
            "dtype": text("dtype", "columns, such as: code; zip"),
            "dayfirst": _menu("dayfirst", True, False),
            "quotechar": _menu("quotechar", '"', None),
            "sheet_name": text("sheet_name", "its name"),
            "encoding": text("encoding", "utf-8"),
        }
    )


def search_controls() -> Controls:
    """The options of `select_model` that are not columns."""
    sizes = [(f"{share:.0%}", share) for share in (0.1, 0.2, 0.3, 0.5)]
    metrics = [(METRICS[name].label, name) for name in _METRICS]
    return Controls(
        {
            "gap": control(ui.BoundedIntText, LABELS["gap"], max=10**6),
            "task": _menu("task", "classification", "regression"),
            "test_size": control(
                ui.Dropdown,
                LABELS["test_size"],
                options=[*sizes, (NO_TEST_SET, "None")],
                value=0.2,
            ),
            "cv": control(ui.BoundedIntText, LABELS["cv"], value=5, min=1, max=20),
            "scoring": control(
                ui.Dropdown,
                LABELS["scoring"],
                options=[(AUTOMATIC, AUTOMATIC), *metrics],
            ),
        }
    )


def _menu(name: str, *values: object) -> ui.Dropdown:
    # To a Dropdown, None means that nothing is chosen.
    options = [
        (VALUES.get((name, v), str(v)), "None" if v is None else v) for v in values
    ]
    return control(
        ui.Dropdown, LABELS[name], options=[(AUTOMATIC, AUTOMATIC), *options]
    )


def _items(text: str) -> list[str]:
    (items,) = csv.reader([text], delimiter=";", skipinitialspace=True)
    return [item.strip() for item in items if item.strip()]


def _line(text: str) -> int:
    """The form counts lines from 1, as the messages do, and Python from 0."""
    if not text.strip().isdecimal() or int(text) < 1:
        raise ValueError(
            f"{text!r} is not a line. In the reading options, give its number."
        )
    return int(text) - 1


def _as_argument(name: str, value: object) -> object:
    text = str(value).strip()
    match name:
        case "header" | "quotechar" | "test_size" if text.lower() == "none":
            return None
        case "header":
            return _line(text)
        case "skiprows":
            return [_line(item) for item in _items(text.replace(",", ";"))]
        case "na_values":
            return _items(text)
        case "dtype":
            return dict.fromkeys(_items(text), "str")
        case "encoding":
            return text
    return value
