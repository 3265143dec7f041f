"""Whatever is sent, the answer is a result or a plain refusal, and the match can still be shown."""

import json
from collections import defaultdict
from urllib.parse import quote

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from crokicam.games import GAMES, game_named
from crokicam.match.settings import presets_of

EXAMPLES = 150
thoroughly = settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))

WORDS = [
    "white",
    "black",
    "queen",
    "striker",
    "other",
    "none",
    "no_contact",
    "conceded",
    "time_up",
    "tournament",
    *GAMES,
]
AWKWARD = ["", "\x00", "\ud800", "%", "../x", "<b>", "\r\nX: y", "x" * 300, 10**30, -1, 1e308, float("nan")]
small = st.integers(0, 5)
scalars = st.one_of(
    small, st.sampled_from([None, True, 10, 15, 20, *WORDS, *AWKWARD]), st.text(max_size=5), st.floats()
)
anything = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=8,
)


def pair(of):
    return st.lists(of, min_size=2, max_size=2)


kinds = st.sampled_from(WORDS[:4])
place = pair(st.integers(-400, 400))
value = st.sampled_from([0, 5, 10, 15, 20])
side = st.integers(0, 1)
# Values that are often right get past the checks, to the code behind them.
LIKELY = {
    **dict.fromkeys(("id", "shot", "disc", "round", "before", "event", "shooter", "choice"), small),
    **dict.fromkeys(("team", "white", "starter"), side),
    **dict.fromkeys(("pocketed", "off_board"), st.lists(kinds, max_size=3)),
    "points": value | pair(value),
    "twenties": pair(small),
    "mm": place,
    "players": pair(st.lists(scalars, max_size=2)),
    "game": st.sampled_from(GAMES),
    "discs": st.lists(st.fixed_dictionaries({"id": small, "team": side, "points": value, "mm": place}), max_size=3),
    "coins": st.lists(st.fixed_dictionaries({"kind": kinds, "mm": place}), max_size=3),
    "points_px": st.lists(place, min_size=4, max_size=4),
}
rules = st.dictionaries(
    st.sampled_from([key for game in GAMES for key in presets_of(game_named(game).match)["casual"]]),
    scalars,
    max_size=2,
)
LIKELY |= {"rules": rules, "changes": rules}


@st.composite
def objects(draw, keys, needed=()):
    chosen = {*needed, *(draw(st.lists(st.sampled_from(keys), max_size=3)) if keys else ())}
    return {key: draw(LIKELY.get(key, scalars) if draw(small) < 5 else anything) for key in sorted(chosen)}


def events(game):
    def of_kind(kind):
        needed = [name for name, field in kind.model_fields.items() if field.is_required()]
        return objects(list(kind.model_fields), needed).map(lambda fields: fields | {"type": kind.type})

    return st.one_of([of_kind(kind) for kind in game_named(game).match.events])


def send(board, method, path, body=None, query=""):
    content = body if isinstance(body, bytes | None) else json.dumps(body)
    answer = board.api.request(method, f"{path}?{query}", content=content, headers={"content-type": "application/json"})
    assert answer.status_code < 500, answer.text
    if answer.is_error:
        assert answer.json()["error"]["message"]
    return answer


def escaped(value):
    return quote(str(value), safe="", errors="surrogatepass")


@pytest.mark.hypothesis
def test_any_request_to_any_route(board):
    schema = board.api.get("/openapi.json").json()
    routes = [(method, path, route) for path, each in schema["paths"].items() for method, route in each.items()]

    def keys_of(route):
        bodies = json.dumps(route.get("requestBody"))
        models = [model for name, model in schema["components"]["schemas"].items() if f'/{name}"' in bodies]
        return [key for model in models for key in model["properties"]]

    statuses = defaultdict(set)

    @settings(thoroughly, max_examples=3 * EXAMPLES)
    @given(st.sampled_from(routes), st.data())
    def check(choice, data):
        method, path, route = choice
        path, query = path.removeprefix("/api/v1"), []
        for parameter in route.get("parameters", ()):
            text = escaped(data.draw(LIKELY.get(parameter["name"], scalars) | scalars))
            if parameter["in"] == "path":
                path = path.replace(f"{{{parameter['name']}}}", text)
            elif data.draw(st.booleans()):
                query.append(f"{parameter['name']}={text}")
        body = None if method == "get" else data.draw(objects(keys_of(route)) | anything | st.binary(max_size=20))
        statuses[method == "get"].add(send(board, method, path, body, "&".join(query)).status_code)

    check()
    # A server that refused everything would pass the rest.
    assert {200, 404, 422} <= statuses[True] and {200, 422} <= statuses[False]
    assert board.api.get("/matches").is_success


@pytest.mark.hypothesis
def test_any_run_of_events_leaves_a_match_that_can_be_shown_and_exported(board):
    accepted = set()

    @thoroughly
    @given(st.one_of([st.tuples(st.just(game), st.lists(events(game), min_size=5, max_size=12)) for game in GAMES]))
    def check(run):
        game, sent = run
        match_id = board.post("/match", game=game)["match"]["id"]
        accepted.update(event["type"] for event in sent if send(board, "POST", "/match/events", event).is_success)
        assert board.api.get("/vmix").is_success
        for format in "json", "csv", "cmn":
            send(board, "GET", f"/matches/{match_id}/export", query=f"format={format}")

    check()
    assert {"shot", "stroke", "totals"} <= accepted


def test_json_nested_too_deep_and_odd_file_names_are_refused(board):
    assert send(board, "POST", "/match/events", b"[" * 60_000).is_client_error
    for name in "%00", "%2e%2e/app.py", "x" * 5000, "js":
        assert send(board, "GET", f"{board.origin}/static/{name}").is_client_error
