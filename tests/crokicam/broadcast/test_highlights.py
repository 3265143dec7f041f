import pytest

from crokicam.broadcast.chances import with_chances
from crokicam.broadcast.highlights import best_shots
from crokicam.broadcast.timeline import Timeline, cues_of
from crokicam.games import CROKINOLE
from tests.crokicam.coach.logged_play import LoggedPlay

LENGTH_S = 80.0


@pytest.fixture(scope="module")
def match():
    """Every shot is a 20 but the fourth. The fifth then settles the round, and the sixth changes nothing."""
    play = LoggedPlay(discs_singles=3)
    for number in range(1, 7):
        play.shoot(**({"left_degrees": 30, "speed_mm_s": 3000} if number == 4 else {}))
    return play.match


def cues_for(match):
    return cues_of(match, CROKINOLE.broadcast, dict.fromkeys(range(1, 7), 0.0), LENGTH_S, {})


def ranked_ids(cues):
    *ranked, _closing = best_shots(Timeline(0, LENGTH_S, cues))[0]
    return [shot.id for shot in ranked]


def test_highlights_are_ranked_by_how_far_they_raised_their_sides_chance(match):
    cues = with_chances(cues_for(match), match.state, has_bar=False)
    swings = {cue.shot.id: cue.shot.swing for cue in cues if cue.shot}
    assert swings[4] < 0 and sorted(ranked_ids(cues)) == [1, 2, 3, 5]
    assert ranked_ids(cues) == sorted([1, 2, 3, 5], key=swings.get, reverse=True)
    assert not any(cue.scoreboard.chance for cue in cues)


def test_with_no_chances_highlights_are_ranked_by_merit_and_lateness(match):
    assert 6 in ranked_ids(cues_for(match)) and 4 not in ranked_ids(cues_for(match))
