"""Write a report's sections as text or as HTML. Users' text stays text in both."""

import io
import textwrap
import warnings
from html import escape
from platform import python_version
from urllib.parse import quote

import pandas as pd

from .._checks.finding import Finding
from .lines import Answer, Fact, Line, Picture, Section, Table
from .plots import PIXELS_PER_INCH

_TEXT_WIDTH = 80
_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><style>
body {{font: 16px/1.45 system-ui, sans-serif; max-width: 46em; margin: 1em auto;
  padding: 0 1em; overflow-wrap: anywhere}}
h1 {{font-size: 1.4em}} h2 {{font-size: 1.15em; margin: 1.2em 0 .3em; break-after: avoid}}
table {{border-collapse: collapse; margin: .2em 0 .7em; font-size: .9em}}
th, td {{padding: .2em .6em; border-bottom: 1px solid #ccc; overflow-wrap: normal}}
th {{text-align: left}} tr {{break-inside: avoid}} main > div {{margin-top: .3em}}
/* A shadow shows that a table goes on to the right, until it is scrolled to its end. */
div[tabindex] {{background: linear-gradient(#fff, #fff) right / 1em 100% no-repeat local,
  linear-gradient(to left, #0005, #0000) right / 1em 100% no-repeat}}
/* Paper cannot scroll, so the names above a wide table stand upright. */
@media print {{body {{font-size: 10.5pt}} div[tabindex] {{background: none}}
  tr:has(th:nth-child(6)) th + th {{writing-mode: vertical-rl; max-height: 12em}}}}
</style></head><body><main><h1>{title}</h1>
{body}<p>Made with Python {python}.</p></main></body></html>
"""
_ANSWER_STYLE = (
    "margin: .3em 0; padding-left: .6em; font-size: 1.1em; border-left: 4px solid #07B"
)
_SERIOUS_STYLE = "margin: .4em 0; padding-left: .7em; border-left: 4px solid #D55E00"
_NOTE_STYLE = "margin: .2em 0 .4em 1em; font-size: .9em"
_MARKED_STYLE = "font-weight: bold; background: #0072B226"
_CAPTION_STYLE = "margin-top: .5em; font-style: italic; break-after: avoid"


def as_text(sections: list[Section]) -> str:
    """The sections under their headings, with an empty line between them."""
    return "\n\n".join(
        "\n".join(
            [
                f"== {section.heading} ==",
                *(
                    _line_as_text(line)
                    for line in section.lines
                    if not isinstance(line, Picture)
                ),
            ]
        )
        for section in sections
    )


def as_html(sections: list[Section], method: str) -> str:
    """The report for a notebook, whose own headings it must not join."""
    body = "".join(
        f'<div style="margin-top: .8em; font-size: 1.1em"><strong>{section.heading}</strong></div>'
        + "".join(map(_line_as_html, section.lines))
        for section in sections
    )
    # The classes keep MathJax from reading a column named $x$ as maths.
    return (
        f'<div class="cvh-report tex2jax_ignore mathjax_ignore">{body}'
        f"<details><summary>Method</summary><p>{escape(method)}</p></details></div>"
    )


def as_page(title: str, sections: list[Section], method: str) -> str:
    """The report as a whole page, which needs no other file."""
    body = "".join(
        f"<h2>{section.heading}</h2>{''.join(map(_line_as_html, section.lines))}\n"
        for section in [*sections, Section("Method", [method])]
    )
    return _PAGE.format(title=escape(title), body=body, python=python_version())


def _line_as_text(line: Answer | Fact | Table | Finding | str) -> str:
    match line:
        case Table(caption, header, rows):
            table = pd.DataFrame(rows, columns=header).to_string(index=False)
            return f"{_wrapped(caption)}\n{table}"
        case Fact(name, text):
            return _wrapped(f"{name}: {text}", following="  ")
        case Finding():
            return _wrapped(str(line), first="  ", following="    ")
        case Answer(text):
            return _wrapped(text)
    return _wrapped(line)


def _wrapped(text: str, first: str = "", following: str = "") -> str:
    return textwrap.fill(
        text,
        _TEXT_WIDTH,
        initial_indent=first,
        subsequent_indent=following,
        break_on_hyphens=False,
    )


def _line_as_html(line: Line) -> str:
    match line:
        case Answer(text):
            return f'<div style="{_ANSWER_STYLE}">{escape(text)}</div>'
        case Fact(name, text):
            return f"<div><strong>{escape(name)}:</strong> {escape(text)}</div>"
        case Table():
            return (
                f'<div style="{_CAPTION_STYLE}">{escape(line.caption)}</div>'
                f'<div style="overflow-x: auto" tabindex="0">{_table_as_html(line)}</div>'
            )
        case Picture():
            size = f"width: 100%; max-width: {line.inches[0] * PIXELS_PER_INCH:.0f}px"
            return (
                f'<div style="{_CAPTION_STYLE}">{escape(line.caption)}</div>'
                f'<div><img alt="{escape(line.caption)}" style="{size}" '
                f'src="data:image/svg+xml,{quote(_svg(line), safe=" =:/;,()")}"></div>'
            )
        case Finding(code, _, message):
            style = _SERIOUS_STYLE if line.is_serious else _NOTE_STYLE
            return f'<div style="{style}"><code>[{code}]</code> {escape(message)}</div>'
    return f"<div>{escape(line)}</div>"


def _table_as_html(table: Table) -> str:
    def cell(text: str, place: tuple[int, int]) -> str:
        style = f' style="{_MARKED_STYLE}"' if place in table.marked else ""
        return f"<td{style}>{escape(text)}</td>"

    header = "".join(f"<th>{escape(name)}</th>" for name in table.header)
    rows = "".join(
        f"<tr>{''.join(cell(text, (i, j)) for j, text in enumerate(row))}</tr>"
        for i, row in enumerate(table.rows)
    )
    return (
        '<table class="dataframe" style="margin-left: 0">'
        f"<thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>"
    )


def _svg(picture: Picture) -> str:
    """The plot with its words as text, so that the browser draws any script."""
    import matplotlib as mpl
    from matplotlib.figure import Figure

    with (
        mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "cvhelpers"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings(
            "ignore", "Glyph .* missing|Matplotlib currently does not"
        )
        figure = Figure(figsize=picture.inches, layout="constrained")
        picture.plot(ax=figure.subplots())
        figure.savefig(svg := io.StringIO(), format="svg", metadata={"Date": None})
    return svg.getvalue()
