"""A form that takes a table in a file through the four steps."""

import warnings
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ... import Report, audit, read_table, select_model
from ..._formatting import counted, listed
from .._jupyterlab import display_widget
from .preview import preview
from .result import result
from .wording import LABELS, for_the_form, shown

if TYPE_CHECKING:
    from ipywidgets import Dropdown

_NOTHING = ("(none)", "")
_ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".xlsx")


class UploadForm:
    """Upload or pick a file, choose its columns, read the findings, run and download.

    It needs a running kernel. Uploads are saved in the folder ``uploads``, beside the
    notebook. ``form.report`` holds the last `Report`, and ``form.code`` the lines that
    repeat it.
    """

    def __init__(self) -> None:
        # Only the form needs the widget libraries.
        import ipywidgets as ui

        from .controls import control, reading_controls, search_controls
        from .upload import Upload

        self.table: pd.DataFrame | None = None
        self.report: Report | None = None
        self._is_updating = False
        self._is_ready = False  # whether the choices have passed their check
        self._saved_at = 0
        # Choices outlast a file that lacks their column, should the column return.
        self._left_out: set[str] = set()
        self._absent: dict[Dropdown, str] = {}

        self.upload = Upload(self._forget_file, self._open_upload, self._show_error)
        self.file = control(ui.Dropdown, "Or pick a file", options=[_NOTHING])
        self.refresh = ui.Button(description="Reload files")
        self.reading, self.search = reading_controls(), search_controls()
        self.target, self.groups, self.time = (
            control(ui.Dropdown, name, options=[_NOTHING])
            for name in ("Target", "Groups", "Time")
        )
        self.unused = control(ui.SelectMultiple, "Leave out")
        self.button = ui.Button(
            description="Run", button_style="primary", disabled=True
        )
        self.summary, self.message, self.result = ui.HTML(), ui.HTML(), ui.HTML()
        self.progress = ui.Output()
        self._folded = ui.Accordion(
            [ui.VBox([*self.reading.widgets.values()])], titles=["Reading options"]
        )
        choices = [
            self.target,
            self.groups,
            self.time,
            self.unused,
            *self.search.widgets.values(),
        ]
        picker = ui.HBox([self.file, self.refresh], layout={"flex_flow": "row wrap"})
        self.box = ui.VBox(
            [self.upload, picker, self._folded, self.summary, *choices]
            + [self.message, self.button, self.progress, self.result]
        )

        self._list_files()
        self.file.observe(self._guarded(self._open), "value")
        self.refresh.on_click(self._guarded(self._look_again))
        for widget in self.reading.widgets.values():
            widget.observe(self._guarded(self._read), "value")
        for widget in choices:
            widget.observe(self._guarded(self._check), "value")
        self.button.on_click(self._guarded(self._run))

    def _ipython_display_(self) -> None:
        text = (
            "To get the form, open this chapter in JupyterLab or Binder "
            "and run the notebook: Run > Run All Cells."
        )
        display_widget(self.box, html=f"<p><em>{escape(text)}</em></p>", text=text)

    @property
    def code(self) -> str:
        """Python that repeats the run. Names from the file appear only as literals."""
        roles = self._roles()
        target = roles.pop("y")
        columns = "".join(f", {role}=table[{name!r}]" for role, name in roles.items())
        return (
            "import cvhelpers as cvh\n\n"
            f"table = cvh.read_table({self.file.value!r}{_as_code(self.reading.arguments())})\n"
            f"table = table.dropna(subset={[*self._roles().values()]!r})\n"
            f"X = table.drop(columns={self._not_features()!r})\n"
            f"report = cvh.select_model(X, table[{target!r}]{columns}"
            f"{_as_code(self.search.arguments())})\n"
            "print(report)\n"
        )

    def _guarded(self, action: Callable[[], None]) -> Callable[[object], None]:
        def handler(_: object) -> None:
            if self._is_updating:  # The form changed a control, not the user.
                return
            self._is_updating = True
            try:
                action()
            except KeyboardInterrupt:
                button = "Run" if self._is_ready else self.refresh.description
                self._say(f"Stopped. To go on, press “{button}”.")
            except Exception as error:  # A traceback in a callback would go unseen.
                self._show_error(error)
            finally:
                self._is_updating = False
                # Only now: a click on a disabled button is lost, but one made during a
                # check waits for its turn.
                self.button.description = "Run"
                self.button.disabled = not self._is_ready

        return handler

    def _clear_result(self) -> None:
        self.result.value, self.message.value, self.report = "", "", None

    def _say(self, *lines: str) -> None:
        self.message.value = "".join(_paragraph(for_the_form(line)) for line in lines)

    def _show_error(self, error: Exception) -> None:
        text = (
            str(error)
            or "The table does not fit in memory. Save fewer rows or columns."
        )
        alert = f'<b role="alert">{_paragraph(for_the_form(text))}</b>'
        if self.table is not None:
            self.message.value = alert
        else:
            self.summary.value = alert
            if any(label in alert for label in LABELS.values()):
                self._folded.selected_index = 0

    def _list_files(self, *also: Path) -> None:
        found = [*Path().glob("*"), *Path().glob("*/*")]
        paths = {*also, *(path for path in found if path.suffix.lower() in _ENDINGS)}
        chosen = self.file.value
        names = sorted({path.as_posix() for path in paths} | {chosen} - {""})
        was_updating, self._is_updating = self._is_updating, True
        _set_options(self.file, names, chosen)
        self._is_updating = was_updating

    def _look_again(self) -> None:
        self._list_files()
        self._read()

    def _forget_file(self) -> None:
        self.file.value = ""

    def _open_upload(self, path: Path) -> None:
        self._list_files(path)
        self.file.value = path.as_posix()

    def _open(self) -> None:
        self.reading.reset()  # They were for another file.
        self._read()

    def _read(self) -> None:
        self._clear_result()
        self.table, self.summary.value, self._is_ready = None, "", False
        if not self.file.value:
            return
        self.summary.value = _paragraph("Reading…")
        options = self.reading.arguments()
        self._saved_at = self._last_saved()
        table = read_table(self.file.value, **options)
        summary = (
            f"Read {counted(len(table), 'row')} and {counted(table.shape[1], 'column')}"
        )
        for name, value in options.items():
            summary += f", with “{LABELS[name]}” set to {shown(name, value)}"
        self.summary.value = _paragraph(f"{summary}.") + preview(table)
        self._left_out = (self._left_out - set(self.unused.options)) | set(
            self.unused.value
        )
        for menu in self.target, self.groups, self.time:
            chosen = menu.value or self._absent.get(menu, "")
            self._absent[menu] = "" if chosen in table else chosen
            _set_options(menu, list(table), chosen)
        self.unused.options = list(table)
        self.unused.value = [name for name in table if name in self._left_out]
        self.table = table
        self._check()

    def _last_saved(self) -> int:
        return Path(self.file.value).stat().st_mtime_ns

    def _roles(self) -> dict[str, str]:
        chosen = {"y": self.target, "groups": self.groups, "time": self.time}
        return {role: menu.value for role, menu in chosen.items() if menu.value}

    def _not_features(self) -> list[str]:
        # The time stays among the features, for trends and seasons.
        names = [self.target.value, self.groups.value, *self.unused.value]
        return [name for name in dict.fromkeys(names) if name]

    def _rows(self) -> dict[str, Any]:
        """X, y, groups and time, without the rows that lack one of the last three."""
        assert self.table is not None
        roles = self._roles()
        if len(set(roles.values())) < len(roles):
            raise ValueError(
                "“Target”, “Groups” and “Time” must be different columns. Change one."
            )
        table = self.table.dropna(subset=[*roles.values()])
        if table.empty:
            raise ValueError(
                f"No row has a value in {listed(roles.values())}. Choose other columns."
            )
        X = table.drop(columns=self._not_features())
        if X.empty:
            raise ValueError(
                "No column is left to predict from. Shorten “Leave out”, or choose another file."
            )
        return {"X": X, **{role: table[name] for role, name in roles.items()}}

    def _check(self) -> None:
        self._clear_result()
        self._is_ready = False
        if self.table is None:
            return
        if not self.target.value:
            self._say("Choose the “Target”: the column to predict.")
            return
        self.button.disabled = False
        findings = audit(**self._rows(), task=self.search.arguments().get("task"))
        self._say(
            *self._what_is_left_out(), *([*map(str, findings)] or ["No findings."])
        )
        self._is_ready = True

    def _what_is_left_out(self) -> list[str]:
        assert self.table is not None
        lines = [
            f"Left out: {counted(n_missing, 'row')} with no value in {name!r}."
            for name in self._roles().values()
            if (n_missing := self.table[name].isna().sum())
        ]
        for menu, name in self._absent.items():
            if name and not menu.value:
                lines.append(
                    f"This file has no column {name!r}, so “{menu.description}” is not set."
                )
        if self.unused.value:
            lines.append(f"Left out: {listed(self.unused.value)}.")
        return lines

    def _run(self) -> None:
        # A click may have waited behind a check that failed, or behind another click.
        if self._is_ready and self._last_saved() != self._saved_at:
            self._read()  # Or the printed code would not repeat this run.
        if not self._is_ready or self.report is not None:
            return
        failure: BaseException | None = None
        self._clear_result()
        self.button.description, self.button.disabled = "Running…", True
        # The output shows the progress bar, but would swallow an error or an interrupt.
        with self.progress, warnings.catch_warnings():
            # The report has a finding for this warning.
            warnings.filterwarnings("ignore", "This test set has already")
            try:
                report = select_model(**self._rows(), **self.search.arguments())
            except (Exception, KeyboardInterrupt) as error:
                failure = error
        self.progress.clear_output()
        if failure:
            raise failure
        self._say(*self._what_is_left_out())
        self.result.value, self.report = result(report, self.code), report


def _set_options(menu: "Dropdown", names: list[str], chosen: str) -> None:
    menu.options = [_NOTHING, *((name, name) for name in names)]
    menu.value = chosen if chosen in names else ""


def _as_code(arguments: dict[str, object]) -> str:
    return "".join(f", {name}={value!r}" for name, value in arguments.items())


def _paragraph(text: str) -> str:
    return f'<p class="mathjax_ignore" style="line-height: 1.5">{escape(text)}</p>'
