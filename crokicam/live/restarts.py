"""Ends the match on the table, or sets it aside, when the players have started afresh without saying so."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from crokicam.evening.finder import Finder, MatchStart
from crokicam.evening.scout import has_break, in_turn
from crokicam.games import game_named
from crokicam.live.session import MatchSession
from crokicam.match import Match, MatchState, events
from crokicam.match.records import in_force
from crokicam.match.rounds import Played
from crokicam.match.state import Status
from crokicam.recordings.carrying import carry
from vision.observation import Observation

# A scoreboard cannot wait for hindsight, so a warm-up is set aside once this many shots have followed it in turn.
SHOTS_AFTER_A_WARM_UP = 4


class Restarts:
    """Runs a recording's finder beside the live referee, and makes the table agree with what it finds."""

    def __init__(self, session: MatchSession) -> None:
        self._session = session
        self._finder: Finder | None = None
        self._followed = session.watched
        self._time_s = 0.0
        # The matches on the table since the last certain start, and whether each was seen from its first shot.
        self._tabled: dict[str, bool] = {}
        self._acted_on: MatchStart | None = None

    def see(self, observations: Iterable[Observation]) -> None:
        """Take observations that the live referee has ruled on."""
        for observation in observations:
            session = self._session
            if session.drill or session.match.state.paused or session.watched.state.is_solo:
                self._finder = None
                continue
            finder = self._finder_for(observation)
            for _ in finder.see(observation):
                pass  # the table has its own copy of what is over
            start = finder.start
            if start and start != self._acted_on and _is_sure(start, finder.latest.state):
                self._acted_on = start
                with session.starting_afresh() as is_allowed:
                    if is_allowed:
                        self._act_on(start, finder.latest)

    def _finder_for(self, observation: Observation) -> Finder:
        """Return the finder, which starts again when somebody puts a match on the table or the camera's clock does."""
        watched, last, time_s = self._session.watched, self._followed, observation.before.time_s
        shots = watched.state.all_shots()
        is_unseen = any(shot.time_s is None or shot.time_s < time_s for shot in shots)
        is_carried_on = watched is last or watched.header.practice or (is_unseen and self._session.is_by_camera)
        if (
            self._finder is None
            or time_s < self._time_s
            or not is_carried_on
            or watched.state.rules != last.state.rules
        ):
            game, rules = game_named(watched.game.name), watched.header.rules
            self._finder = Finder(game.referee, lambda _: Match.start(game.match, rules, play_on=True), time_s)
            self._tabled, self._acted_on = {watched.state.id: not is_unseen}, None
        self._tabled.setdefault(self._session.match.state.id, self._session.is_by_camera and watched is not last)
        self._followed, self._time_s = watched, time_s
        return self._finder

    def _act_on(self, start: MatchStart, found: Match) -> None:
        """Put right each match that has strayed past the start, and begin a new one if the table's has."""
        session = self._session
        for id, has_seen_all in list(self._tabled.items()):
            old = session.stored(id)
            if old is None or not _has_strayed(old, start, has_seen_all):
                continue
            is_warm_up = _is_warm_up(old.state, start)
            match = _successor(old, found, start, is_warm_up) if old is session.match else None
            if is_warm_up:
                old.add(events.Practice())
            else:
                _take_back(old, _strays(old.state, start))
                old.add(events.EndMatch(reason="abandoned"))  # which changes nothing if it is over
            if match:
                session.begin_by_camera(match)
                self._followed, self._tabled[match.state.id] = match, True
        if start.is_certain:
            self._tabled = {id: seen for id, seen in self._tabled.items() if id == session.match.state.id}


def _has_strayed(match: Match, start: MatchStart, has_seen_all: bool) -> bool:
    """Whether a match was begun before the start, and is still open or has shots from after its own end."""
    state = match.state
    has_earlier = any(shot.time_s is not None and shot.time_s < start.start_s for shot in state.all_shots())
    if not has_earlier or state.status is Status.PRACTICE or (state.is_over and not _strays(state, start)):
        return False
    if _is_warm_up(state, start):
        return has_seen_all and not any(isinstance(each.event, events.RoundTotals) for each in in_force(match.records))
    # The finder knows nothing of corrections, so only the table can say that the rules have ended a match.
    return not start.is_by_the_rules


def _strays(state: MatchState, start: MatchStart) -> list[Played]:
    return [shot for shot in state.all_shots() if shot.time_s is not None and shot.time_s >= (start.end_s or 0)]


def _is_warm_up(state: MatchState, start: MatchStart) -> bool:
    return all(shot.time_s is None or shot.time_s >= (start.end_s or 0) for shot in state.all_shots())


def _successor(old: Match, found: Match, start: MatchStart, is_warm_up: bool) -> Match:
    """Return the finder's match with the table's corrections. Names stay only after the same people's warm-up."""
    state = old.state
    is_same_people = is_warm_up and not (start.has_other_pieces or has_break(state.all_shots()))
    players = [team.players if is_same_people else () for team in state.teams]
    header = Match.start(old.game, old.header.rules, players, state.board).header
    match = Match(old.game, header, [replace(each, event=_guessed(each.event)) for each in found.records])
    carry(old, 0, match, lambda time_s: time_s >= start.start_s)
    return match


def _is_sure(start: MatchStart, found: MatchState) -> bool:
    if start.is_certain or start.has_other_pieces:
        return True
    return start.is_plain and start.end_s is None and sum(in_turn(found.all_shots())) >= SHOTS_AFTER_A_WARM_UP


def _take_back(match: Match, shots: list[Played]) -> None:
    """Undo all the play from the first of these shots on."""
    ids = {shot.id for shot in shots}
    records = [record for record in in_force(match.records) if isinstance(record.event, events.RoundEvent)]
    plays = (record.seq for record in records if isinstance(record.event, events.Play) and record.event.id in ids)
    first = next(plays, match.state.version + 1)
    for record in reversed(records):
        if record.seq >= first:
            match.add(events.Undo(event=record.seq))


def _guessed(event: events.Event) -> events.Event:
    return event.but(guessed=True) if isinstance(event, events.Colours) else event
