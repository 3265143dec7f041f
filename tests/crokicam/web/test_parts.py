from urllib.parse import urlsplit

import pytest

from tests.crokicam.hall.halls import hall_command
from tests.crokicam.web.boards import refusal


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    with hall_command(tmp_path_factory.mktemp("home"), "--demo") as hall:
        yield hall


def test_a_hall_alone_answers_at_the_root_and_under_its_own_path(hall):
    for base in hall.origin, f"{hall.origin}/hall":
        assert hall.api.get(f"{base}/api/v1/entrants/1").json()["name"] == "Ada"
        assert "hall/phone/main.js" in hall.api.get(f"{base}/organiser").text
    assert urlsplit(hall.api.get(f"{hall.origin}/hall").headers["location"]).path == "/hall/"


def test_the_halls_own_path_is_guarded_as_the_root_is(hall):
    public = hall.with_token("")
    answer = public.api.put(f"{hall.origin}/hall/api/v1/tables/1/result", json={})
    assert refusal(answer) == (401, "token_needed")
    assert "scan the QR code that is on it" in answer.text


def test_a_board_with_no_hall_says_so(board):
    assert refusal(board.api.get(f"{board.origin}/hall/api/v1/state")) == (404, "no_club_night")
    assert board.api.get(f"{board.origin}/hall/screen").text == "No club night is running here."
