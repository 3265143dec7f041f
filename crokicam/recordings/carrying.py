"""Carries people's corrections from a match to another that was refereed from the same observations.

The two number their rounds, shots and pieces differently, and may number their sides the other way round. A shot's
time is the same in both, so everything is found through that.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from crokicam.errors import CrokicamError
from crokicam.match import Match, MatchState, events
from crokicam.match.events import Event
from crokicam.match.records import in_force
from crokicam.match.rounds import Played

# A shot that is ruled on again may be timed a frame or two differently.
SAME_SHOT_S = 0.3
# What the new match works out afresh.
_FILLED_IN = ("game", "extra", "ruling", "id", "ahead_of", "seen_points", "seen_twenties", "seen_winner")
_WHOLE_MATCH = (events.Title, events.Particulars, events.EndMatch)


def carry(old: Match, since: int, new: Match, holds: Callable[[float], bool]) -> int:
    """Enter in `new` what was said of `old` after its record `since`, about the times that `holds`.

    Return how many of those corrections have no place in it.
    """
    lost = 0
    said = [record for record in in_force(old.records) if record.seq > since]
    times_s = [shot.time_s for shot in _filmed(old.state)]
    if not any(holds(time_s or 0) for time_s in times_s):
        return 0
    # After a split the second part may well be other people's, and after a join the first part's names stand.
    is_renamed = any(isinstance(record.event, events.Names | events.SwapColours) for record in said)
    begins_it = any(shot is _at(new.state, times_s[0]) for shot in _filmed(new.state)[:1])
    if holds(times_s[0] or 0) and ((is_renamed and begins_it) or not any(team.players for team in new.state.teams)):
        _carry_names(old.state, new)
    for record in said:
        event = record.event
        if isinstance(event, _WHOLE_MATCH) and holds(times_s[-1] or 0):
            new.add(event.swapped(new.game.parse) if _is_reversed(old.state, new.state) else event)
        elif isinstance(event, events.RoundEvent) and _is_a_correction(event):
            then = Match(old.game, old.header, old.records[: record.seq - 1])
            if holds(_time_of(event, then.state)):
                try:
                    if translated := _Translation(then, new).of(event):
                        new.enter(translated)
                except (CrokicamError, LookupError):
                    lost += 1
    return lost


def as_played(match: Match) -> Match:
    """Return a copy of a match, with its play even if that was called practice."""
    copy = Match(match.game, match.header, match.records)
    if copy.state.can_bring_back:
        copy.add(events.BringBack())
    return copy


def _is_a_correction(event: events.RoundEvent) -> bool:
    """Whether a person entered it, and it is not just a tap for a shot that the camera saw too."""
    is_tap = isinstance(event, events.Play) and not event.missed and event.before is None
    return not (event.is_seen or is_tap)


def _carry_names(old: MatchState, new: Match) -> None:
    first, second = [team.players for team in old.teams][:: -1 if _is_reversed(old, new.state) else 1]
    new.add(events.Names(players=(first, second)))


def _filmed(state: MatchState) -> list[Played]:
    return [shot for shot in state.all_shots() if shot.time_s is not None]


def _at(state: MatchState, time_s: float | None) -> Played | None:
    near = (shot for shot in _filmed(state) if time_s is not None and abs((shot.time_s or 0) - time_s) < SAME_SHOT_S)
    return next(near, None)


def _is_reversed(old: MatchState, new: MatchState) -> bool:
    differs = [shot.team != twin.team for shot in _filmed(old) if (twin := _at(new, shot.time_s))]
    return 2 * sum(differs) > len(differs)


def _time_of(event: events.RoundEvent, state: MatchState) -> float:
    """Return the time of the last shot of an event's round, or of the match if that round has none."""
    shots = _filmed(state)
    played = state.round(event.round or 0)
    own = [shot for shot in shots if played and shot in played.shots] or shots
    return (own[-1].time_s or 0) if own else 0


class _Translation:
    """Rewrites one match's events for another, or raises LookupError for what that does not have."""

    def __init__(self, old: Match, new: Match) -> None:
        self._old, self._new = old, new

    def of(self, event: events.RoundEvent) -> Event | None:
        if isinstance(event, events.Answer):
            return self._answer(event)
        return self._new.game.parse(self._fields(event.as_json()))

    def _answer(self, answer: events.Answer) -> Event | None:
        """Return the same answer if the same thing is asked, and otherwise the correction that it made, if any."""
        every = (asked for sheet in self._old.ledger.sheets.values() for asked in sheet.asked())
        asked = {each.id: each for each in every}[answer.question]
        fix = asked.question.choices[answer.choice].fix
        fix = fix and self._fields(fix | {"round": asked.round})
        shot = asked.shot and self._shot(asked.shot)
        for again in self._new.state.questions:
            if (again.shot, again.question.kind, again.question.mm) == (shot, asked.question.kind, asked.question.mm):
                for number, choice in enumerate(again.question.choices):
                    if (choice.fix and _without(choice.fix | {"round": again.round}, _FILLED_IN)) == fix:
                        return events.Answer(question=again.id, choice=number)
        return self._new.game.parse(fix) if fix else None

    def _fields(self, fields: dict[str, Any]) -> dict[str, Any]:
        game = self._new.game
        if _is_reversed(self._old.state, self._new.state):
            fields = game.parse(fields).swapped(game.parse).as_json()
        finders = {"round": self._round, "shot": self._shot, "before": self._shot, "disc": self._piece}
        found = {name: find(fields[name]) for name, find in finders.items() if fields.get(name) is not None}
        return _without(fields | found, _FILLED_IN)

    def _shot(self, id: int) -> int:
        shot = self._old.state.shot(id)
        if shot is None or (twin := _at(self._new.state, shot.time_s)) is None:
            raise LookupError
        return twin.id

    def _round(self, id: int) -> int:
        old, new = self._old.state.round(id), self._new.state
        if old is None or not old.shots:  # it was typed in after the last that was filmed
            return id if old and old.complete and new.round(id) else new.play.id
        twins = (new.round_of(twin.id) for shot in reversed(old.shots) if (twin := _at(new, shot.time_s)))
        if (played := next(twins, None)) is None:
            raise LookupError
        return played.id

    def _piece(self, id: int) -> int:
        """Find a piece by its place in the list of a shot that both matches read alike."""
        game = self._new.game
        for shot in _shots_in(self._old):
            pieces = list(game.pieces_in(shot))
            for twin in _shots_in(self._new) if id in pieces else ():
                if twin.time_s == shot.time_s and len(others := game.pieces_in(twin)) == len(pieces):
                    return others[pieces.index(id)]
        raise LookupError


def _shots_in(match: Match) -> list[events.Play]:
    return [record.event for record in in_force(match.records) if isinstance(record.event, events.Play)]


def _without(fields: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in names}
