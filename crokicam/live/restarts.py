"""Starts a match on the table, sets it aside or ends it, when the scout sees that the players have."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import takewhile

from crokicam.evening.refereeing import Refereeing, close
from crokicam.evening.scout import Restart, Scout
from crokicam.evening.spells import Kind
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
        # As at the table, a match that is over takes nothing more.
        super()._add(as_seen(event, self.match.state) for event in ruled if not self.match.state.is_over)


class Restarts:
    def __init__(self, session: MatchSession) -> None:
        self._session = session
        self._scout: Scout | None = None
        self._scouted: tuple[Match, bool] | None = None  # the match, and whether it is practice

    @contextmanager
    def awaiting(self, calls: Iterable[events.Event]) -> Iterator[Iterator[events.Event]]:
        """Yield the referee's calls, for a block that logs them and then calls `see`.

        A round's end is announced only after the block, as the round may have been given up, leaving no winner.
        """

        def held_at_an_end() -> Iterator[events.Event]:
            for event in calls:
                if isinstance(event, events.EndRound):
                    stack.enter_context(self._session.unannounced())
                yield event

        with ExitStack() as stack:
            yield held_at_an_end()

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
            scout.note(observation, match, referee.memory)
        successor = None
        with session.starting_afresh():
            while match in (session.match, session.watched) and (restart := scout.restart(match)):
                is_a_match = self._starts_a_match(restart, match)
                if _is_practice(match) and not (is_a_match or restart.has_other_pieces):
                    break
                following = _LiveRefereeing(referee.game, self._next_match(match, restart, is_a_match))
                self._scouted = None  # so that the scout starts again if the log cannot be written
                scout.follow(restart, following)
                self._hand_over(match, following, restart)
                successor, match = following, following.match
                self._scouted = match, _is_practice(match)
        return successor

    def _scout_for(self, match: Match, referee: Referee, seen: Observation) -> Scout:
        """Return the scout: a new one if people have changed the match, or if the camera's clock has restarted."""
        scout, scouted, self._scouted = self._scout, self._scouted, (match, _is_practice(match))
        if scout is None or scouted != self._scouted or seen.before.time_s < scout.held[-1].before.time_s:
            has_same_rules = scouted is not None and scouted[0].header.rules == match.header.rules
            played_length = scout.played_length if scout and has_same_rules else None
            scout = self._scout = Scout(referee.game, match, MOST_HELD, played_length)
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

    def _hand_over(self, old: Match, successor: Refereeing, restart: Restart) -> None:
        """Carry people's corrections to the new match, close the old one, and put the new one on the table."""
        carry(old, 0, successor.match, lambda time_s: time_s >= restart.start_s)
        if restart.end_s is not None:
            _take_back(old, restart.end_s, restart.last_round is Kind.GIVEN_UP)
            close(successor.referee.game, old, restart.last_round is Kind.ROUND)
        elif not _is_practice(old):
            old.add(events.Practice())
        self._session.begin_by_camera(successor.match)


def _is_practice(match: Match) -> bool:
    return match.state.status is Status.PRACTICE


def _is_the_cameras(event: events.Event) -> bool:
    return isinstance(event, events.RoundEvent) and event.is_seen


def _take_back(match: Match, from_s: float, is_given_up: bool) -> None:
    """Undo all the play from the first shot after this time, and the clearing of a round that was given up."""
    ids = {shot.id for shot in match.state.all_shots() if shot.time_s is not None and shot.time_s >= from_s}
    records = [record for record in in_force(match.records) if isinstance(record.event, events.RoundEvent)]
    own = list(takewhile(lambda each: not (isinstance(each.event, events.Play) and each.event.id in ids), records))
    since_last_shot = takewhile(lambda each: not isinstance(each.event, events.Play), reversed(own))
    clearing = [each for each in since_last_shot if is_given_up and _is_the_cameras(each.event)]
    for record in (*reversed(records[len(own) :]), *clearing):
        match.add(events.Undo(event=record.seq))
