"""Reads the list of players, and one player's page, from the cache."""

from __future__ import annotations

import json
import sqlite3
from collections import Counter, defaultdict

from crokicam.figures.parameters import EVIDENCE
from crokicam.figures.views import MapMark
from crokicam.games import DEFAULT_GAME, game_named
from crokicam.stats.club import club_record
from crokicam.stats.duplicates import likely_duplicates
from crokicam.stats.ratings import Skill, skill_of
from crokicam.stats.schema import HAS_RESULT, IN_HALL, SET_ASIDE
from crokicam.stats.trends import player_figures
from crokicam.stats.views import (
    EventName,
    GameRecord,
    HeadToHead,
    MatchLine,
    PlayerList,
    PlayerPage,
    PlayerSummary,
    PlayersUndo,
    ShotMap,
)
from crokicam.store.roster import Player, Roster

LISTED_MATCHES = 10
LISTED_OPPONENTS = 20
RATING_POINTS = 120  # on its chart
_RESULTS = ("won", "lost", "drawn")


def everyone(sql: sqlite3.Connection, roster: Roster) -> list[Player]:
    """List all the players. A name that is spelled in several ways is shown as it was last written."""
    query = (
        "SELECT name, max(place) FROM seats INDEXED BY seats_in_matches"
        " WHERE key > '' AND outcome != ? AND reference IS NULL GROUP BY key UNION ALL SELECT name, NULL FROM people"
        " WHERE EXISTS (SELECT 1 FROM night_results WHERE night_results.reference = people.reference)"
    )
    return roster.with_names(name for name, _ in sql.execute(query, (SET_ASIDE,)))


def player_list(sql: sqlite3.Connection, roster: Roster, pending: int) -> PlayerList:
    places = sql.execute("SELECT place FROM matches WHERE is_unnamed ORDER BY place DESC LIMIT ?", (LISTED_MATCHES,))
    players = everyone(sql, roster)
    return PlayerList(
        players=tuple(_summary(sql, player) for player in players),
        duplicates=tuple((one.id, other.id) for one, other in likely_duplicates(sql, players)),
        unnamed=tuple(_match_line(sql, place, None) for (place,) in places.fetchall()),
        undo=_undo(roster),
        pending=pending,
    )


def _undo(roster: Roster) -> PlayersUndo | None:
    if roster.undoable is None:
        return None
    number, change, was = roster.undoable
    if change.kind == "deleted":
        return PlayersUndo(change=number, label="A player was deleted")
    verb = "merged into" if change.kind == "merged" else "renamed"
    return PlayersUndo(change=number, label=f"{was.name} was {verb} {change.players[0].name}")


def profile(
    sql: sqlite3.Connection, player: Player, others: list[Player], game: str | None, pending: int
) -> PlayerPage:
    summary = _summary(sql, player)
    game = game or (summary.games[0].game if summary.games else DEFAULT_GAME)
    own = "FROM seats WHERE key = :key AND game = :game"
    asked = {"key": player.key, "game": game}

    def column(query: str) -> list[bytes]:
        return [value for (value,) in sql.execute(query, asked)]

    def lines(condition: str) -> tuple[MatchLine, ...]:
        query = f"SELECT DISTINCT place {own} AND {condition} ORDER BY place DESC LIMIT {LISTED_MATCHES}"
        return tuple(_match_line(sql, place, player.key) for (place,) in sql.execute(query, asked).fetchall())

    sums = column(f"SELECT sums {own} AND sums NOT NULL ORDER BY place")
    others_sums = column(
        "SELECT sums FROM seats INDEXED BY seats_with_sums WHERE key != :key AND game = :game"
        f" AND sums NOT NULL ORDER BY place DESC LIMIT {EVIDENCE.others_parts}"
    )
    return PlayerPage(
        **dict(summary),
        game=game,
        figures=tuple(player_figures(game_named(game).statistics.figures, sums, others_sums)),
        ratings=_ratings(sql, player, game),
        maps=_maps(sql, player, game),
        head_to_head=_head_to_head(sql, player, others, game),
        recent=lines(f"outcome != '{IN_HALL}' AND (sums NOT NULL OR {HAS_RESULT})"),
        tally_label=game_named(game).hall.tally_label,
        club=club_record(sql, player.key, game),
        waiting=lines("outcome = 'waiting'"),
        pending=pending,
    )


