"""An event does no work for the play that it leaves alone. Calls are counted, as time depends on the machine."""

import json
import sys
from dataclasses import replace
from random import Random

import pytest

from crokicam.live import Setup, Table
from crokicam.match import Match
from tests.crokicam.match.playing import random_match

TAP, UNDO, MISS = {"type": "shot"}, {"type": "undo"}, {"type": "stroke"}


def calls_for(table, events):
    count = 0

    def note(frame, kind, _):
        nonlocal count
        count += kind == "call"

    sys.setprofile(note)
    try:
        for event in events:
            table.correct(event)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    ("game", "play", "points"), [("crokinole", [TAP] * 22, [40, 35]), ("carrom", [MISS] * 22, [3, 0])]
)
def test_the_twelfth_round_costs_about_what_the_second_does(tmp_path, game, play, points):
    one_round = [*play, play[0], UNDO, {"type": "totals", "points": points}]
    with Table(Setup(home=tmp_path)) as table:
        table.new_match(game, rules={"target": 1000})
        for event in one_round:
            table.correct(event)
        early = calls_for(table, one_round)
        for event in one_round * 9:
            table.session.match.enter(event)
        table.session.publish()
        assert calls_for(table, one_round) < 1.3 * early


def test_a_carrom_stroke_is_ruled_on_without_ruling_on_those_before_it(tmp_path):
    with Table(Setup(home=tmp_path)) as table:
        table.new_match("carrom")
        table.correct(MISS)
        first = table.session.match.state.play.shots[0]
        table.correct(MISS)
        assert table.session.match.state.play.shots[0] is first


@pytest.mark.parametrize("game", ["crokinole", "carrom"])
@pytest.mark.parametrize("seed", range(12))
def test_what_is_used_again_is_what_a_fresh_reading_gives(game, seed):
    random = Random(seed)
    match = random_match(game, random, events=0)
    for _ in range(12):
        random_match(game, random, events=4, match=match)
        records = [replace(each, results=()).as_json() for each in match.records]
        fresh = Match.from_json(match.game, match.header.model_dump(), records).state
        assert fresh == match.state
        assert json.loads(match.state.match_view().json_text()) == fresh.as_json()
