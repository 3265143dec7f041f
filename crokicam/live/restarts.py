"""Starts a match on the table, sets it aside or ends it, when the scout sees that the players have."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from crokicam.evening.refereeing import Refereeing
from crokicam.evening.scout import Restart, Scout
from crokicam.live.session import MatchSession, as_seen
from crokicam.match import Match, events
from crokicam.match.records import in_force
from crokicam.match.sequels import colours_of
from crokicam.match.state import Status
from crokicam.recordings.carrying import carry
from crokicam.referee import Referee
from vision.observation import Observation

# Hindsight reaches back this many observations, which is two or three rounds.
MOST_HELD = 400
# How many shots in turn start a match. While a result is on show, people flick a few for fun.
SHOTS_TO_START, SHOTS_TO_REPLACE_A_RESULT = 2, 6


class _LiveRefereeing(Refereeing):
    def _add(self, ruled: Iterable[events.Event]) -> None:
        super()._add(as_seen(event, self.match.state) for event in ruled)


class Restarts:
    def __init__(self, session: MatchSession) -> None:
        self._session = session
        self._scout: Scout | None = None
        self._scouted: tuple[Match, bool] | None = None  # the match, and whether it is practice

    def see(self, observations: Sequence[Observation], match: Match, referee: Referee) -> Refereeing | None:
        """Take the observations that a referee has just ruled into a match. Return those that take over, if any."""
        if not observations:
            return None
        session = self._session
        if not session.settings.auto_start or session.drill or session.match.state.paused or match.state.is_solo:
            self._scout = None
            return None
        scout = self._scout_for(match, referee, observations[0])
        for observation in observations:
            scout.note(observation, match, referee.memory.palette)
        successor = None
        with session.starting_afresh():
            while match in (session.match, session.watched) and (restart := scout.restart(match)):
                is_a_match = self._starts_a_match(restart, match)
                if _is_practice(match) and not (is_a_match or restart.has_other_pieces):
                    break
                following = _LiveRefereeing(referee.game, self._next_match(match, restart, is_a_match))
                self._scouted = None  # so that the scout starts again if the log cannot be written
                scout.follow(restart, following)
                self._hand_over(match, following.match, restart)
                successor, match = following, following.match
                self._scouted = match, _is_practice(match)
        return successor

    def _scout_for(self, match: Match, referee: Referee, seen: Observation) -> Scout:
        """Return the scout: a new one if people have changed the match, or if the camera's clock has restarted."""
        scout, scouted, self._scouted = self._scout, self._scouted, (match, _is_practice(match))
        if scout is None or scouted != self._scouted or seen.before.time_s < scout.held[-1].before.time_s:
            scout = self._scout = Scout(referee.game, match, MOST_HELD)
        return scout

    def _starts_a_match(self, restart: Restart, old: Match) -> bool:
        """Whether the play since a restart goes on the table as a match, rather than as practice."""
        if not _is_practice(old) and restart.is_a_move:
            return True
        has_a_result = self._session.match.state.status is Status.FINISHED and _is_practice(old)
        return restart.shots >= (SHOTS_TO_REPLACE_A_RESULT if has_a_result else SHOTS_TO_START)

    @staticmethod
    def _next_match(old: Match, restart: Restart, is_a_match: bool) -> Match:
        """Return an empty match. It has the old one's names only if that was practice, or the same people's warm-up."""
        is_same_people = _is_practice(old) or (restart.is_a_move and not restart.follows_break)
        players = [team.players if is_same_people else () for team in old.state.teams]
        match = Match.start(old.game, old.header.rules, players, old.state.board, practice=not is_a_match)
        if any(players) and old.ledger.open_guess is None and not restart.has_other_pieces:
            match.add(colours_of(old))
        return match

    def _hand_over(self, old: Match, new: Match, restart: Restart) -> None:
        """Carry people's corrections to the new match, close the old one, and put the new one on the table."""
        carry(old, 0, new, lambda time_s: time_s >= restart.start_s)
        if restart.end_s is not None:
            _take_back(old, restart.end_s)
            old.add(events.EndMatch(reason="abandoned"))  # which changes nothing if it is over
        elif not _is_practice(old):
            old.add(events.Practice())
        self._session.begin_by_camera(new)


def _is_practice(match: Match) -> bool:
    return match.state.status is Status.PRACTICE


def _take_back(match: Match, from_s: float) -> None:
    """Undo all the play from the first shot after this time."""
    ids = {shot.id for shot in match.state.all_shots() if shot.time_s is not None and shot.time_s >= from_s}
    records = [record for record in in_force(match.records) if isinstance(record.event, events.RoundEvent)]
    plays = (record.seq for record in records if isinstance(record.event, events.Play) and record.event.id in ids)
    first = next(plays, match.state.version + 1)
    for record in reversed(records):
        if record.seq >= first:
            match.add(events.Undo(event=record.seq))
