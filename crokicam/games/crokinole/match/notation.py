"""Crokinole Match Notation, the Crokinole Open Data Alliance's draft format for results. Its "game" is a round."""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from crokicam.errors import CrokicamError
from crokicam.games.crokinole.match.events import Totals, Twenties
from crokicam.games.crokinole.match.round import Round
from crokicam.games.hall import PlayedGame
from crokicam.match import Match, MatchState
from crokicam.match.events import EndMatch, Particulars, Warn
from crokicam.match.game import MatchGame
from crokicam.match.state import Status
from crokicam.match.values import Loose, Moment, Name, Occasion, Points, Side, checked
from rules.crokinole import Rules
from rules.series import Pair, leader

VERSION = "1.0"
ROUND_LIMIT = 1000
BATCH_LIMIT = 10_000
_FORMATS = {2: "singles", 4: "doubles"}

# Version 1 made its ids without these, and the same file must get the same id.
_NOT_IN_ID: Any = {"event": True, "match": {"teams": {"__all__": {"players": {"__all__": {"cid"}}}}}}

_Length = Annotated[int, Field(ge=1, le=ROUND_LIMIT)]
_Winner = Annotated[Side | None, BeforeValidator(lambda value: None if value in ("", "null") else value)]


class _Player(Loose):
    name: Name | None = None
    cid: Name | None = None


class _Team(Loose):
    players: Annotated[list[_Player], Field(max_length=2)]


class _GameFormat(Loose):
    type: Literal["fixed", "first_to"]
    count: _Length | None = None
    target: _Length | None = None


class _Game(Loose):
    winner: _Winner = None
    scores: tuple[Points, Points] | None = None
    twenties: Twenties | None = None


class _Match(Loose):
    date: Moment
    format: Literal["singles", "doubles"] | None = None
    teams: tuple[_Team, _Team]
    gameformat: _GameFormat | None = None  # keys are read in lower case
    winner: _Winner = None
    games: Annotated[tuple[_Game, ...], Field(max_length=ROUND_LIMIT)] = ()


class _Document(Loose):
    id: Name | None = None
    event: Occasion | None = None
    match: _Match


class _Batch(Loose):
    event: Occasion | None = None
    matches: Annotated[tuple[_Document, ...], Field(min_length=1, max_length=BATCH_LIMIT)]


@dataclass(frozen=True)
class CrokinoleMatchNotation:
    game: MatchGame[Rules, Round]

    def write(self, state: MatchState) -> dict[str, Any]:
        state = self.game.own(state)
        if state.status is not Status.FINISHED:
            message = "Crokinole Match Notation would call an unfinished match a draw. Finish it, or export it as json."
            raise CrokicamError("conflict", message)
        occasion, ids = state.particulars.occasion, dict(state.particulars.player_ids)
        sides = _players(state, 0), _players(state, 1)
        games = [
            _game(
                each.winner, each.points if each.points_known else None, each.twenties if each.twenties_known else None
            )
            for each in state.rounds
            if each.complete and each.counted
        ]
        return {
            "cmn": VERSION,
            "id": state.id,
            "source": _source(),
            **({"event": occasion.as_json()} if occasion else {}),
            "match": _match(state.started, state.rules, sides, ids, state.winner, games),
        }

    def read(self, data: dict[str, Any]) -> list[Match]:
        if str(data["cmn"]).strip().partition(".")[0] != VERSION.partition(".")[0]:
            raise CrokicamError("bad_import", f"Its notation is version {data['cmn']!r:.20}; crokicam reads {VERSION}.")
        if "matches" not in data:
            return [_match_in(self.game, checked(_Document, data, "Crokinole Match Notation"))]
        batch = checked(_Batch, data, "Crokinole Match Notation")
        matches = []
        for number, entry in enumerate(batch.matches, 1):
            try:
                matches.append(
                    _match_in(self.game, entry.model_copy(update={"event": _merged(batch.event, entry.event)}))
                )
            except CrokicamError as error:
                raise CrokicamError(error.kind, f"Match {number} of the batch: {error.message}") from None
        return matches


def batch_of(event: str, played: Iterable[PlayedGame]) -> dict[str, Any]:
    """Write a hall's games as a batch.

    The notation has no place for a card's totals, so a card gives only its winner.
    """

    def document(game: PlayedGame) -> dict[str, Any]:
        assert isinstance(game.rules, Rules)
        games = [_game(leader(each.awarded), each.totals, each.twenties) for each in game.rounds]
        match = _match(game.ended_at, game.rules, game.players, {}, game.winner, games)
        return {"id": game.id, "event": {"name": event, "round": game.occasion}, "match": match}

    documents = list(map(document, played))
    return {"cmn": VERSION, "batch": True, "event": {"name": event}, "source": _source(), "matches": documents}


