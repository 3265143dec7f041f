"""A tournament's results as one web page that needs no other file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from crokicam.hall.markup import FIGURE, NOTE, TEXT, Html, figure, joined, link, page, score, table, tag
from crokicam.hall.views import FixtureView, GroupView, StageView, TournamentView

NameOf = Callable[[Iterable[int]], str]  # some entrants' names, with any links


def results_page(view: TournamentView, pages: Mapping[str, str] | None = None, navigation: Sequence[str] = ()) -> str:
    """Write an event's page. `pages` has the address of each player's own page, by their id."""
    linked = {
        entrant.id: joined((link((pages or {}).get(each.id or ""), each.name) for each in entrant.players), " & ")
        for entrant in view.entrants
    }

    def name_of(side: Iterable[int]) -> str:
        return joined((linked[entrant] for entrant in side), " & ")

    parts = []
    if view.champion:
        winners = (each.entrant for each in view.placings if each.place == 1)
        parts.append(tag("p", "Champion: ", tag("b", name_of(winners)), kind="champion"))
    if view.placings and len(view.stages) > 1:
        rows = ((str(each.place), name_of([each.entrant])) for each in view.placings)
        parts.append(tag("details", tag("summary", "Final placings"), table((("", NOTE), ("Name", TEXT)), rows)))
    for stage in reversed(view.stages):
        parts += _stage(stage, name_of)
    subtitle = f"{view.settings.game.capitalize()} · {len(view.entrants)} entrants · {view.day}"
    return page(view.settings.name, subtitle, parts, navigation)


def _remark_on(game: FixtureView) -> str:
    """Return what is said beside a result: its tally, or how it was decided."""
    assert game.result
    if any(game.result.forfeit):
        return "Forfeit"
    shoot_out = "" if game.result.shoot_out is None else f"{game.names[game.result.shoot_out]} won the shoot-out"
    return " · ".join(filter(None, (score(game.result.twenties), shoot_out)))


def _stage(stage: StageView, name_of: NameOf) -> Iterator[Html]:
    yield tag("h2", stage.name)
    for group in stage.groups:
        if group.standings:
            yield joined([tag("h3", group.name) if group.name else "", _standings(stage, group, name_of)])
    is_knockout = stage.kind == "knockout"
    rows = []
    for game in (each for sitting in stage.sittings for each in sitting.fixtures if each.status != "struck_out"):
        if game.result:
            place = game.label if is_knockout else " · ".join(filter(None, (game.sitting, game.label)))
            first, second = map(name_of, game.sides)
            rows.append((place, first, score(game.result.points), second, _remark_on(game)))
    points, tally = "Games" if stage.scoring.counts_games else "Points", stage.scoring.tally_label
    columns = ("", NOTE), ("", TEXT), (points, FIGURE), ("", TEXT), (tally, NOTE)
    games = table(columns, rows[:: -1 if is_knockout else 1])
    yield games if is_knockout else tag("details", tag("summary", "Every game"), games)


def _standings(stage: StageView, group: GroupView, name_of: NameOf) -> str:
    rows = (
        (
            str(each.rank),
            joined([name_of([each.entrant]), " (withdrew)" * each.has_withdrawn]),
            *map(figure, (each.games, *each.figures)),
            each.decided_by or "",
        )
        for each in group.standings
    )
    figures = ((heading, FIGURE) for heading in ("Games", *stage.columns))
    return table((("", FIGURE), ("Name", TEXT), *figures, ("Decided by", NOTE)), rows)