def _summary(sql: sqlite3.Connection, player: Player) -> PlayerSummary:
    query = (
        "SELECT game, outcome, count(DISTINCT place), max(place) FROM seats WHERE key = ? AND outcome != ?"
        " GROUP BY game, outcome ORDER BY 4 DESC"
    )
    rows = sql.execute(query, (player.key, SET_ASIDE)).fetchall()
    results: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for game, outcome, count, _ in rows:
        results[game].update({outcome: count} if outcome in _RESULTS else {})
    games = (
        GameRecord(game=game, rating=skill_of(sql, player.key, game).view(), **each) for game, each in results.items()
    )
    started = _time_at(rows[0][3]) if rows else None
    return PlayerSummary(id=player.id, name=player.name, last_played=started, games=tuple(games))


def _ratings(sql: sqlite3.Connection, player: Player, game: str) -> tuple[tuple[int, int], ...]:
    last = skill_of(sql, player.key, game).matches
    query = "SELECT mu, sigma, matches FROM ratings WHERE key = ? AND game = ? AND (? - matches) % ? = 0 ORDER BY place"
    rows = sql.execute(query, (player.key, game, last, last // RATING_POINTS + 1))
    return tuple((skill.matches, skill.points) for skill in (Skill(), *(Skill(*row) for row in rows))) if last else ()


def _maps(sql: sqlite3.Connection, player: Player, game: str) -> tuple[ShotMap, ...]:
    query = (
        "SELECT marks FROM seats CROSS JOIN marks USING (place, seat) WHERE key = ? AND game = ?"
        " ORDER BY seats.place DESC LIMIT ?"
    )
    rows = sql.execute(query, (player.key, game, EVIDENCE.map_matches))
    latest_first = [mark for (text,) in rows for mark in reversed(json.loads(text))]
    maps = []
    for layer in game_named(game).statistics.layers:
        own = [mark for mark in latest_first if mark["layer"] == layer.key][: EVIDENCE.map_marks]
        marks = [MapMark.model_validate(mark) for mark in own]
        made, missed = (tuple(mark.mm for mark in marks if mark.made is is_made) for is_made in (True, False))
        finding = layer.finding(marks)
        maps.append(
            ShotMap(
                key=layer.key,
                label=layer.label,
                help=layer.help,
                made=made,
                missed=missed,
                finding=finding,
                hole_reach_mm=layer.hole_reach_mm,
            )
        )
    return tuple(maps)


def _head_to_head(sql: sqlite3.Connection, player: Player, others: list[Player], game: str) -> tuple[HeadToHead, ...]:
    query = (
        "SELECT other.key, own.outcome, count(*) FROM seats AS own"
        " CROSS JOIN seats AS other ON other.place = own.place AND other.seat % 2 != own.seat % 2"
        f" WHERE own.key = ? AND own.game = ? AND own.{HAS_RESULT} GROUP BY 1, 2"
    )
    results: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, outcome, count in sql.execute(query, (player.key, game)):
        results[key][outcome] = count
    opponents = [other for other in others if other.key in results and other.key != player.key]
    opponents.sort(key=lambda other: -results[other.key].total())
    return tuple(HeadToHead(id=each.id, name=each.name, **results[each.key]) for each in opponents[:LISTED_OPPONENTS])


def _match_line(sql: sqlite3.Connection, place: str, key: str | None) -> MatchLine:
    query = (
        "SELECT id, game, stand_ins, score, ended, NULL, NULL, NULL, id FROM matches WHERE place = :place UNION ALL"
        " SELECT coalesce(match, games.id), game, :stand_ins, points, NULL, tally, night, name, match"
        " FROM night_games AS games JOIN nights ON nights.id = night WHERE games.place = :place"
    )
    row = sql.execute(query, {"place": place, "stand_ins": json.dumps(["Unnamed"] * 2)}).fetchone()
    id, game, stand_ins, score, ended, tally, event, event_name, match = row
    seats = sql.execute("SELECT seat % 2, key, name, outcome FROM seats WHERE place = ? ORDER BY seat", (place,))
    names: tuple[list[str], list[str]] = ([], [])
    own_team = own_outcome = None
    for team, seat_key, name, outcome in seats:
        names[team].extend(filter(None, [name]))
        if seat_key == key:
            own_team, own_outcome = team, outcome
    first, second = (" & ".join(side) or stand_in for side, stand_in in zip(names, json.loads(stand_ins), strict=True))
    return MatchLine(
        id=id,
        game=game,
        started=_time_at(place),
        names=(first, second),
        team=own_team,
        outcome=own_outcome,
        score=json.loads(score) if score else None,
        ended=ended,
        tally=json.loads(tally) if tally else None,
        event=event and EventName(id=event, name=event_name),
        has_report=match is not None,
    )


def _time_at(place: str) -> str:
    return place[: place.index("Z") + 1]
