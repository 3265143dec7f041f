import csv
import io
import json

from crokicam.games import CROKINOLE
from crokicam.games.hall import RoundScore
from crokicam.hall import exports
from crokicam.hall.results import RoundsEntry
from crokicam.hall.results_page import results_page
from tests.crokicam.hall.evening import KNOCKOUT, NAMES, POOL


def test_names_stay_text_in_spreadsheets_and_the_page(evening):
    evening.begin(2, 1, POOL, name="<i>Cup")
    evening.change("rename", entrant=1, name="=SUM(A1)<b>")
    evening.play()
    first = next(csv.DictReader(io.StringIO(exports.standings_csv(evening.view))))
    assert (first["name"], first["points"]) == ("'=SUM(A1)<b>", "6")
    page = results_page(evening.view)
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


def test_the_standings_end_with_the_final_placings(evening):
    evening.begin(6, 3, POOL, KNOCKOUT | {"top": 4})
    evening.play_stage()
    evening.call_next()
    evening.report(evening.games[0], (1, 5))
    evening.play_out()
    rows = csv.DictReader(io.StringIO(exports.standings_csv(evening.view).lstrip("\ufeff")))
    placings = [f"{row['rank']} {row['name']}" for row in rows if row["stage"] == "Final placings"]
    assert placings == ["1 Bob", "2 Di", "3 Ann", "3 Cy", "5 Ed", "6 Flo"]


def test_after_pools_by_rank_all_of_pool_a_are_placed_before_pool_b(evening):
    regroup, playoffs = POOL | {"kind": "regroup", "pools": 2}, KNOCKOUT | {"top": 2, "each_pool": True}
    evening.begin(8, 4, POOL | {"pools": 2}, regroup, playoffs)
    evening.play_out()
    assert [(each.place, each.name) for each in evening.view.placings] == list(enumerate(NAMES[:8], 1))
