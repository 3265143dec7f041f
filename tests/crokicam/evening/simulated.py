"""Simulated evenings, put through the finder, a live table or the store."""

from contextlib import closing
from functools import cache
from types import SimpleNamespace as Stub

from crokicam.evening.finder import Finder
from crokicam.match import Match
from crokicam.recordings.keeper import Keeper
from tests.simulation.evenings import Evening, club_night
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


def found_in(evening, rules=None):
    def new_match(_):
        return Match.start(evening.game.match, rules or evening.rules, play_on=True)

    finder = Finder(evening.game.referee, new_match)
    return [*(stretch for seen in evening.table.observations for stretch in finder.see(seen)), *finder.finish()]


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
    blank, watcher = Match.start(evening.game.match, rules or evening.rules), Stub(calibration=None)
    playback = Stub(paths=[video], fps=30, start_s=0, end_s=None, blank=blank, warnings=[], watcher=watcher)
    with closing(Keeper(playback, home)) as keeper:
        for observation in evening.table.observations:
            playback.on_observation(observation)
        for stretch in found_in(evening, rules):
            keeper.add(stretch)
        keeper.keep()
    return keeper.footage.evening
