import re

import pytest

from crokicam.broadcast import editors
from crokicam.broadcast.cuts import cuts_for
from crokicam.broadcast.options import Edit
from crokicam.broadcast.timeline import Timeline, cues_of, schedule, shifts_to
from crokicam.games import CARROM, CROKINOLE, game_named
from crokicam.match import Match
from tests.crokicam.broadcast.filmed import FPS, LENGTH_S, disc, played_match


def cues_in(match, length_s, **options):
    return cues_of(match, game_named(match.game.name).broadcast, shifts_to(None, match.state), length_s, **options)


def planned(match, edit=Edit.WHOLE, length_s=LENGTH_S):
    timeline = Timeline(0, length_s, cues_in(match, length_s))
    schedule(timeline.cues, length_s, True, True, edit is not Edit.WHOLE)
    return timeline, cuts_for(edit, timeline, FPS)


def rounds_at(flicks_s):
    """Two shots to a round, of which the second is entered by hand if its time is None."""
    match = Match.start(CROKINOLE.match, {"preset": "casual", "discs_singles": 1, "target": 500})
    for id, flick_s in enumerate(flicks_s, 1):
        team = match.state.play.turn
        seen = {"time_s": flick_s, "shooter": id, "discs": [disc(id, team, 20, (0, 0))]}
        match.add({"type": "shot", "team": team, **({} if flick_s is None else seen)})
    return match


def test_each_round_is_a_chapter_unless_it_would_be_under_ten_seconds():
    match = rounds_at([30, 40, 75, 78, 81, 90, 3700, 3710, 3795, 3797])
    assert editors.chapters(*planned(match, length_s=3800)) == "0:00 Round 1\n1:13 Round 2\n1:01:38 Round 4\n"


def test_a_single_round_still_gets_the_three_chapters_that_youtube_needs():
    match = Match.start(CROKINOLE.match, "casual", [["<Ann>"], ["Bob"]])
    for id, (flick_s, points) in enumerate([(5, 0), (20, 0), (35, 20), (50, 0)], 1):
        match.add({"type": "shot", "time_s": flick_s, "shooter": id, "discs": [disc(id, 1 - id % 2, points, (0, 0))]})
    chapters = editors.chapters(*planned(match, length_s=70))
    assert chapters == "0:00 Round 1\n0:18 Round 1, shot 2\n0:33 Twenty, (Ann)\n"


def test_markers_are_an_edl_that_starts_at_one_hour():
    lines = editors.markers(*planned(played_match(("Ann", "B|D:9"))), 30000 / 1001, "Final").splitlines()
    assert lines[:2] == ["TITLE: Final", "FCM: NON-DROP FRAME"]
    assert lines[6].split() == ["002", "001", "V", "C", *["01:00:11:00", "01:00:11:01"] * 2]
    assert lines[7] == " |C:ResolveColorYellow |M:Round 1, shot 2, B/D:9: Takeout 20. |D:1"
    assert lines[-1].startswith(" |C:ResolveColorGreen |M:Round 1 to B/D:9. B/D:9 won 20")


def test_captions_follow_the_cuts_and_keep_names_as_text():
    match = played_match(("<b>Ann --> &", "Bob"))
    whole, tight = (editors.captions(*planned(match, edit)) for edit in (Edit.WHOLE, Edit.TIGHT))
    assert whole.startswith("WEBVTT\n\n00:00:04.300 --> 00:00:08.300\nFair shot, &lt;b&gt;Ann --&gt; &amp;.\n")
    assert re.findall(r"^00:00:(\S+)", tight, re.MULTILINE)[:2] == ["02.500", "05.600"]


def test_a_shot_entered_by_hand_counts_at_the_next_flick_and_its_stretch_is_kept():
    match = rounds_at([5, 10, 20, 40])
    match.add({"type": "shot", "team": 1, "before": 4, "round": 2})
    timeline, cuts = planned(match, Edit.TIGHT, length_s=60)
    (cue,) = (cue for cue in timeline.cues if cue.unseen_since_s is not None)
    assert cue.at_s == pytest.approx(40)
    assert any(cut.start_s <= 20 and cut.end_s > cue.at_s for cut in cuts)


def test_the_score_of_a_hidden_shot_waits_until_the_referee_saw_its_result():
    cues = cues_in(played_match(), LENGTH_S, ruled_s={1: 3.5, 2: 16.0})
    assert [cue.at_s for cue in cues[1:3]] == pytest.approx([4.3, 16.0])


def test_a_reel_of_part_of_a_recording_has_only_that_parts_shots():
    timeline = Timeline(9, 24, cues_in(played_match(), LENGTH_S))
    cuts = cuts_for(Edit.HIGHLIGHTS, timeline, FPS)
    assert [(cut.start_s, cut.slower_by) for cut in cuts] == [(9, 1), (10.7, 3), (16.8, 1)]


def test_the_next_rounds_scoreboard_is_up_before_its_first_flick():
    timeline, _ = planned(rounds_at([5, 10, 30, 35]))
    boards = [cue.scoreboard for cue in timeline.cues if cue.at_s < 30]
    assert [(board.stage, board.sides[1].left, board.is_round_over) for board in (boards[0], *boards[-2:])] == [
        ("Round 1", 1, False),
        ("After round 1", 0, True),
        ("Round 2", 1, False),
    ]
    assert [side.badge is not None for side in boards[-1].sides] == [True, False]


def test_carroms_highlights_are_the_queen_several_coins_and_the_winner():
    match = Match.start(CARROM.match, "tournament")
    for pocketed in ["white"], ["white"] * 2, ["queen"], ["white"], [], [], ["white"] * 4, ["white"]:
        match.add({"type": "stroke", "pocketed": pocketed})
    titles = {id: rating.title for id, rating in CARROM.broadcast.ratings(match.state).items()}
    assert list(titles) == [1, 2, 3, 4, 7, 8]
    assert [titles[id] for id in (2, 3, 4, 8)] == ["2 coins at once", "The queen", "Queen covered", "Wins the board"]


def test_the_shot_that_takes_the_lead_for_good_turns_the_round():
    match = Match.start(CROKINOLE.match, {"preset": "casual", "discs_singles": 1})
    match.add({"type": "shot", "team": 0, "shooter": 1, "discs": [disc(1, 0, 15, (0, 60))]})
    match.add({"type": "shot", "team": 1, "shooter": 2, "discs": [disc(2, 1, 10, (0, 150)), disc(1, 0, 5, (0, 250))]})
    assert {id: rating.title for id, rating in CROKINOLE.broadcast.ratings(match.state).items()} == {
        2: "Wins the round"
    }


@pytest.mark.parametrize(("fps", "timecode"), [(30.02, "02:00:00:00"), (29.97, "01:59:56:12"), (15, "02:00:00:00")])
def test_markers_are_counted_at_a_standard_rate(fps, timecode):
    assert f" {timecode} " in editors.markers(*planned(rounds_at([3600]), length_s=3700), fps, "Final")
