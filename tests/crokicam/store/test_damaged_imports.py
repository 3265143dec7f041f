"""A match file with one value wrong is refused plainly, or gives a match that can be shown and exported."""

import json

import pytest

from crokicam.errors import CrokicamError
from crokicam.games import GAMES
from crokicam.store.exports import export
from tests.crokicam.store.importing import VERSION_1, imported, notation

LEFT_OUT = object()
NUMBERS = [-1, 0, 1, 2, 10**30, 1.5, float("inf")]
ODD = [LEFT_OUT, None, True, *NUMBERS, "", "x", "\ud800", "0001-01-01T00:00+09:00", [], [1], {}]


def exported(game, without):
    data = json.loads((VERSION_1 / f"{game}.json").read_text(encoding="utf-8"))
    return {key: value for key, value in data.items() if key not in without}


FILES = {
    "notation": json.loads(json.dumps(notation(gameFormat={"type": "fixed", "count": 4}, winner=1))),
    **{f"{game} log": exported(game, without=["rounds"]) for game in GAMES},
    **{f"{game} summary": exported(game, without=["events", "header"]) for game in GAMES},
}


def fields_in(value, path=(), field=()):
    """Each value's field and path. The items of a list are one field, unless they are events of different types."""
    for key in value if isinstance(value, dict) else range(len(value)):
        item = value[key]
        name = key if isinstance(value, dict) else item.get("type") if isinstance(item, dict) else None
        yield (*field, name), (*path, key)
        if isinstance(item, dict | list):
            yield from fields_in(item, (*path, key), (*field, name))


def changed(value, path, new):
    copy, (key, *rest) = value.copy(), path
    if rest:
        copy[key] = changed(value[key], rest, new)
    elif new is LEFT_OUT:
        del copy[key]
    else:
        copy[key] = new
    return copy


def is_read(data):
    try:
        match = imported(data)
    except CrokicamError:
        return False
    assert imported(export(match, "json").encode().decode()).state == match.state
    json.dumps(match.state.play_view().as_json(), allow_nan=False)
    return True


@pytest.mark.parametrize("name", FILES)
def test_each_odd_value_in_each_field_is_read_or_refused_plainly(name):
    data = FILES[name]
    outcomes = {is_read(changed(data, path, new)) for path in dict(fields_in(data)).values() for new in ODD}
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("path", "new", "named"),
    [
        (("choices", 0, "fix", "points"), "\ud800", "points"),
        (("choices", 0, "fix", "points"), 7, "0, 5, 10, 15 or 20"),
        (("choices", 0, "fix"), {"type": "replay_round"}, "answered with replay_round"),
        (("choices", 0, "fix"), {"type": "position", "questions": []}, "answered with position"),
        (("applied",), 5, "one of the choices"),
    ],
)
def test_a_question_that_could_not_be_answered_refuses_the_file(path, new, named):
    with pytest.raises(CrokicamError, match=f"Event 4: .*{named}"):
        imported(changed(FILES["crokinole log"], ("events", 3, "questions", 0, *path), new))
