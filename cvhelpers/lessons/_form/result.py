"""What the form shows after a run: the report, where it is saved, downloads and the code."""

import base64
import io
from dataclasses import replace
from html import escape
from pathlib import Path

import joblib

from ... import Finding, Report
from ..._display import phrases
from ..._display.lines import Line, Section
from ..._display.render import as_html, as_page
from ..._display.sections import sections
from .upload import keep
from .wording import for_the_form


def result(report: Report, file: Path, source: list[str], code: str) -> str:
    """Save the report beside the file, and return it as HTML.

    ``source`` says how the file became the rows of the run.
    """
    method = " ".join([*source, report.method])
    title = f"Predicting {phrases.target(report)} in {file.name}"
    page = as_page(title, _sections(report, source, is_whole=True), method).encode()
    joblib.dump(report.model, model := io.BytesIO(), compress=3)
    return (
        '<div class="jp-RenderedHTMLCommon mathjax_ignore" style="line-height: 1.5">'
        f"{as_html(_sections(report, source, is_whole=False), method)}"
        f"<p>{escape(_save(page, file))} Download {_link('report.html', page)} and "
        f"{_link('model.joblib', model.getvalue())}. To repeat this run:</p>"
        f"<pre>{escape(code)}</pre></div>"
    )


def _sections(report: Report, source: list[str], is_whole: bool) -> list[Section]:
    worded = [
        Section(section.heading, [*map(_worded, section.lines)])
        for section in sections(report, is_whole)
    ]
    place = [section.heading for section in worded].index("Data")
    return [*worded[:place], Section("File", [*source]), *worded[place:]]


def _worded(line: Line) -> Line:
    if isinstance(line, Finding):
        return replace(line, message=for_the_form(line.message))
    return for_the_form(line) if isinstance(line, str) else line


def _save(page: bytes, file: Path) -> str:
    """A reload of the browser's page would lose the report."""
    draft = file.with_name(f"{file.name}.report.part")
    try:
        draft.write_bytes(page)
        path = keep(draft, file.with_name(f"{file.stem} report.html"))
    except OSError as error:
        return f"The report could not be saved ({error.strerror}), so keep a copy."
    return f"The report is saved as “{path.as_posix()}”."


def _link(name: str, content: bytes) -> str:
    address = (
        f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"
    )
    return f'<a download="{name}" href="{address}">{name}</a>'
