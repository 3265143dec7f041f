from crokicam.games import CARROM, CROKINOLE
from crokicam.match import Match
from crokicam.match.announcements import Announcer
from crokicam.match.history import history
from tests.crokicam.match.playing import shoot, totals, tournament

WIN, LOSS = (20, 0), (0, 20)


class Listener:
    def __init__(self, match):
        self.match, self.announcer = match, Announcer(match.state)

    def hears(self, event=None):
        if event:
            self.match.add(event)
        news = self.announcer.news(self.match.state, is_undo=bool(event) and event["type"] in ("undo", "redo"))
        return [(each.name, each.team, *["corrected"] * each.corrected) for each in news]


def test_a_takeout_twenty_is_announced_once():
    listener = Listener(match := tournament())
    target = shoot(match, 15)
    assert listener.hears() == [("shot", 0)]
    shoot(match, 20, hits={target: 0})
    assert listener.hears() == [("shot", 1), ("takeout", 1), ("twenty", 1)]
    assert listener.hears() == []


def test_undo_and_redo_repeat_nothing():
    listener = Listener(match := tournament())
    shoot(match, 20), totals(match, WIN), shoot(match, 15)
    listener.hears()
    assert [listener.hears({"type": type}) for type in ("undo", "undo", "redo", "redo")] == [[]] * 4


def test_a_round_that_is_scored_again_after_an_undo_is_news_again():
    listener = Listener(totals(tournament(), WIN))
    listener.hears({"type": "undo"})
    assert listener.hears({"type": "totals", "points": WIN}) == [("round_won", 0)]


def test_a_round_with_a_close_call_is_announced_when_that_is_settled():
    listener = Listener(match := tournament())
    shoot(match, at_mm=86.2)
    assert listener.hears({"type": "end_round"}) == [("shot", 0)]
    assert listener.hears({"type": "answer", "question": match.state.questions[0].id, "choice": 0}) == [
        ("round_won", 0)
    ]


def test_a_game_is_announced_and_the_last_game_as_the_match():
    listener = Listener(totals(tournament(best_of=3), WIN, WIN))
    assert listener.hears({"type": "totals", "points": WIN}) == [("round_won", 0), ("game_won", 0)]
    totals(listener.match, WIN, WIN), listener.hears()
    assert listener.hears({"type": "totals", "points": WIN}) == [("round_won", 0), ("match_won", 0)]


def test_a_corrected_result_says_so():
    listener = Listener(totals(Match.start(CROKINOLE.match), (100, 0)))
    news = listener.hears({"type": "totals", "round": 1, "points": (0, 100)})
    assert news == [("round_won", 1, "corrected"), ("match_won", 1, "corrected")]


def test_carrom_announces_the_queen_only_if_she_stays_down():
    listener = Listener(Match.start(CARROM.match))
    assert listener.hears({"type": "stroke", "pocketed": ["queen"]}) == [("shot", 0)]
    listener.hears({"type": "stroke", "pocketed": ["white"]})
    assert listener.hears({"type": "stroke", "pocketed": ["queen"]}) == [("shot", 1), ("queen", 1)]


def test_history_tells_the_corrected_match_and_never_runs_ahead():
    match = tournament(discs_singles=1, rounds=2)
    first = shoot(match, 15)
    shoot(match, 5, hits={first: 15})
    totals(match, LOSS)
    match.add({"type": "correct_disc", "disc": first + 1, "points": 10})
    told = [
        (step.state.shown.points, step.state.score, [each.name for each in step.announcements])
        for step in history(match)
    ]
    assert told == [
        ((15, 0), (0, 0), ["shot"]),
        ((15, 10), (0, 0), ["shot"]),
        ((15, 10), (2, 0), ["round_won"]),
        ((0, 20), (2, 2), ["round_won", "match_drawn"]),
    ]
