"""A tournament's results as one web page that needs no other file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from crokicam.hall.views import FixtureView, GroupView, StageView, TournamentView

STYLE = """
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.4 system-ui, sans-serif; color: #182226 }
h1 { margin-bottom: 0 } h2 { margin-top: 2.5rem } h1 + p, th, td.note { color: #5b6b72 }
.champion { padding: 1rem; border-radius: .6rem; background: #ffc24b; font-size: 1.4rem }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .35rem .5rem; border-bottom: 1px solid #dde3e5; text-align: left; overflow-wrap: break-word }
th, td.note { font-size: .85rem; font-weight: 500 } .figure { text-align: right; white-space: nowrap }
summary { margin: 1rem 0; font-weight: 600; cursor: pointer }
"""


def results_page(view: TournamentView) -> str:
    settings = view.settings
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(settings.name)}</title><style>{STYLE}</style><h1>{escape(settings.name)}</h1>",
        f"<p>{settings.game.capitalize()} · {len(view.entrants)} entrants · {view.day}</p>",
    ]
    if view.champion:
        parts.append(f'<p class="champion">Champion: <b>{escape(view.champion)}</b></p>')
    for stage in reversed(view.stages):
        parts += _stage(stage)
    return "\n".join(parts) + "\n</html>\n"


def _stage(stage: StageView) -> Iterator[str]:
    yield f"<h2>{escape(stage.name)}</h2>"
    for group in stage.groups:
        if group.standings:
            yield (f"<h3>{escape(group.name)}</h3>" if group.name else "") + _standings(stage, group)
    is_knockout = stage.kind == "knockout"
    games = [each for sitting in stage.sittings for each in sitting.fixtures if each.status != "struck_out"]
    rows = [_game_row(each, is_knockout) for each in games if each.result]
    headings = "", "", "Games" if stage.scoring.counts_games else "Points", "", "20s" * stage.scoring.has_twenties
    table = _table(headings, ("note", "", "figure", "", "note"), rows[:: -1 if is_knockout else 1])
    yield table if is_knockout else f"<details><summary>Every game</summary>{table}</details>"


def _standings(stage: StageView, group: GroupView) -> str:
    rows = (
        (
            str(each.rank),
            each.name + " (withdrew)" * each.has_withdrawn,
            *(f"{figure:g}" for figure in (each.games, *each.figures)),
            each.decided_by or "",
        )
        for each in group.standings
    )
    kinds = "figure", "", *["figure"] * (1 + len(stage.columns)), "note"
    return _table(("", "Name", "Games", *stage.columns, "Decided by"), kinds, rows)


def _game_row(game: FixtureView, is_knockout: bool) -> Sequence[str]:
    assert game.result
    points, twenties = ("\u2013".join(map(str, pair or ())) for pair in (game.result.points, game.result.twenties))
    place = game.label if is_knockout else " · ".join(filter(None, (game.sitting, game.label)))
    return place, game.names[0], points, game.names[1], "Forfeit" if any(game.result.forfeit) else twenties


def _table(headings: Sequence[str], kinds: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """`kinds` has a class for each column."""

    def line(tag: str, cells: Sequence[str]) -> str:
        marked = (f'<{tag} class="{kind}">{escape(cell)}</{tag}>' for kind, cell in zip(kinds, cells, strict=True))
        return f"<tr>{''.join(marked)}</tr>\n"

    return f"<table>\n{line('th', headings)}{''.join(line('td', row) for row in rows)}</table>"
