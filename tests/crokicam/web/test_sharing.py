"""What is in a shared page, and what is not."""

import base64
import json
import re

import pytest
from typer.testing import CliRunner

from crokicam.cli import app
from crokicam.errors import CrokicamError
from crokicam.match.events import Warn
from crokicam.store import MatchStore
from crokicam.web.sharing import best_clips, page
from tests.crokicam.broadcast.filmed import played_match, record, remember
from tests.crokicam.web.boards import TOKENS, serving


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return record(tmp_path_factory.mktemp("private-folder") / "kitchen.mp4", end_s=30)


@pytest.fixture
def match(tmp_path, video):
    with MatchStore(tmp_path) as store:
        match = store.keep(played_match(("Annika", "Bob")))
        match.add(Warn(kind="lost_frames", message=f"{video} is damaged."))
    remember(video, tmp_path, match)
    return match


def answers_in(text):
    return json.loads(re.search('id="answers">(.*?)</script>', text)[1])


def test_a_page_needs_a_token_and_holds_no_token_address_path_or_deleted_name(tmp_path, match):
    path = f"/matches/{match.state.id}/page.html"
    with serving(tmp_path, TOKENS) as board:
        assert board.with_token("").api.get(path).status_code == 401
        assert "Annika" in board.api.get(path).text
        [annika] = [each["id"] for each in board.api.get("/players").json()["players"] if each["name"] == "Annika"]
        board.api.delete(f"/players/{annika}")
        text = board.api.get(path).text
    packed = [base64.b64decode(each).decode("latin-1") for each in re.findall(r";base64,([\w+/=]+)", text)]
    for secret in "Annika", TOKENS.control, TOKENS.view, "127.0.0.1", "kitchen", "private-folder":
        assert not [part[:40] for part in (text, *packed) if secret in part], secret
    assert answers_in(text)["/match"]["names"] == ["Side A", "Bob"]


@pytest.mark.parametrize("number", [0, 1])
def test_the_first_clip_is_of_the_shot_that_raised_its_sides_chance_most(tmp_path, match, monkeypatch, number):
    shot = match.state.all_shots()[number]
    monkeypatch.setattr(best_clips, "chances_in", lambda *_, **__: {shot.id: (0.5, 0.1 if shot.team else 0.9)})
    assert next(best_clips.best_clips(tmp_path, match.state)).shot == shot.id


def test_a_page_gives_up_clips_and_then_trails_to_stay_under_its_limit(tmp_path, match, monkeypatch):
    def within(limit_bytes):
        monkeypatch.setattr(page, "LIMIT_BYTES", limit_bytes)
        text = page.page_of(tmp_path, match).decode()
        assert len(text.encode()) <= limit_bytes
        answers = answers_in(text)
        return len(text.encode()), len(answers["/clips"]), bool(answers["/report/1"][0]["trails"])

    size, clips, has_trails = within(page.LIMIT_BYTES)
    assert (clips > 0, has_trails) == (True, True)
    while clips:
        size, fewer, has_trails = within(size - 2)
        assert (fewer <= clips, has_trails) == (True, True)
        clips = fewer
    size, _, has_trails = within(size - 1)
    assert not has_trails
    with pytest.raises(CrokicamError, match="too long"):
        within(size - 1)


def test_the_command_exports_a_page_even_when_the_recording_is_damaged(tmp_path, match, video):
    (tmp_path / "match.mp4").write_bytes(bytes(1000))
    remember(tmp_path / "match.mp4", tmp_path, match)
    words = ["matches", "export", match.state.id[:8], "--format", "HTML", "-o", tmp_path / "a.html", "--home", tmp_path]
    assert CliRunner().invoke(app, list(map(str, words))).exit_code == 0
    answers = answers_in((tmp_path / "a.html").read_text("utf-8"))
    assert (answers["/match"]["winner"], len(answers["/report/1"]), answers["/clips"]) == (1, 4, [])
