from crokicam.api.recordings import once_final
from crokicam.recordings.telling import Told
from tests.crokicam.match.playing import tournament


def test_a_shot_that_is_ruled_again_is_given_once_and_the_match_keeps_in_step():
    shot, note = {"type": "shot", "time_s": 1}, {"type": "warning", "kind": "slow", "message": "Slow."}
    seen = [shot | {"id": 1}, note, {"type": "undo"}, shot | {"id": 1, "foul": "other"}, shot | {"id": 2}]
    match = tournament()
    given = once_final(Told(match.add(event), match.state) for event in seen)
    shots = [(record.event, state) for record, state in given if record and record.event.type == "shot"]
    assert [(shot.id, shot.foul, len(state.play.shots)) for shot, state in shots] == [(1, "other", 1), (2, None, 2)]
