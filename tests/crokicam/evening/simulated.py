"""Simulated evenings, put through the finder, a live table or the store."""

from contextlib import closing
from functools import cache
from types import SimpleNamespace as Stub

from crokicam.evening.finder import Finder
from crokicam.live import Setup, Table
from crokicam.live.restarts import Restarts
from crokicam.match import Match
from crokicam.recordings.keeper import Keeper
from crokicam.referee import Referee
from crokicam.store import MatchStore
from tests.simulation.evenings import RULES, Evening, club_night
from tests.simulation.matches import SAME_SHOT_S
from tests.simulation.table import NO_NOISE

night = cache(club_night)


@cache
def two_matches():
    """A warm-up, a game of two rounds, and straight away another on the same discs."""
    evening = Evening("crokinole", 3, NO_NOISE)
    evening.warm_up_alone()
    evening.match()
    evening.match()
    return evening


@cache
def carrom_night():
    """A board that is given up, a break, a warm-up among scattered coins, and the start of another match."""
    evening = Evening("carrom", 1, NO_NOISE)
    evening.abandoned_match()
    evening.rest(90)
    evening.warm_up_alone()
    evening.abandoned_match()
    return evening


def part_of(evening, start_s, end_s):
    """Keeps only what the camera saw between these times."""
    table = evening.table
    table.observations = [seen for seen in table.observations if start_s <= seen.before.time_s < end_s]
    return evening


def found_in(evening, rules=None):
    def new_match(_):
        return Match.start(evening.game.match, rules or evening.rules, play_on=True)

    return list(Finder(evening.game.referee, new_match).all_in(evening.table.observations))


def states_in(evening, rules=None):
    return [stretch.match.state for stretch in found_in(evening, rules) if not stretch.is_warm_up]


class Camera:
    """Shows a table an evening's observations, as its analysis thread does."""

    def __init__(self, table, evening):
        self._session, self._evening, self._restarts = table.session, evening, Restarts(table.session)
        self._match, self._referee, self._shown = None, None, 0

    def catch_up(self):
        observations = self._evening.table.observations
        for seen in observations[self._shown :]:
            if self._session.watched is not self._match:
                self._match, self._referee = self._session.watched, Referee(self._evening.game.referee)
            with self._restarts.awaiting(self._referee.rule_on(seen, lambda: self._match.camera_state)) as calls:
                for event in calls:
                    self._session.observe(self._match, event)
                if successor := self._restarts.see([seen], self._match, self._referee):
                    self._match, self._referee = successor.match, successor.referee
        self._shown = len(observations)


def table_for(evening, home):
    return Table(Setup(home=home, game=evening.game.name, rules=RULES[evening.game.name]))


def served(evening, home, names=None):
    """Plays an evening at a live table. Returns the stored matches, oldest first."""
    with table_for(evening, home) as table:
        if names:
            table.new_match(players=names)
        Camera(table, evening).catch_up()
    with MatchStore(home) as store:
        return list(store.listing(set_aside=True))[::-1]


def times_in(state):
    return [shot.time_s for played in state.rounds for shot in played.shots]


def owners(state, evening):
    """For each of a match's shots that was really played, the number of its true match, or None for a warm-up."""
    truth = dict.fromkeys(evening.table.flicks_s)
    truth |= {time_s: number for number, match in enumerate(evening.matches) for times_s in match for time_s in times_s}
    return [
        owner for seen_s in times_in(state) for time_s, owner in truth.items() if abs(seen_s - time_s) < SAME_SHOT_S
    ]


def kept(evening, home, rules=None):
    """Stores an evening as an upload does, but for the pictures, and returns its id."""
    video = home / "videos" / ("a" * 32) / "evening.mp4"
    video.parent.mkdir(parents=True)
    video.write_bytes(b"not decoded")
    blank = Match.start(evening.game.match, rules or evening.rules)
    playback = Stub(paths=[video], fps=30, start_s=0, end_s=None, blank=blank, warnings=[])
    with closing(Keeper(playback, home)) as keeper:
        for observation in evening.table.observations:
            playback.on_observation(observation, None)
        for stretch in found_in(evening, rules):
            keeper.add(stretch)
        keeper.keep()
    return keeper.footage.evening
