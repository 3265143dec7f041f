"""A tournament's results as files for other programs."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from itertools import compress

from crokicam.errors import CrokicamError
from crokicam.games.hall import PlayedGame
from crokicam.hall import words
from crokicam.hall.cards_file import BETWEEN_NAMES, COLUMNS, EVENT_COLUMNS
from crokicam.hall.tournament import Tournament
from crokicam.hall.views import TournamentView
from crokicam.store.exports import csv_lines

Cell = str | int | float
FINAL_PLACINGS = "Final placings"


def games_csv(view: TournamentView) -> str:
    """Write a row for each result, with all that `crokicam standings` needs to rank each pool again."""
    rows: list[Sequence[Cell]] = [("stage", "pool", "game", "board", *COLUMNS, "forfeit", *EVENT_COLUMNS)]
    rules = f"{view.settings.game} {view.settings.preset}"
    for stage in view.stages:
        for sitting in stage.sittings:
            byes = BETWEEN_NAMES.join(sitting.byes)  # on the rotation's first row
            for game in sitting.fixtures:
                if (result := game.result) and game.status != "struck_out":
                    place = stage.name, game.label, game.sitting, game.board
                    absent = " and ".join(compress(game.names, result.forfeit))
                    shoot_out = "" if result.shoot_out is None else game.names[result.shoot_out]
                    scores = *result.points, *(result.twenties or ("", ""))
                    rows.append((*place, *game.names, *scores, absent, shoot_out, byes, rules))
                    byes = ""
    return "".join(csv_lines(rows))


def standings_csv(view: TournamentView) -> str:
    """Write every pool's table, and then the final placings of an event that is over."""
    columns = (criterion.replace("-", "_") for criterion in view.settings.columns)
    rows: list[Sequence[Cell]] = [
        ("stage", "pool", "rank", "name", "games", "byes", *columns, "decided_by", "withdrawn")
    ]
    for stage in view.stages:
        for group in stage.groups:
            for each in group.standings:
                figures = (int(figure) if figure.is_integer() else figure for figure in each.figures)
                remarks = each.decided_by or "", "yes" if each.has_withdrawn else "no"
                rows.append((stage.name, group.name, each.rank, each.name, each.games, each.byes, *figures, *remarks))
    withdrawn = {each.id for each in view.entrants if each.has_withdrawn}
    for placed in view.placings:
        rest = *[""] * (len(rows[0]) - 5), "yes" if placed.entrant in withdrawn else "no"
        rows.append((FINAL_PLACINGS, "", placed.place, placed.name, *rest))
    return "".join(csv_lines(rows))


def in_notation(tournament: Tournament, file_name: str) -> str:
    """Write every game that was played in one of the game's own notations."""
    settings = tournament.settings
    if file_name not in settings.hall_game.notations:
        raise CrokicamError("bad_format", f"An event of {settings.game} has no such export. Export CSV instead.")
    written = settings.hall_game.notations[file_name].write(settings.name, played_games(tournament))
    return json.dumps(written, ensure_ascii=False, indent=1) + "\n"


def played_games(tournament: Tournament) -> Iterator[PlayedGame]:
    """Yield each result in the order of the draw, less forfeits."""
    titles = [words.sitting_titles(tournament, stage) for stage in tournament.stages]
    for stage, at, fixture, result in tournament.played():
        pool = words.group_name(stage, fixture.group)
        occasion = tournament.settings.stage_name(stage.index), pool, titles[stage.index][at]
        yield PlayedGame(
            id=tournament.game_id(fixture),
            occasion=", ".join(filter(None, occasion)),
            ended_at=tournament.progress[fixture.id].ended_at,
            rules=tournament.scoring(stage).rules,
            players=tuple(map(tournament.players_of, fixture.sides)),
            winner=result.winner,
            rounds=result.rounds,
        )
