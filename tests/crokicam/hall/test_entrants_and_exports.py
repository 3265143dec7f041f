import csv
import io
import json

import pytest

from crokicam.errors import CrokicamError
from crokicam.games import CROKINOLE
from crokicam.hall import exports
from crokicam.hall.cards_file import read_pool
from crokicam.hall.entrants import entrants_in
from crokicam.hall.results import RoundScore, RoundsEntry
from crokicam.hall.results_page import results_page
from tests.crokicam.hall.evening import POOL


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\n\n  Bob   Roy \r\nZoë Ng\n",
        "1. Ann Lee\n2. Bob Roy\n3) Zoe\u0308 Ng",
        "Ann Lee, Bob Roy, Zoë Ng",
        "1\tAnn\tLee\n2\tBob\tRoy\n3\tZoë\tNg",
        '"Ann Lee",ann@example.org\n"Bob Roy",555 0100\nZoë Ng,',
        "sep=;\nSpring Open;;\nSeed;Name;Club\n1;Ann Lee;Tavistock\n;;\n2;Bob Roy;\n3;Zoë Ng;London",
        "Timestamp,Last name,First name,Paid\n1/2/26,Lee,Ann,yes\n1/2/26,Roy,Bob,no\n1/3/26,Ng,Zoë,yes",
        "Players\nAnn Lee\nBob Roy\nZoë Ng",
    ],
)
def test_names_as_people_give_them_are_read_the_same(text):
    assert entrants_in(text, in_pairs=False) == [("Ann Lee",), ("Bob Roy",), ("Zoë Ng",)]


@pytest.mark.parametrize(
    "text",
    [
        "Ann & Bob\nCy and Di",
        "Ann/Bob\nCy\tDi",
        "Team,Player 1,Player 2\nReds,Ann,Bob\nBlues,Cy,Di",
        "Name;Partner\nAnn;Bob\nCy;Di",
    ],
)
def test_pairs_as_people_give_them_are_read_the_same(text):
    assert entrants_in(text, in_pairs=True) == [("Ann", "Bob"), ("Cy", "Di")]


@pytest.mark.parametrize("names", [["Player 1", "Player 2"], ["Lee, Ann", "Roy, Bob"], ['Al "Ace" Orr', "=1+1"]])
def test_names_that_look_like_something_else_stay_names(names):
    assert entrants_in("\n".join(names), in_pairs=False) == [(name,) for name in names]


@pytest.mark.parametrize(
    ("text", "in_pairs", "cause"),
    [
        ("Ann\nBob\nANN", False, "lines 1 and 3"),
        ("Ann & Bob\nCy", True, "Line 2 needs two"),
        ("x" * 101, False, "Line 1"),
    ],
)
def test_a_repeated_or_incomplete_entry_is_refused_by_its_line(text, in_pairs, cause):
    with pytest.raises(CrokicamError, match=cause):
        entrants_in(text, in_pairs)


def test_exported_games_give_the_standings_command_the_same_cards(evening, tmp_path):
    evening.begin(4, 2, POOL)
    evening.play_stage()
    (tmp_path / "games.csv").write_text(exports.games_csv(evening.view), encoding="utf-8", newline="")
    pool = read_pool(tmp_path / "games.csv", lambda *_: None)
    ann = pool.names.index("Ann")
    assert (
        len(pool.cards),
        sum(card.points[card.sides.index((ann,))] for card in pool.cards if (ann,) in card.sides),
    ) == (6, 18)


def test_names_stay_text_in_spreadsheets_and_the_page(evening):
    evening.begin(2, 1, POOL, name="<i>Cup")
    evening.change("rename", entrant=1, name="=SUM(A1)<b>")
    evening.play()
    first = next(csv.DictReader(io.StringIO(exports.standings_csv(evening.view))))
    assert (first["name"], first["points"]) == ("'=SUM(A1)<b>", "6")
    page = results_page(evening.view, evening.hall.started)
    assert "Champion: <b>=SUM(A1)&lt;b&gt;</b>" in page
    assert "<i>" not in page


def test_the_notation_batch_imports_with_each_winner_and_no_invented_rounds(evening):
    evening.begin(6, 3, POOL)
    by_card, by_round, forfeited = evening.games
    evening.report(by_card, (2, 6))
    rounds = [RoundScore(awarded=awarded, twenties=(2, 1)) for awarded in ((2, 0), (1, 1), (2, 0), (0, 2))]
    evening.hall.report(by_round.board, by_round.id, "one", RoundsEntry(kind="rounds", rounds=rounds))
    evening.change("rule", fixture=forfeited.id, result={"kind": "forfeit", "absent": (True, False)})
    batch = json.loads(exports.in_notation(evening.hall.current, "results.cmn.json"))
    first, second = (match.state for match in CROKINOLE.match.notations["cmn"].read(batch))
    assert (first.names, first.winner, first.rounds) == (by_card.names, 1, ())
    assert (second.names, second.score, second.rounds[0].twenties) == (by_round.names, (5, 3), (2, 1))
