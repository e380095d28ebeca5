"""Outputs that look the same in Jupyter and in the book.

Whatever comes from data is escaped and fenced off from MathJax, so a user's text stays text.
"""

import base64
import inspect
import io
import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from wsi_lib import plots
from wsi_lib.report.wording import count as count  # chapters need it for their sentences
from wsi_lib.senses import Senses
from wsi_lib.uses import Use, Uses


def _html(markup: str, kind: str) -> None:
    block = f'<div class="wsi-{kind} tex2jax_ignore mathjax_ignore">{markup}</div>'
    display({"text/html": block}, raw=True)


def _sentence(template: str, values: Sequence[object]) -> str:
    marked = escape(template, quote=False)
    for mark, tag in ((r"\*\*", "strong"), (r"\*", "em"), ("`", "code")):
        marked = re.sub(f"{mark}(.+?){mark}", rf"<{tag}>\1</{tag}>", marked)
    return marked.format(*(v if pd.api.types.is_number(v) else escape(str(v)) for v in values))


def say(template: str, *values: object) -> None:
    """A computed sentence. The template may use `**`, `*` and backticks; values fill its `{}`."""
    _html(f"<p>{_sentence(template, values)}</p>", "say")


def note(template: str, *values: object) -> None:
    """As `say`, set apart: for what the reader must not miss."""
    style = f"border-left:4px solid {plots.COLOURS[1]};padding:.4em .8em"
    _html(f'<p style="{style}">{_sentence(template, values)}</p>', "note")


def remark(condition: object, text: str, answer: str = "") -> None:
    """Prose in Markdown that is there only if `condition` holds, as is the output it speaks of.

    `answer` is folded under it. Neither may hold text from the data: that is for `say`.
    """
    if condition:
        folded = (
            f"\n\n<details><summary>Answer</summary>\n\n{inspect.cleandoc(answer)}\n\n</details>"
        )
        display({"text/markdown": inspect.cleandoc(text) + folded * bool(answer)}, raw=True)


def source(*functions: Callable[..., Any]) -> None:
    """The library's own source of each function or class."""
    formatter = HtmlFormatter()  # with classes, which light and dark themes colour
    for function in functions:
        code = highlight(textwrap.dedent(inspect.getsource(function)), PythonLexer(), formatter)
        _html(f"<small>From <code>{function.__module__}</code></small>{code}", "source")


def table(frame: pd.DataFrame, caption: str = "", digits: int = 2, rows: int = 30) -> None:
    """The first `rows` rows of a table. An index that only counts the rows is left out."""
    markup = frame.head(rows).to_html(
        index=not isinstance(frame.index, pd.RangeIndex) or frame.index.name is not None,
        float_format=f"{{:z,.{digits}f}}".format,
        na_rep="–",
        border=0,
        classes="wsi-numbers" if all(map(pd.api.types.is_numeric_dtype, frame.dtypes)) else None,
    )
    if len(frame) > rows:
        caption += f" The first {rows} of {len(frame):,} rows."
    _html(_caption(caption) + markup, "table")


def _caption(text: str) -> str:
    return f'<p class="wsi-caption">{escape(text)}</p>' if text else ""


def _clip(text: str, width: int) -> str:
    """The start of `text`, cut between words where it has any."""
    return (
        text if len(text) <= width else (text[:width].rpartition(" ")[0] or text[:width]) + "\xa0…"
    )


def _line(use: Use, width: int) -> str:
    if use.span is None:
        return escape(_clip(use.text, 2 * width))
    left, right = _clip(use.left[::-1], width)[::-1], _clip(use.right, width)
    return f"{escape(left)}<strong>{escape(use.target)}</strong>{escape(right)}"


def _rows(rows: Iterable[Iterable[str]], header: Iterable[str], caption: str) -> None:
    def row(cells: Iterable[str], tag: str) -> str:
        return "".join(f'<{tag} style="text-align:left">{cell}</{tag}>' for cell in cells)

    head = f"<thead><tr>{row(map(escape, header), 'th')}</tr></thead>"
    body = "".join(f"<tr>{row(cells, 'td')}</tr>" for cells in rows)
    _html(f"{_caption(caption)}<table>{head}<tbody>{body}</tbody></table>", "table")


def concordance(
    uses: Iterable[Use], caption: str = "", rows: int = 8, width: int = 70, **columns: Iterable[Any]
) -> None:
    """The first `rows` uses with the target in bold. Each keyword adds a column, a value a use."""
    lines = [
        [str(n), _line(use, width), *(escape(str(value)) for value in values)]
        for n, use, *values in zip(range(1, rows + 1), uses, *columns.values(), strict=False)
    ]
    if len(lines) == 1 and not (columns or caption):
        _html(f"<blockquote>{lines[0][1]}</blockquote>", "say")
        return
    _rows(lines, ["", "use", *(name.replace("_", " ") for name in columns)], caption)


def senses(uses: Uses, found: Senses, caption: str = "", examples: int = 2, rows: int = 8) -> None:
    """The largest senses, each with its colour, size, terms and most typical uses."""
    lines = []
    for k in range(min(rows, found.n_senses)):
        members = (found.labels == k).nonzero()[0]
        typical = found.examples[k] if found.examples else members
        swatch = f'<span style="color:{plots.colour(k)}">■</span>&nbsp;{escape(found.names[k])}'
        terms = ", ".join(found.terms[k][:5]) if found.terms else ""
        texts = "".join(f"<div>{_line(uses[i], 50)}</div>" for i in typical[:examples])
        lines.append([swatch, str(len(members)), f"<em>{escape(terms)}</em>", texts])
    if found.n_senses > rows:
        caption += f" The largest {rows} of {found.n_senses} senses."
    _rows(lines, ["sense", "uses", "terms", "typical uses"], caption)


def figure(drawing: Figure | Axes, caption: str, alt: str) -> None:
    """A figure with its caption, and with `alt` for readers who cannot see it."""
    whole = drawing.get_figure(root=True)
    assert whole is not None
    plots.plain_log_ticks(whole)
    png = io.BytesIO()
    whole.savefig(png, format="png", metadata={"Software": None})
    plt.close(whole)
    image = (
        f'<img src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}" '
        f'alt="{escape(alt)}" width="{whole.get_figwidth() * 96:.0f}" style="max-width:100%">'
    )
    _html(f"<figure>{image}<figcaption>{escape(caption)}</figcaption></figure>", "figure")
