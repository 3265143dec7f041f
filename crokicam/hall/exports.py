"""A tournament's results as files for other programs."""

from __future__ import annotations

import csv
import io
import json
import uuid
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version

from pydantic import JsonValue

from crokicam.errors import CrokicamError
from crokicam.games.crokinole.match import notation
from crokicam.hall import words
from crokicam.hall.cards_file import COLUMNS
from crokicam.hall.events import Fixture
from crokicam.hall.results import Result
from crokicam.hall.tournament import Stage, Tournament
from crokicam.hall.views import TournamentView
from crokicam.store.exports import as_text
from rules import crokinole
from rules.series import leader

Cell = str | int | float


def games_csv(view: TournamentView) -> str:
    """A row for each result, in the columns that `crokicam standings` reads."""
    rows: list[Sequence[Cell]] = [("stage", "pool", "game", "board", *COLUMNS, "forfeit")]
    for stage in view.stages:
        for game in (each for sitting in stage.sittings for each in sitting.fixtures):
            if (result := game.result) and game.status != "struck_out":
                place = stage.name, game.label, game.sitting, game.board
                absent = " and ".join(
                    name for name, is_absent in zip(game.names, result.forfeit, strict=True) if is_absent
                )
                rows.append((*place, *game.names, *result.points, *(result.twenties or ("", "")), absent))
    return _csv(rows)


def standings_csv(view: TournamentView) -> str:
    columns = (column.lower().replace(" ", "_").replace("20s", "twenties") for column in view.stages[0].columns)
    rows: list[Sequence[Cell]] = [
        ("stage", "pool", "rank", "name", "games", "byes", *columns, "decided_by", "withdrawn")
    ]
    for stage in view.stages:
        for group in stage.groups:
            for each in group.standings:
                figures = (int(figure) if figure.is_integer() else figure for figure in each.figures)
                remarks = each.decided_by or "", "yes" if each.has_withdrawn else "no"
                rows.append((stage.name, group.name, each.rank, each.name, each.games, each.byes, *figures, *remarks))
    return _csv(rows)


def _csv(rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    # Excel needs the byte-order mark to read names as UTF-8.
    return f"\ufeff{text.getvalue()}"


def notation_batch(tournament: Tournament) -> str:
    """Every game that was played, as a Crokinole Match Notation batch."""
    if tournament.settings.game != "crokinole":
        raise CrokicamError("bad_format", "Crokinole Match Notation holds only crokinole. Export CSV instead.")
    batch = {
        "cmn": notation.VERSION,
        "batch": True,
        "event": {"name": tournament.settings.name},
        "source": {"app": "crokicam", "version": version("crokicam")},
        "matches": [match for stage in tournament.stages for match in _matches_of(tournament, stage)],
    }
    return json.dumps(batch, ensure_ascii=False, indent=1) + "\n"


def _matches_of(tournament: Tournament, stage: Stage) -> Iterator[dict[str, JsonValue]]:
    for title, sitting in zip(words.sitting_titles(tournament, stage), stage.sittings, strict=True):
        for fixture in sitting.fixtures:
            if (result := tournament.result_of(stage, fixture)) and tournament.is_contested(stage, fixture):
                place = tournament.settings.stage_name(stage.index), words.group_name(stage, fixture.group), title
                yield {
                    "id": str(uuid.uuid5(uuid.UUID(tournament.id), fixture.id)),
                    "event": {"name": tournament.settings.name, "round": ", ".join(filter(None, place))},
                    "match": _match(tournament, stage, fixture, result),
                }


def _match(tournament: Tournament, stage: Stage, fixture: Fixture, result: Result) -> JsonValue:
    """The notation has no place for a card's totals, so a game that was not kept round by round has only its winner."""
    rules = tournament.scoring(stage).rules
    assert isinstance(rules, crokinole.Rules)
    rounds: list[JsonValue] = []
    for played in result.rounds:
        known = {name: pair for name, pair in (("scores", played.totals), ("twenties", played.twenties)) if pair}
        rounds.append({"winner": leader(played.awarded), **{name: [*pair] for name, pair in known.items()}})
    return {
        "date": tournament.progress[fixture.id].ended_at,
        "format": "singles" if rules.players == 2 else "doubles",
        "teams": [{"players": [{"name": name} for name in tournament.players_of(side)]} for side in fixture.sides],
        **notation.game_format(rules),
        "winner": result.winner,
        "games": rounds,
    }
