"""A form that takes a table in a file through the four steps."""

import warnings
from collections.abc import Callable
from html import escape
from pathlib import Path

import pandas as pd

from ... import Report, audit, read_table, select_model
from ..._advice import Refusal
from ..._formatting import counted
from .._jupyterlab import display_widget
from .limit import refuse_large_file
from .preview import preview
from .wording import LABELS, for_the_form, shown

_ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".xlsx")
_OUT_OF_MEMORY = "The table does not fit in memory. Save fewer rows or columns."
_OUTDATED = (
    "<p><b>This report is for your earlier choices. For a new one, press Run.</b></p>"
)


class UploadForm:
    """Upload or pick a file, choose its columns, read the findings, run and download.

    It needs a running kernel. Uploads are saved in the folder ``uploads``, beside the
    notebook, and each report beside its file. ``form.report`` holds the last `Report`,
    and ``form.code`` the lines that repeat it.
    """

    def __init__(self) -> None:
        # Only the form needs the widget libraries.
        import ipywidgets as ui

        from .columns import ColumnChoices
        from .controls import NOTHING, control, reading_controls, search_controls
        from .upload import Upload

        self.table: pd.DataFrame | None = None
        self.report: Report | None = None
        self._is_updating = False
        self._is_ready = False  # whether the choices have passed their check
        self._saved_at = 0
        self._reported_code = ""
        self._reported_choices: list[object] = []

        self.upload = Upload(self._forget_file, self._open_upload, self._show_error)
        self.file = control(ui.Dropdown, "Or pick a file", options=[NOTHING])
        self.refresh = ui.Button(description="Reload files")
        self.reading, self.search = reading_controls(), search_controls()
        self.columns = ColumnChoices()
        self.button = ui.Button(
            description="Run", button_style="primary", disabled=True
        )
        self.summary, self.message, self.result = ui.HTML(), ui.HTML(), ui.HTML()
        self.progress, self.outdated = ui.Output(), ui.HTML()
        self._folded = ui.Accordion(
            [ui.VBox([*self.reading.widgets.values()])], titles=["Reading options"]
        )
        choices = [
            *self.columns.menus.values(),
            self.columns.unused,
            *self.search.widgets.values(),
        ]
        picker = ui.HBox([self.file, self.refresh], layout={"flex_flow": "row wrap"})
        self.box = ui.VBox(
            [self.upload, picker, self._folded, self.summary, *choices]
            + [self.message, self.button, self.progress, self.outdated, self.result]
        )

        self._list_files()
        self.file.observe(self._guarded(self._open), "value")
        self.refresh.on_click(self._guarded(self._look_again))
        for widget in self.reading.widgets.values():
            widget.observe(self._guarded(self._read), "value")
        self.columns.menus["y"].observe(self._forget_task, "value")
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
        """Python that repeats the last run, or else makes the one that is chosen."""
        return self._reported_code if self.report else self._chosen_code()

    def _chosen_code(self) -> str:
        """Names from the file appear only as literals."""
        roles = self.columns.roles
        target = roles.pop("y", "")
        columns = "".join(f", {role}=table[{name!r}]" for role, name in roles.items())
        return (
            "import cvhelpers as cvh\n\n"
            f"table = cvh.read_table({self.file.value!r}{_as_code(self.reading.arguments())})\n"
            f"table = table.dropna(subset={[*self.columns.roles.values()]!r})\n"
            f"X = table.drop(columns={self.columns.not_features!r})\n"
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
                is_outdated = self.report and self._choices() != self._reported_choices
                self.outdated.value = _OUTDATED if is_outdated else ""

        return handler

    def _choices(self) -> list[object]:
        controls = [self.reading.changed(), self.search.changed()]
        return [
            self._saved_at,
            *controls,
            self.columns.roles,
            self.columns.unused.value,
        ]

    def _say(self, *lines: str) -> None:
        self.message.value = "".join(map(_paragraph, lines))

    def _show_error(self, error: Exception) -> None:
        text = for_the_form(error) or _OUT_OF_MEMORY
        alert = f'<b role="alert">{_paragraph(text)}</b>'
        if self.table is not None:
            self.message.value = alert
        else:
            self.summary.value = alert
            if isinstance(error, Refusal):
                self._folded.selected_index = 0

    def _list_files(self, *also: Path) -> None:
        from .controls import set_options

        found = [*Path().glob("*"), *Path().glob("*/*")]
        paths = {*also, *(path for path in found if path.suffix.lower() in _ENDINGS)}
        chosen = self.file.value
        names = sorted({path.as_posix() for path in paths} | {chosen} - {""})
        was_updating, self._is_updating = self._is_updating, True
        set_options(self.file, names, chosen)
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
        # All of these were for another file.
        self.reading.reset()
        self.search.reset()
        self.result.value, self.report = "", None
        self._read()

    def _forget_task(self, change: dict[str, str]) -> None:
        if change["old"] and not self._is_updating:  # They were for another target.
            self.search.reset("task", "scoring")

    def _read(self) -> None:
        self.table, self._is_ready = None, False
        self.summary.value = self.message.value = ""
        self.columns.withdraw()
        if not self.file.value:
            return
        self.summary.value = _paragraph("Reading…")
        self._saved_at = self._last_saved()
        refuse_large_file(Path(self.file.value))
        table = read_table(self.file.value, **self.reading.arguments())
        self.summary.value = _paragraph(self._what_was_read(table)) + preview(table)
        self.columns.offer(list(table))
        self.table = table
        self._check()

    def _what_was_read(self, table: pd.DataFrame) -> str:
        size = f"{counted(len(table), 'row')} and {counted(table.shape[1], 'column')}"
        options = "".join(
            f", with “{LABELS[name]}” set to {shown(name, value)}"
            for name, value in self.reading.arguments().items()
        )
        return f"Read {size} from “{Path(self.file.value).name}”{options}."

    def _last_saved(self) -> int:
        return Path(self.file.value).stat().st_mtime_ns

    def _check(self) -> None:
        self.message.value, self._is_ready = "", False
        if self.table is None:
            return
        if "y" not in self.columns.roles:
            self._say("Choose the “Target”: the column to predict.")
            return
        self.button.disabled = False
        task = self.search.arguments().get("task")
        findings = audit(**self.columns.rows(self.table), task=task)
        lines = [f"[{found.code}] {for_the_form(found.message)}" for found in findings]
        self._say(
            *self.columns.what_is_left_out(self.table), *(lines or ["No findings."])
        )
        self._is_ready = True

    def _run(self) -> None:
        from .result import result

        # A click may have waited behind a check that failed, or behind another click.
        if self._is_ready and self._last_saved() != self._saved_at:
            self._read()  # Or the printed code would not repeat this run.
        if self.table is None or not self._is_ready:
            return
        if self.report and self._choices() == self._reported_choices:
            return
        self.result.value, self.outdated.value, self.report = "", "", None
        self.message.value = ""
        self.button.description, self.button.disabled = "Running…", True
        report, code = self._select_model(self.table), self._chosen_code()
        source = [self._what_was_read(self.table)]
        source += self.columns.what_is_left_out(self.table)
        self.result.value = result(report, Path(self.file.value), source, code)
        self.report, self._reported_code = report, code
        self._reported_choices = self._choices()

    def _select_model(self, table: pd.DataFrame) -> Report:
        failure: BaseException | None = None
        # The output shows the progress bar, but would swallow an error or an interrupt.
        with self.progress, warnings.catch_warnings():
            # The report has a finding for this warning.
            warnings.filterwarnings("ignore", "This test set has already")
            try:
                report = select_model(
                    **self.columns.rows(table), **self.search.arguments()
                )
            except (Exception, KeyboardInterrupt) as error:
                failure = error
        self.progress.clear_output()
        if failure:
            raise failure
        return report


def _as_code(arguments: dict[str, object]) -> str:
    return "".join(f", {name}={value!r}" for name, value in arguments.items())


def _paragraph(text: str) -> str:
    return f'<p class="mathjax_ignore" style="line-height: 1.5">{escape(text)}</p>'
