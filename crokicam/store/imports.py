"""Matches from a file: crokicam's own JSON, or a game's notation."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from crokicam.errors import CrokicamError
from crokicam.games import GAMES, game_named
from crokicam.keys import plain_key
from crokicam.match import Match
from crokicam.match.events import Colours, EndMatch, Names, Warn
from crokicam.match.header import JSON_VERSION
from crokicam.match.values import Colour, Level, Loose, Name, Players, RoundSummary, Side, checked
from crokicam.store.log import match_from_json

# A game with every shot's trail is under 1 MB.
FILE_LIMIT_BYTES = 50 * 1024 * 1024
EVENT_LIMIT = 20_000
ROUND_LIMIT = 1000

# The keys whose values are words of ours, which mean the same in any letter case. Names are left as they are.
_WORDS = frozenset(
    {"id", "game", "type", "foul", "touching", "status", "ended", "format", "pocketed", "off_board", "returned"}
)
_SPACE = re.compile(r"\s*")


class _Team(Loose):
    players: Players = ()
    colour: Name | None = None
    rgb: tuple[Level, Level, Level] | None = None


class _Named(Loose):
    teams: tuple[_Team, _Team] | None = None
    board: Name | None = None


class _Summary(Loose):
    """The JSON that `show` and `replay` print, which has no events."""

    teams: tuple[_Team, _Team] = (_Team(), _Team())
    rounds: Annotated[list[dict[str, Any]], Field(max_length=ROUND_LIMIT)]
    status: Name = ""
    ended: Name | None = None
    winner: Side | None = None


def read_matches(text: str, name: str) -> list[Match]:
    """The matches in a file's text: one, a list of them, or one after another. One bad match refuses them all."""
    try:
        documents = list(_documents(text))
    except json.JSONDecodeError as error:
        cause = f"{error.msg} at line {error.lineno}, column {error.colno}"
        advice = "Import a match exported as json or cmn."
        raise CrokicamError("bad_import", f"{name}: This is not JSON, or it is cut off ({cause}). {advice}") from None
    except (RecursionError, ValueError):
        raise CrokicamError("bad_import", f"{name}: Its JSON is nested too deeply or holds a vast number.") from None
    if not documents:
        raise CrokicamError("bad_import", f"{name}: There is no match in this file.")
    matches = []
    for number, document in enumerate(documents, 1):
        try:
            matches += _matches_in(document)
        except CrokicamError as error:
            place = f"{name}, match {number}" if len(documents) > 1 else name
            raise CrokicamError("bad_import", f"{place}: {error.message}") from None
    return matches


def _documents(text: str) -> Iterator[object]:
    decoder, at = json.JSONDecoder(object_pairs_hook=_in_lower_case), 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        document, at = decoder.raw_decode(text, space.end())
        yield from document if isinstance(document, list) else [document]


def _in_lower_case(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    def word(value: Any) -> Any:
        return value.strip().lower() if isinstance(value, str) else value

    table = {plain_key(key): value for key, value in pairs}
    for key in table.keys() & _WORDS:
        table[key] = list(map(word, table[key])) if isinstance(table[key], list) else word(table[key])
    return table


def _matches_in(data: object) -> list[Match]:
    if isinstance(data, dict):
        for game in GAMES:
            for key, notation in game_named(game).match.notations.items():
                if key in data:
                    return notation.read(data)
    if not isinstance(data, dict) or not {"version", "game"} <= data.keys():
        raise CrokicamError("bad_import", "This is not a match from crokicam, nor Crokinole Match Notation.")
    if str(data["version"]).strip() not in (f"{JSON_VERSION}", f"{JSON_VERSION}.0"):
        message = f"Its version is {data['version']!r:.20}, and this crokicam reads {JSON_VERSION}. Upgrade crokicam."
        raise CrokicamError("bad_import", message)
    if "events" not in data:
        return [_from_summary(data)]
    events, header = data["events"], data.get("header")
    if not isinstance(events, list) or len(events) > EVENT_LIMIT or not isinstance(header, dict):
        raise CrokicamError("bad_import", f"A match needs its header, and a list of at most {EVENT_LIMIT} events.")
    # Whoever edits the id or a name at the top of the file means it.
    match = match_from_json(header | {"id": data.get("id", header.get("id"))}, events)
    named = checked(_Named, data, "Match")
    match.add(Names(players=named.teams and (named.teams[0].players, named.teams[1].players), board=named.board))
    return [match]


def _from_summary(data: dict[str, Any]) -> Match:
    summary = checked(_Summary, data, "Match")
    header = {key: data[key] for key in ("id", "game", "rules", "started", "board") if data.get(key) is not None}
    match = match_from_json(header | {"players": [team.players for team in summary.teams], "play_on": True}, [])
    first, second = (Colour(name=team.colour, rgb=team.rgb) if team.colour else None for team in summary.teams)
    match.add(Colours(colours=(first, second)))
    for number, played in enumerate((each for each in summary.rounds if each.get("counted", True)), 1):
        for event in match.game.events_from_summary(played):
            match.add(event.but(round=number, game=checked(RoundSummary, played, "Round").game))
    if summary.status == "abandoned":
        match.add(EndMatch(reason="abandoned"))
    elif summary.ended:
        match.add(EndMatch(reason="declared", team=summary.winner))
    match.add(Warn(kind="no_events", message="Imported without its events, so where the pieces lay is not known."))
    return match
