"""A stored match's video has that match's title, and the match on air keeps its own."""

from crokicam.broadcast.studio import Studio
from tests.crokicam.web.boards import serving


def test_titling_a_stored_match_changes_its_video_and_nothing_on_air(tmp_path, monkeypatch):
    looks = []
    monkeypatch.setattr(Studio, "start", lambda self, match, edit, look, quality: looks.append(look))
    with serving(tmp_path) as board:
        stored = f"/matches/{board.record('totals', points=[120, 0])['match']['id']}"
        board.station.board.table.change_overlay(event="Club night", stage="Final")
        board.post("/match")
        board.post(f"{stored}/events", type="title", event="Spring Open")
        board.post(f"{stored}/published")
        state = board.state()
    assert [(look.event, look.stage) for look in looks] == [("Spring Open", "")]
    assert state["match"]["title"] == {"event": "Club night", "stage": "Final"}
    assert state["settings"]["overlay"]["event"] == "Club night"
