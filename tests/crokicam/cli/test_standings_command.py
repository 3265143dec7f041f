import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from crokicam.cli import app
from crokicam.hall import exports
from crokicam.hall.hall import Hall
from tests.crokicam.hall.evening import KNOCKOUT, POOL, SWISS, Evening

POOLS = sorted((Path(__file__).parents[1] / "hall" / "pools").glob("*.csv"))
HEADINGS = "player,opponent,points,opponent_points,twenties,opponent_twenties\n"
CARDS = HEADINGS + "Zoë,Bob,6,2,9,7\nZoë,Cy,4,4,1,2\nBob,Cy,8,0,5,0\n"


def run(path, *flags):
    return CliRunner().invoke(app, ["standings", str(path), *flags])


def ranked(path, *flags):
    keys = "rank", "name", "points", "twenties"
    return [{key: row[key] for key in keys} for row in json.loads(run(path, "--json", *flags).stdout.splitlines()[0])]


def saved(tmp_path, text, encoding="utf-8"):
    (tmp_path / "cards.csv").write_bytes(text.encode(encoding))
    return tmp_path / "cards.csv"


@pytest.mark.parametrize("cards", POOLS, ids=lambda path: path.stem)
def test_a_real_pool_is_ranked_as_it_was_published(cards):
    published = json.loads(cards.with_suffix(".json").read_text())
    assert ranked(cards, "--tie-break", ",".join(published["tie_break"])) == published["standings"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("sep=;\r\n" + CARDS.replace(",", ";").replace("\n", "\r\n"), "cp1252"),
        (CARDS.replace(",", "\t"), "utf-16"),
        ("Pool A,,,,,\n\n" + CARDS + ",,,,,\nTotal,,18,6,15,9\n", "utf-8-sig"),
        (CARDS.replace(HEADINGS, "Player,Opponent,Points,Opponent's points,20s,Opponent 20s\n"), "utf-8"),
        (CARDS.replace("Bob,Cy,8,0,5,0", '" bob ", CY,8.0,0,5,'), "utf-8"),
    ],
)
def test_cards_as_spreadsheets_save_them_give_the_same_table(tmp_path, text, encoding):
    table = [tuple(row.values()) for row in ranked(saved(tmp_path, text, encoding))]
    assert table == [(1, "Bob", 10, 12), (2, "Zoë", 10, 10), (3, "Cy", 4, 2)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Di,Bob,6,3,0,0", "shares out 8 points"),
        ("Di,Bob,6,2,60,0", "60 20s"),
        ("Cy,Bob,0,8,0,5", "already met, in row 4"),
        ("Di,di,4,4,0,0", "both sides"),
        ("Di,Bob,six,2,0,0", "whole number"),
        ("Di,,6,2,0,0", "no name"),
        ("Lee, Di,Bob,6,2,1,1", "more cells"),
    ],
)
def test_an_impossible_or_repeated_game_is_refused_by_its_row(tmp_path, row, cause):
    message = str(run(saved(tmp_path, CARDS + row)).exception)
    assert "row 5: " in message
    assert cause in message


def test_the_table_says_which_tie_break_decided(tmp_path):
    lines = run(saved(tmp_path, CARDS), "--tie-break", "head to head").stdout.splitlines()
    assert lines[1].split() == ["1", "Zoë", "2", "10", "10", "Head-to-head"]
    assert run(saved(tmp_path, CARDS), "--tie-break", "luck").exit_code == 2


@pytest.mark.parametrize(
    ("count", "stages", "settings"),
    [
        (7, [POOL | {"pools": 2}, POOL, KNOCKOUT | {"top": 4}], {}),
        (5, [SWISS | {"rounds": 6}], {}),
        (5, [SWISS | {"length": "4-boards"}], {"game": "carrom"}),
        (9, [SWISS, KNOCKOUT | {"top": 4}], {"teams": "changing"}),
    ],
)
def test_a_halls_own_export_gives_the_tables_that_the_hall_showed(tmp_path, count, stages, settings):
    with Hall(tmp_path / "hall") as hall:
        evening = Evening(hall)
        evening.begin(count, 2, *stages, **settings)
        evening.change("rule", fixture=evening.games[0].id, result={"kind": "forfeit", "absent": (True, False)})
        evening.play_out()
    done = run(saved(tmp_path, exports.games_csv(evening.view)), "--json")
    total = "match_points" if "game" in settings else "points"
    ranks = {(row["stage"], row["pool"], row["rank"], row["name"], row[total]) for row in json.loads(done.stdout)}
    tables = ((stage.name, group) for stage in evening.view.stages for group in stage.groups)
    assert ranks == {(name, g.name, row.rank, row.name, row.figures[0]) for name, g in tables for row in g.standings}


@pytest.mark.parametrize(("preset", "target"), [("tournament", 25), ("casual", 29)])
def test_a_bye_in_a_halls_export_is_worth_what_the_hall_gave_for_it(tmp_path, preset, target):
    with Hall(tmp_path / "hall") as hall:
        evening = Evening(hall)
        evening.begin(3, 1, SWISS | {"length": "4-boards", "rounds": 1}, game="carrom", preset=preset)
        evening.play()
    rows = json.loads(run(saved(tmp_path, exports.games_csv(evening.view)), "--json").stdout)
    assert {row["name"]: row["net_score"] for row in rows} == {"Ann": 22, "Bob": -22, "Cy": target}
