"""What the form shows after a run: the report, two downloads and the code."""

import base64
import io
from dataclasses import replace
from html import escape

import joblib

from ... import Report
from .wording import for_the_form


def result(report: Report, code: str) -> str:
    """The report as HTML, with its advice in the form's terms."""
    findings = [replace(f, message=for_the_form(f.message)) for f in report.findings]
    report = replace(report, findings=findings)
    advice = "consider test_size=None"
    shown = report._repr_html_().replace(advice, for_the_form(advice))
    joblib.dump(report.model, model := io.BytesIO(), compress=3)
    return (
        f'<div class="jp-RenderedHTMLCommon" style="line-height: 1.5">{shown}'
        f"<p>Download {_link('report.html', report.to_html().encode())} and "
        f"{_link('model.joblib', model.getvalue())}. To repeat this run:</p>"
        f"<pre>{escape(code)}</pre></div>"
    )


def _link(name: str, content: bytes) -> str:
    address = (
        f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"
    )
    return f'<a download="{name}" href="{address}">{name}</a>'
