"""Small pieces of HTML. Whatever comes from a user's table passes through `text`."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from ...terminal import printable
from ..evaluation.wording import TextTable
from ..output import shorten

GREY = 7  # the last of page.html's colours


class Bar(NamedTuple):
    name: str
    length: float
    figure: str


def text(value: object, length: int = 400) -> str:
    """A user's text, which a browser will show and not obey."""
    return escape(printable(shorten(str(value), length)))


def card(title: str, content: str) -> str:
    return f"<figure class=card><h3>{text(title, 60)}</h3>{content}</figure>\n"


def table_card(table: TextTable) -> str:
    """A table of text, or nothing if it has no rows."""
    if not table.rows:
        return ""
    rows = [table_row(name, (f"<td>{text(cell)}" for cell in cells)) for name, *cells in table.rows]
    return card(table.title, html_table(table.header, rows))


def html_table(header: list[str], rows: Iterable[str], style: str = "figures") -> str:
    head = "".join(f"<th scope=col>{text(name)}" for name in header)
    return f"<div class=scroll><table class={style}><tr>{head}{''.join(rows)}</table></div>"


def table_row(name: str, cells: Iterable[str]) -> str:
    """The name is text, and the cells are HTML."""
    return f"<tr><th scope=row>{text(name)}{''.join(cells)}"


def bars(entries: list[Bar], colour: int) -> str:
    longest = max(bar.length for bar in entries) or 1
    items = [
        f'<li style="--share:{bar.length / longest:.2f}">'
        f"<span>{text(bar.name, 60)}</span><span>{bar.figure}</span>"
        for bar in entries
    ]
    return f'<ol class="strengths c{colour}">{"".join(items)}</ol>'
