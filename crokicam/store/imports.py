"""Matches from a file: crokicam's own JSON, or a game's notation."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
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
MATCH_LIMIT = 10_000
# In one JSON document, where each key or value costs up to 180 bytes of memory. It is room for 20 filmed games.
VALUE_LIMIT = 2_000_000

# The keys whose values are words of ours, which mean the same in any letter case. Names are left as they are.
_WORDS = frozenset(
    {"id", "game", "type", "foul", "touching", "status", "ended", "format", "pocketed", "off_board", "returned"}
)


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
    """Return the matches in a file's text: one, a list of them, or one on each line. One bad match refuses them all."""
    matches: list[Match] = []
    documents = _documents(text, name)
    first_two = list(islice(documents, 2))
    for number, document in enumerate(chain(first_two, documents), 1):
        place = f"{name}, match {number}" if len(first_two) > 1 else name
        try:
            matches += _matches_in(_in_lower_case(document))
        except CrokicamError as error:
            raise CrokicamError("bad_import", f"{place}: {error.message}") from None
        except RecursionError:
            raise CrokicamError("bad_import", f"{place}: Its JSON is nested too deeply.") from None
        if len(matches) > MATCH_LIMIT:
            raise CrokicamError("too_large", f"{name}: A file may hold {MATCH_LIMIT:,} matches. Split it.")
    if not matches:
        raise CrokicamError("bad_import", f"{name}: There is no match in this file.")
    return matches


def _documents(text: str, name: str) -> Iterator[object]:
    """Yield each match's JSON. A file whose first line is a whole object is read a line at a time."""
    is_json_lines = re.match(r"\s*\{.*\}[ \t]*\n\s*\{", text)
    for part in re.finditer(r"\S.*", text, 0 if is_json_lines else re.DOTALL):
        if sum(map(part[0].count, ",:[{")) > VALUE_LIMIT:
            raise CrokicamError("too_large", f"{name}: Its JSON has more than {VALUE_LIMIT:,} values. Split it.")
        try:
            document = json.loads(part[0])
        except json.JSONDecodeError as error:
            line = text.count("\n", 0, part.start()) + error.lineno
            cause = f"{error.msg} at line {line}, column {error.colno}"
            advice = "A file holds one exported match, a list of them, or one on each line."
            message = f"{name}: This is not JSON, or it is cut off ({cause}). {advice}"
            raise CrokicamError("bad_import", message) from None
        except (RecursionError, ValueError):
            message = f"{name}: Its JSON is nested too deeply or holds a vast number."
            raise CrokicamError("bad_import", message) from None
        yield from document if isinstance(document, list) else [document]


def _in_lower_case(value: Any, is_word: bool = False) -> Any:
    if isinstance(value, dict):
        pairs = ((plain_key(key), each) for key, each in value.items())
        return {key: _in_lower_case(each, key in _WORDS) for key, each in pairs}
    if isinstance(value, list):
        return [_in_lower_case(each, is_word) for each in value]
    return value.strip().lower() if is_word and isinstance(value, str) else value


def _matches_in(data: object) -> list[Match]:
    if isinstance(data, dict):
        for game in GAMES:
            for key, notation in game_named(game).match.notations.items():
                if key in data:
                    return notation.read(data)
    if not isinstance(data, dict) or not {"version", "game"} <= data.keys():
        raise CrokicamError("bad_import", "This is not a match that crokicam exported, nor one in a notation it reads.")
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
