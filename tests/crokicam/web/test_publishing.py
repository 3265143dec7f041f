import time
from itertools import count

import pytest

from crokicam.broadcast.publishing import Publication
from crokicam.broadcast.recent import RecentStates
from crokicam.live import Setup, Table
from crokicam.store import MatchStore
from tests.crokicam.broadcast.filmed import FLICKS_S, filmed_match, watch
from tests.crokicam.web.boards import TOKENS, refusal, serving
from tests.waiting import until


@pytest.fixture
def filmed(tmp_path):
    """A board with a stored match and its recording, and the address of that match's videos."""
    match_id = filmed_match(tmp_path)
    with serving(tmp_path, TOKENS) as board:
        yield board, f"/matches/{match_id}/published"


def test_a_video_is_made_fetched_outdated_by_a_correction_and_deleted(filmed, tmp_path):
    board, path = filmed
    assert board.api.get(path).json() == {"has_recording": True, "is_live": False, "videos": [], "job": None}
    board.post(path, edit="tight", quality="draft")
    until(lambda: not board.api.get(path).json()["job"]["is_running"])
    (tmp_path / "fetched.mp4").write_bytes(board.api.get(f"{path}/tight.mp4").content)
    assert len(watch(tmp_path / "fetched.mp4").beeps_s) == len(FLICKS_S)
    assert refusal(board.with_token("").api.get(f"{path}/tight.mp4")) == (401, "token_needed")
    assert [video["is_current"] for video in board.api.get(path).json()["videos"]] == [True]

    with MatchStore(tmp_path) as store:
        store.load(path.split("/")[2]).add({"type": "names", "players": [["Anne"], ["Bob"]]})
    assert [video["is_current"] for video in board.api.get(path).json()["videos"]] == [False]
    assert "Fair shot, Anne." in board.api.get(path.replace("published", "editors/captions")).text
    assert board.api.delete(f"{path}/tight.mp4").json()["videos"] == []
    assert board.api.get(f"{path}/tight.mp4").status_code == 404


def test_one_video_is_made_at_a_time_and_a_cancelled_one_leaves_nothing(filmed, tmp_path, monkeypatch):
    board, path = filmed
    # A video that never ends.
    monkeypatch.setattr(Publication, "_write_cut", lambda *_: (time.sleep(0.01) or 1.0 for _ in count()))
    board.post(path)
    assert refusal(board.api.post(path, json={})) == (409, "conflict")
    until(lambda: board.api.get(path).json()["job"]["share_done"])
    assert board.post(f"{path}/cancel")["job"]["is_running"] is False
    assert not list(tmp_path.glob("published/*"))


def test_a_delayed_overlay_is_given_the_score_of_that_long_ago_and_each_change_since(tmp_path):
    now_s = 0
    recent = RecentStates(lambda: now_s)
    with Table(Setup(home=tmp_path)) as table:
        table.subscribe(recent.note)
        for now_s in 10, 200, 290:
            table.correct({"type": "totals", "points": [5, 0]})
            table.change_settings(hide_table=now_s == 200)
    now_s = 300
    for seconds, expected in (5, [(10, 15)]), (20, [(100, 10), (10, 15)]), (120, [(290, 5), (100, 10), (10, 15)]):
        assert [(past.age_s, past.state.match.score[0]) for past in recent.since(seconds)] == expected
