from types import SimpleNamespace as Stub

from crokicam.api.recordings import Replay
from tests.crokicam.match.playing import tournament


def test_a_shot_that_is_ruled_again_is_given_once_and_the_match_keeps_in_step():
    shot, note = {"type": "shot", "time_s": 1}, {"type": "warning", "kind": "slow", "message": "Slow."}
    seen = [shot | {"id": 1}, note, {"type": "undo"}, shot | {"id": 1, "foul": "other"}, shot | {"id": 2}]
    replay = Replay(Stub(match=tournament(), steps=lambda: [Stub(events=seen)], to_json=dict))
    given = [(each["id"], each.get("foul"), replay.to_json()["stats"]) for each in replay if each["type"] == "shot"]
    told = [(id, foul, sum(side["shots"] for side in stats)) for id, foul, stats in given]
    assert told == [(1, "other", 1), (2, None, 2)]
