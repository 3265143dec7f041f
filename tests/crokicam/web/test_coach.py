"""The coach through the API, with its real worker where the analysis itself matters."""

import io
import subprocess
import sys

import pytest

from crokicam.coach import analyst, worker
from crokicam.coach.cache import FOLDER
from tests.crokicam.coach.logged_play import EAGER_WORKER, LoggedPlay, play_onto, short_round
from tests.crokicam.web.boards import TOKENS, refusal, serving
from tests.waiting import until

MISSED = short_round(left_degrees=2.5)
BROKEN_WORKER = (sys.executable, "-c", "import sys; sys.stdin.read()")


@pytest.fixture
def board(tmp_path, monkeypatch):
    monkeypatch.setattr(analyst, "WORKER", EAGER_WORKER)
    with serving(tmp_path, TOKENS) as board:
        yield board


def coached(board, path):
    """The answer, once the coach is no longer at work."""
    answers = []

    def is_done():
        answers.append(board.api.get(f"{path}/coach").json())
        return answers[-1].get("status") != "working" and not answers[-1].get("pending")

    until(is_done)
    return answers[-1]


def stored(board, play):
    id = play_onto(board, play)
    board.post("/match", players=[["Cy"], ["Di"]])
    return f"/matches/{id}"


def test_an_analysis_is_cached_follows_a_correction_and_goes_with_its_match(board, tmp_path):
    path = stored(board, MISSED)
    assert board.api.get(f"{path}/coach").json()["status"] == "working"
    analysis = coached(board, path)["analysis"]
    last = analysis["shots"][-1]
    assert last["after"] == 0 and last["shot"] in analysis["turning_points"]
    assert last["words"].startswith("The right shot") and last["best"]["words"] == "Shoot for the 20"
    assert board.api.get(f"{path}/coach").json()["analysis"] == analysis

    board.post(f"{path}/events", type="totals", round=last["round"], points=[40, 45])
    assert board.api.get(f"{path}/coach").json()["status"] == "working"
    assert coached(board, path)["analysis"]["shots"][-1]["after"] == 1

    (cached,) = (tmp_path / FOLDER).iterdir()
    assert "Ann" not in cached.read_text(encoding="utf-8")
    assert board.api.delete(path).is_success
    assert not cached.exists() and board.api.get(f"{path}/coach").status_code == 404


def test_a_players_errors_are_pooled_and_their_costliest_kind_is_named(board):
    def aim_shots(path):
        fits = coached(board, path)["analysis"]["fits"]
        return next(fit["shots"] for fit in fits if (fit["seat"], fit["label"]) == (1, "Aim"))

    play = LoggedPlay(discs_singles=3)
    for left_degrees in (0, 0, 0, 0, 0, 2.5):
        play.shoot(left_degrees=left_degrees)
    first, second = stored(board, play), stored(board, play)
    bo = board.post("/players", name="Bo")["id"]
    page = coached(board, f"/players/{bo}")
    assert (page["matches"], page["costliest"]["drill"], page["costliest"]["shots"]) == (2, "open_twenties", 6)
    assert (aim_shots(first), aim_shots(second)) == (3, 6)
    board.api.delete(first)
    assert aim_shots(second) == 3
    assert coached(board, f"/players/{bo}")["costliest"] is None


def test_the_match_in_play_is_coached_only_once_switched_on_and_never_while_hidden(board):
    path = f"/matches/{play_onto(board, MISSED, shots=3)}"
    viewer, switch_on = board.with_token(TOKENS.view), {"during_play": True}
    assert coached(board, path)["status"] == "off"
    assert refusal(board.api.post(f"{path}/coach/1/practice")) == (409, "conflict")
    assert refusal(viewer.api.put(f"{path}/coach", json=switch_on))[1] == "read_only"
    assert refusal(board.with_token("").api.get(f"{path}/coach"))[1] == "token_needed"

    board.api.put(f"{path}/coach", json=switch_on)
    assert len(coached(viewer, path)["analysis"]["shots"]) == 3
    assert coached(board, f"/players/{board.post('/players', name='Ann')['id']}")["matches"] == 0

    board.api.patch("/settings", json={"hide_table": True})
    assert [coached(board, path)[key] for key in ("status", "analysis")] == ["hidden", None]
    assert refusal(board.api.put(f"{path}/coach", json=switch_on)) == (409, "conflict")
    assert refusal(board.api.post(f"{path}/coach/1/practice")) == (409, "conflict")

    board.api.patch("/settings", json={"hide_table": False})
    assert coached(board, f"/matches/{play_onto(board, MISSED, shots=3)}")["status"] == "off"


def test_a_worker_that_fails_is_reported_and_a_damaged_cache_is_not_served(board, tmp_path, monkeypatch):
    monkeypatch.setattr(analyst, "WORKER", BROKEN_WORKER)
    path = stored(board, MISSED)
    (tmp_path / FOLDER).mkdir(parents=True)
    (tmp_path / FOLDER / f"{path.removeprefix('/matches/')}.json").write_text('{"stamp": ')
    assert coached(board, path)["status"] == "failed"


def test_carrom_and_a_match_entered_by_hand_have_nothing_to_analyse(board):
    board.api.patch("/overlay", json={"chance": True})
    for game, shot in ("crokinole", "shot"), ("carrom", "stroke"):
        id = board.post("/match", game=game, players=[["Ann"], ["Bo"]], rules={})["match"]["id"]
        assert board.record(shot)["scoreboard"]["chance"] is None
        assert coached(board, f"/matches/{id}")["status"] == "none"


def test_the_live_bar_is_shown_only_when_asked_for_and_not_while_the_score_is_hidden(board):
    play_onto(board, MISSED, shots=3)
    assert board.state()["scoreboard"]["chance"] is None
    board.api.patch("/overlay", json={"chance": True})
    bar = board.state()["scoreboard"]["chance"]
    assert "simulated" in bar["label"] and 60 < bar["percents"][0] == 100 - bar["percents"][1]
    board.api.patch("/settings", json={"hide_table": True})
    assert board.state()["scoreboard"]["chance"] is None


def test_the_worker_lowers_its_priority(monkeypatch):
    calls = []
    monkeypatch.setattr("os.nice", calls.append, raising=False)
    monkeypatch.setattr(worker, "analysed", lambda _: calls.append("work") or b"")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO()))
    worker.main()
    assert calls == (["work"] if sys.platform == "win32" else [10, "work"])


def test_the_server_never_loads_numba(tmp_path):
    script = f"""
import sys
from pathlib import Path
from tests.crokicam.web.test_coach import MISSED, coached, serving, stored
with serving(Path({str(tmp_path)!r})) as board:
    board.api.patch("/overlay", json={{"chance": True}})
    path = stored(board, MISSED)
    assert coached(board, path)["status"] == "ready"
    assert board.post(path + "/coach/4/practice")["practice"]["path"]
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