def _source() -> dict[str, str]:
    from importlib.metadata import version

    return {"app": "crokicam", "version": version("crokicam")}


def _match(
    date: str, rules: Rules, sides: Iterable[Iterable[str]], ids: Mapping[str, str], winner: int | None, games: object
) -> dict[str, Any]:
    """Write a document's `match`. `ids` are the players' ids in a federation's list, by name."""
    players = ([{"name": name} | ({"cid": ids[name]} if name in ids else {}) for name in side] for side in sides)
    return {
        "date": date,
        "format": _FORMATS[rules.players],
        "teams": [{"players": each} for each in players],
        **_game_format(rules),
        "winner": winner,
        "games": games,
    }


def _game(winner: int | None, scores: Pair | None, twenties: Pair | None) -> dict[str, Any]:
    known = {name: list(pair) for name, pair in (("scores", scores), ("twenties", twenties)) if pair}
    return {"winner": winner, **known}


def _players(state: MatchState, team: int) -> list[str]:
    """Name every player of a side, as the notation requires."""
    names, count = state.teams[team].players, state.rules.players // 2
    if count == 1:
        return [state.name_of(team)]
    side = state.teams[team].stand_in(team)
    return [*names, *(f"{side} {number}" for number in range(len(names) + 1, count + 1))]


def _game_format(rules: Rules) -> dict[str, Any]:
    """Return the `gameFormat` key, unless the match is more than one game or is not scored in round points."""
    if rules.scoring != "round_points" or rules.best_of > 1 or (rules.rounds and rules.target):
        return {}
    form = {"type": "fixed", "count": rules.rounds} if rules.rounds else {"type": "first_to", "target": rules.target}
    return {"gameFormat": form}


def _merged(shared: Occasion | None, own: Occasion | None) -> Occasion | None:
    return shared.but(**own.as_json()) if shared and own else own or shared


def _match_in(game: MatchGame, document: _Document) -> Match:
    told = document.match
    all_rounds = {"rounds": len(told.games)} if told.games else {}
    try:
        match = _played(game, document, _length(told) or all_rounds)
    except CrokicamError as error:
        if error.kind != "match_over":
            raise
        match = _played(game, document, all_rounds)
        match.add(Warn(kind="format", message="It has more rounds than its format allows. All were counted."))
    if "winner" in told.model_fields_set and (told.winner != match.state.winner or not match.state.is_over):
        if match.state.is_over:
            match.add(Warn(kind="winner", message="Its winner is not the one that its rounds give in round points."))
        match.add(EndMatch(reason="declared", team=told.winner))
    return match


def _length(told: _Match) -> dict[str, Any]:
    form = told.gameformat
    if form is None:
        return {}
    if form.type == "fixed" and form.count:
        return {"rounds": form.count, "extra_rounds": len(told.games) > form.count}
    if form.type == "first_to" and form.target:
        return {"target": form.target}
    raise CrokicamError("bad_import", "Its gameFormat needs a count if it is fixed, or a target if it is first_to.")


def _played(game: MatchGame, document: _Document, length: dict[str, Any]) -> Match:
    told = document.match
    is_doubles = told.format == "doubles" if told.format else any(len(team.players) > 1 for team in told.teams)
    header = {
        "id": _id_of(document),
        "game": "crokinole",
        "rules": {"preset": "tournament", "players": 4 if is_doubles else 2, **length},
        "started": told.date,
        "players": [[player.name or "" for player in team.players] for team in told.teams],
    }
    match = Match.from_json(game, header, [])
    for number, played in enumerate(told.games, 1):
        if played.scores is None and "winner" not in played.model_fields_set:
            raise CrokicamError("bad_import", f"Its game {number} has neither scores nor a winner.")
        match.add(
            Totals(
                points=played.scores or (0, 0),
                twenties=played.twenties,
                winner=played.winner,
                points_unknown=played.scores is None,
            )
        )
    ids = tuple((each.name, each.cid) for team in told.teams for each in team.players if each.name and each.cid)
    match.add(Particulars(occasion=document.event, player_ids=ids))
    return match


def _id_of(document: _Document) -> str:
    """Return a document's own UUID, or else one made from its contents, so that importing it twice stores it once."""
    try:
        return str(uuid.UUID(document.id or ""))
    except ValueError:
        return str(uuid.uuid5(uuid.NAMESPACE_OID, document.model_dump_json(exclude=_NOT_IN_ID)))
