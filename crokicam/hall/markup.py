"""The parts of an exported web page. Text is escaped unless it is `Html` already."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape

STYLE = """
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.4 system-ui, sans-serif; color: #182226 }
h1 { margin-bottom: 0; overflow-wrap: anywhere } h2 { margin-top: 2.5rem } h1 + p, th, .note { color: #5b6b72 }
a { color: #0b5c8a; text-decoration: none } a:hover { text-decoration: underline } nav a { margin-right: 1rem }
.champion { padding: 1rem; border-radius: .6rem; background: #ffc24b; font-size: 1.4rem } .champion a { color: inherit }
.scroll { overflow-x: auto } table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .35rem .5rem; border-bottom: 1px solid #dde3e5; text-align: left; overflow-wrap: break-word }
th, .note { font-size: .85rem; font-weight: 500 } .figure { text-align: right; white-space: nowrap }
s { color: #5b6b72 } summary { margin: 1rem 0; font-weight: 600; cursor: pointer }
@media (max-width: 30rem) { body { padding: 0 .6rem; font-size: .9rem } th, td { padding: .35rem .25rem } }
"""
TEXT, FIGURE, NOTE = "", "figure", "note"  # the kinds of column


class Html(str):
    __slots__ = ()


def joined(parts: Iterable[str], between: str = "") -> Html:
    return Html(escape(between).join(part if isinstance(part, Html) else escape(part) for part in parts))


def tag(name: str, *content: str, kind: str = "") -> Html:
    attributes = f' class="{kind}"' if kind else ""
    return Html(f"<{name}{attributes}>{joined(content)}</{name}>")


def link(address: str | None, text: str) -> str:
    """Make a link, or return the text alone if there is no address."""
    return Html(f'<a href="{escape(address)}">{escape(text)}</a>') if address else text


def score(pair: Sequence[int] | None) -> str:
    return "\u2013".join(map(str, pair or ()))


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}".removesuffix(".0")


def table(columns: Sequence[tuple[str, str]], rows: Iterable[Sequence[str]]) -> Html:
    """Make a table. Each column is given as its heading and its kind."""

    def line(name: str, cells: Iterable[str]) -> Html:
        return tag("tr", *(tag(name, cell, kind=kind) for (_, kind), cell in zip(columns, cells, strict=True)))

    lines = line("th", (heading for heading, _ in columns)), *(line("td", row) for row in rows)
    return tag("div", tag("table", joined(lines, "\n")), kind="scroll")


def page(title: str, subtitle: str, body: Iterable[str], navigation: Sequence[str] = ()) -> str:
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    top = *([tag("nav", *navigation)] if navigation else []), tag("h1", title), tag("p", subtitle)
    content = joined((*top, *body), "\n")
    return f'<!doctype html><html lang="en">{head}{tag("title", title)}<style>{STYLE}</style>\n{content}\n</html>\n'
