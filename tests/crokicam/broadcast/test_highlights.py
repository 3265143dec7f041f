from crokicam.broadcast.chances import with_chances
from crokicam.broadcast.highlights import best_shots
from crokicam.broadcast.timeline import Timeline, cues_of
from crokicam.games import CROKINOLE
from tests.crokicam.coach.logged_play import short_round


def cues_for(match):
    return cues_of(match, CROKINOLE.broadcast, dict.fromkeys(range(1, 5), 0.0), 60.0, {})


def test_highlights_are_ranked_by_how_far_they_moved_the_chance():
    match = short_round(left_degrees=2.5).match
    cues = with_chances(cues_for(match), match.state, has_bar=False)
    *ranked, _ = best_shots(Timeline(0, 60, cues))[0]
    swings = [shot.swing for shot in ranked]
    assert swings == sorted(swings, reverse=True) and swings[-1] > 0
    assert any(shot.rating is None for shot in ranked)  # the miss that lost the round
    assert not any(cue.scoreboard.chance for cue in cues)


def test_with_no_chances_highlights_are_ranked_by_merit():
    cues = cues_for(short_round(left_degrees=2.5).match)
    *ranked, _ = best_shots(Timeline(0, 60, cues))[0]
    assert len(ranked) == 3 and all(shot.rating for shot in ranked)
