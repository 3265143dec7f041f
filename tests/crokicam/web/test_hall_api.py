import json
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.crokicam.hall.evening import POOL, plan
from tests.crokicam.hall.halls import hall_command
from tests.crokicam.web.boards import next_state, refusal


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    with hall_command(tmp_path_factory.mktemp("home"), "--demo") as hall:
        yield hall


def table_of(hall, number):
    return hall.with_token(parse_qs(urlsplit(hall.board_links(number)["table"]).query)["token"][0])


def card(game, points=(6, 2)):
    return {"fixture": game["id"], "phone": "one", "result": {"kind": "card", "points": points}}


def test_the_demo_is_an_evening_in_progress_that_keeps_nothing(hall):
    assert hall.games()[0]["sitting"] == "Rotation 4 of 6"
    assert hall.state()["clock"]["ends_at"] is not None
    assert not list(hall.home.iterdir())


def test_a_tables_token_changes_its_own_game_and_nothing_else(hall):
    first, second, *_ = hall.games()
    table, public = table_of(hall, 1), hall.with_token("")
    assert table.api.put("/tables/1/result", json=card(first)).status_code == 204
    assert refusal(table.api.put("/tables/1/result", json=card(second))) == (409, "conflict")
    for caller, board in (table, 2), (table, "+2"), (table, "0002"), (public, 1):
        assert refusal(caller.api.put(f"/tables/{board}/result", json=card(second))) == (401, "token_needed")
    for caller in table, public:
        assert refusal(caller.api.post("/changes", json={"type": "withdraw", "entrant": 1})) == (401, "token_needed")
        assert refusal(caller.api.post("/tournaments", json=plan(2, 1, POOL))) == (401, "token_needed")
        for path in "/links", "/links/table-2.svg", "/links/organiser.svg":
            assert refusal(caller.api.get(path)) == (401, "token_needed")
    assert [table.api.get(f"/tables/{board}/access").json() for board in (1, 2)] == [True, False]


def test_anyone_may_follow_one_table_or_entrant_and_download_the_results(hall):
    public = hall.with_token("")
    with public.watch("?table=2") as table, public.watch("?entrant=1") as player, public.watch("?overlay=2") as overlay:
        assert next_state(table)["fixture"]["names"] == [
            side["name"] for side in next_state(overlay)["scoreboard"]["sides"]
        ]
        assert next_state(player)["name"] == "Ada"
    for name in "games.csv", "standings.csv", "results.cmn.json", "results.html":
        assert "Chloé" in public.api.get(f"/exports/{name}").text
    assert public.api.get("/entrants/1").json()["name"] == "Ada"
    assert public.api.get("/games").json()["carrom"]["tie_breaks"] == ["buchholz", "net-score"]
    assert "/api/v1/changes" in public.api.get("/openapi.json").json()["paths"]


def test_a_spreadsheets_file_is_read_in_its_own_encoding(hall):
    assert hall.api.post("/names", content="Name;Club\r\nZoë Ng;A\r\nRené;B\r\n".encode("cp1252")).json() == [
        "Zoë Ng",
        "René",
    ]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/changes", {"type": "withdraw", "entrant": 999}),
        ("/changes", {"type": "rule", "fixture": "none", "result": None}),
        ("/changes", {"type": "shoot_out", "stage": -1, "scores": {}}),
        ("/changes", {"type": "enter", "names": "\ud800"}),
        ("/changes", {"type": "undo", "entry": 1}),
        ("/changes", {"type": "nothing"}),
        ("/tournaments", plan(1, 1, POOL)),
        ("/tournaments", plan(4, 0, POOL)),
        ("/tournaments", plan(4, 1, POOL, game="carrom")),
        ("/tournaments/none/reopen", {}),
        ("/names", 1),
        ("/join", {"secret": 1}),
    ],
)
def test_a_bad_request_is_refused_in_words(hall, path, body):
    answer = hall.api.post(path, content=json.dumps(body), headers={"content-type": "application/json"})
    assert answer.is_client_error
    assert answer.json()["error"]["message"]


@pytest.mark.parametrize(("encoding", "name"), [("cp1250", "Łukasz Dvořák"), ("mac-roman", "Zoë Müller")])
def test_a_file_in_another_encoding_is_previewed_and_read_again_as_chosen(hall, encoding, name):
    file = f"Name\r\n{name}\r\nBob\r\n".encode(encoding)
    assert hall.api.post("/names/preview", content=file).json()["entrants"][0] != [name]
    assert hall.api.post(f"/names?encoding={encoding}", content=file).json() == [name, "Bob"]


def test_a_list_that_is_not_plain_is_refused_until_its_columns_are_chosen(hall):
    file = "Vorname;Nachname\nAnn;Lee\nBob;Roy\n"
    assert refusal(hall.api.post("/names", content=file)) == (422, "unclear_names")
    assert hall.api.post("/names?columns=1,2&first_line=2", content=file).json() == ["Ann Lee", "Bob Roy"]


def test_earlier_events_seasons_and_players_cannot_be_read_without_the_organisers_token(hall):
    event, player = hall.tournament()["id"], hall.tournament()["entrants"][0]["players"][0]["id"]
    season = hall.api.post("/seasons", json={"name": "Winter", "events": [event]}).json()["id"]
    paths = "/tournaments", f"/tournaments/{event}", f"/tournaments/{event}/exports/games.csv", "/site.zip"
    for path in *paths, "/seasons", f"/seasons/{season}", "/players", f"/players/{player}":
        assert hall.api.get(path).is_success
        for caller in hall.with_token(""), table_of(hall, 1):
            assert refusal(caller.api.get(path)) == (401, "token_needed")
