"""Each figure against a count made shot by shot, which the comments give."""

import pytest

from crokicam.figures.figure import from_seat
from crokicam.games.crokinole.stats import miss_of
from crokicam.stats.report import report_of, steps_of
from tests.crokicam.stats.matches import (
    DITCH,
    HOLE,
    carrom,
    crokinole,
    decided,
    figures_of,
    flick,
    profile_of,
    strike,
)


@pytest.fixture
def singles(store):
    match = store.keep(crokinole(discs_singles=3, rounds=3))
    # Round 1. Ann starts, and Bo has the hammer.
    flick(match, HOLE)  # Ann: open, a 20
    bo = flick(match, (0, 40))  # Bo: open, missed, which loses the race
    ann = flick(match, (50, 0), {bo: DITCH}, speed_mm_s=3000)  # Ann: a takeout
    flick(match, (150, 0), speed_mm_s=1000)  # Bo: misses her disc, a foul
    flick(match, HOLE)  # Ann: open, as her disc lies well off the line, and a 20
    flick(match, HOLE, {ann: DITCH}, speed_mm_s=2000)  # Bo: a takeout 20. Ann wins 40-20 without the hammer
    # Round 2. Bo starts.
    first = flick(match, (0, 60))  # Bo: open, missed, which loses the race
    flick(match, (150, 0))  # Ann: a foul
    second = flick(match, (30, 70))  # Bo: no opposing disc, but his own is in the way
    ann = flick(match, (0, -150), {first: DITCH, second: DITCH}, speed_mm_s=5000)  # Ann: a double
    bo = flick(match, (0, -50), {ann: (0, -250)})  # Bo: a hit, but no takeout
    flick(match, DITCH, {bo: (10, -50)})  # Ann: the same. Bo wins 15-5 without the hammer
    # Round 3. Ann starts.
    for _ in range(5):
        flick(match, HOLE)  # Ann's three are a perfect round
    flick(match, (0, 30))  # Bo: open, missed. Ann wins 60-55 without the hammer
    return match


def test_singles(singles, statistics):
    assert figures_of(statistics, "Ann") == {
        "open_twenties": (5, 5),
        "takeouts": (2, 4),
        "fouls": (1, 9),
        "points_a_round": (40 + 5 + 60, 3),
        "won_with_hammer": (0, 1),
        "won_without_hammer": (2, 2),
        "twenties_a_round": (5, 3),
        "twenty_races": (3, 3),
        "takeout_speed": (3 + 5, 2),
        "multiple_takeouts": (1, 4),
        "takeout_twenties": (0, 4),
        "perfect_rounds": (1, 3),
    }
    assert figures_of(statistics, "Bo") == {
        "open_twenties": (2, 5),
        "takeouts": (1, 3),
        "fouls": (1, 9),
        "points_a_round": (20 + 15 + 55, 3),
        "won_with_hammer": (0, 2),
        "won_without_hammer": (1, 1),
        "twenties_a_round": (3, 3),
        "twenty_races": (0, 3),
        "takeout_speed": (1 + 2, 2),
        "multiple_takeouts": (0, 3),
        "takeout_twenties": (1, 3),
        "perfect_rounds": (0, 3),
    }
    open_twenties = profile_of(statistics, "Bo").figures[0]
    assert (open_twenties.value, open_twenties.others, open_twenties.usual.value) == (0.4, 1.0, 0.55)


def test_a_correction_changes_the_figures_and_its_undo_changes_them_back(singles, statistics):
    before = figures_of(statistics, "Ann")
    singles.add({"type": "correct_shot", "shot": 1, "twenties": (0, 0)})  # round 1 is now tied, 20-20
    singles.add({"type": "correct_shot", "shot": 10, "foul": "other"})  # and her double was a foul
    after = figures_of(statistics, "Ann")
    changed = {key: after[key] for key in ("open_twenties", "takeouts", "fouls", "won_without_hammer", "twenty_races")}
    assert list(changed.values()) == [(4, 5), (1, 4), (2, 9), (1, 2), (2, 3)]
    for _ in range(2):
        singles.add({"type": "undo"})
    assert figures_of(statistics, "Ann") == before


def test_the_report_compares_the_sides_and_follows_the_lead(singles):
    report = report_of(singles.state)
    assert [(each.total, each.count) for each in report.sides[0]] == [(5, 5), (2, 5)]
    assert [after.score for after in report.scores] == [(2, 0), (2, 2), (4, 2)]
    steps = steps_of(singles, 1)
    assert [step.points for step in steps] == [(20, 0), (20, 15), (35, 0), (35, 0), (55, 0), (40, 20)]


def test_partners_are_credited_with_their_own_shots_and_share_the_rounds(store, statistics):
    match = store.keep(crokinole("Ann & Cy", "Bo & Di", discs_doubles=1, rounds=2))
    flick(match, HOLE)  # Ann
    flick(match, HOLE)  # Bo
    cy = flick(match, (0, 40))
    flick(match, (50, 0), {cy: DITCH})  # Di. They win 35-20
    flick(match, HOLE)  # Bo starts the second round
    flick(match, HOLE)  # Cy
    flick(match, HOLE)  # Di
    flick(match, (0, -150))  # Ann: short of the centre, a foul. They lose 20-40
    keys = "open_twenties", "takeouts", "fouls", "twenties_a_round", "points_a_round"
    assert {name: [figures_of(statistics, name)[key] for key in keys] for name in ("Ann", "Bo", "Cy", "Di")} == {
        "Ann": [(1, 2), (0, 0), (1, 2), (1, 2), (40, 2)],
        "Bo": [(2, 2), (0, 0), (0, 2), (2, 2), (75, 2)],
        "Cy": [(1, 2), (0, 0), (0, 2), (1, 2), (40, 2)],
        "Di": [(1, 1), (1, 1), (0, 2), (1, 2), (75, 2)],
    }
    assert [(each.name, each.won) for each in profile_of(statistics, "Di").head_to_head] == [("Ann", 1), ("Cy", 1)]
    assert [row.player for row in statistics.shots()] == ["Ann", "Bo", "Cy", "Di", "Bo", "Cy", "Di", "Ann"]


def test_what_was_not_seen_is_unknown_and_not_zero(store, statistics):
    match = store.keep(crokinole())
    match.add({"type": "shot", "team": 0, "twenties": (1, 0)})
    match.add({"type": "totals", "points": (35, 10)})
    values = {figure.key: figure.value for figure in profile_of(statistics, "Ann").figures}
    assert {key: value for key, value in values.items() if value is not None} == {
        "points_a_round": 35,
        "twenties_a_round": 1,
        "won_without_hammer": 1,
    }
    (row,) = statistics.shots()
    assert (row.open, row.takeouts, row.speed_mm_s, row.twenties) == (None, None, None, 1)


def test_nothing_is_credited_until_it_is_known_who_played_which_colour(store, statistics):
    match = store.keep(crokinole())
    match.add({"type": "colours", "colours": [{"name": "red"}, {"name": "black"}], "guessed": True})
    flick(match, HOLE)
    assert figures_of(statistics, "Ann")["open_twenties"] == (0, 0)
    assert [line.id for line in profile_of(statistics, "Ann").waiting] == [match.state.id]
    match.add({"type": "swap_colours"})
    assert [figures_of(statistics, name)["open_twenties"] for name in ("Ann", "Bo")] == [(0, 0), (1, 1)]


def test_carrom(store, statistics):
    match = store.keep(carrom())
    # Board 1. Ann breaks, and is white.
    strike(match, "white", "white")
    strike(match, "white")
    strike(match)  # Ann's turn ends, with a run of 3
    strike(match, "black", "black", "black", "black")
    strike(match, "queen")
    strike(match, "black", "black", "black", "black", "black")  # Bo: a black slam, worth 6 coins and the queen's 3
    # Board 2. Bo breaks.
    strike(match, "striker")  # Bo: a foul
    strike(match, *["black"] * 7)
    strike(match)  # Ann: a run of 7
    strike(match)  # Bo
    strike(match, "queen", "black", "black")  # Ann wins in her second turn, by 9 coins and the queen
    assert figures_of(statistics, "Ann") == {
        "pocketing": (4, 6),
        "coins_a_turn": (3 + 7 + 2, 3),
        "fouls": (0, 6),
        "points_a_board": (12, 2),
        "won_with_break": (0, 1),
        "won_without_break": (1, 1),
        "coins_a_board": (3 + 9, 2),
        "queens": (1, 2),
        "longest_run": (12, 3),
        "white_slams": (0, 2),
        "black_slams": (0, 2),
    }
    bo = {figure.key: figure.value for figure in profile_of(statistics, "Bo").figures}
    keys = "pocketing", "fouls", "longest_run", "black_slams", "white_slams", "points_a_board"
    assert [bo[key] for key in keys] == [0.6, 0.2, 9, 1, 0, 4.5]
    assert [row.run for row in statistics.shots(statistics.find("Ann"))] == [2, 3, 3, 7, 7, 2]


def test_in_carrom_doubles_the_queen_and_a_slam_are_the_shooters(store, statistics):
    match = store.keep(carrom("Ann & Cy", "Bo & Di"))
    strike(match, "white", "queen")
    strike(match, *["white"] * 8)
    keys = "queens", "white_slams", "won_with_break"
    assert [figures_of(statistics, "Ann")[key] for key in keys] == [(1, 1), (1, 1), (1, 1)]
    assert [figures_of(statistics, "Cy")[key] for key in keys] == [(0, 1), (0, 1), (1, 1)]


@pytest.mark.parametrize(
    ("start", "stop"), [((0, -305), (5, -14)), ((305, 0), (14, 5)), ((0, 305), (-5, 14)), ((-305, 0), (-14, -5))]
)
def test_a_shot_looks_the_same_from_every_seat(start, stop):
    assert from_seat(stop, start) == miss_of(start, stop) == (5, -14)


def open_misses(store, stops_mm):
    """Ann shoots from the far side of the board, and each round is ended after her shot."""
    match = store.keep(crokinole(rounds=100))
    for x, y in stops_mm:
        if match.state.play.turn:
            match.add({"type": "totals", "points": (0, 0)})
        flick(match, (x, y), start_mm=(0, 305))
        match.add({"type": "end_round"})


@pytest.mark.parametrize(
    ("stops_mm", "sentence"),
    [
        ([(-3, 12), (3, 14), (0, 16)] * 4, "Your open shots stop 14 mm short."),
        ([(10, -30)] * 12, "Your open shots stop 30 mm long and 10 mm to the left."),
        ([(0, 14)] * 11, None),  # too few
        ([(0, 30)] * 9 + [(0, -30)] * 5, None),  # as chance might have it
    ],
)
def test_the_map_says_where_shots_miss_only_when_the_evidence_is_enough(store, statistics, stops_mm, sentence):
    open_misses(store, stops_mm)
    shot_map = profile_of(statistics, "Ann").maps[0]
    assert (shot_map.finding and shot_map.finding.sentence) == sentence
    assert sorted(shot_map.missed) == sorted((-x, -y) for x, y in stops_mm)


def test_the_map_names_the_weaker_side_for_takeouts(store, statistics):
    match = store.keep(crokinole(rounds=100))
    for x, is_out in [(-60, True)] * 11 + [(-60, False), *[(60, True)] * 3, *[(60, False)] * 9]:
        if not match.state.play.turn:
            match.add({"type": "totals", "points": (0, 0)})
        target = flick(match, (x, 0))
        flick(match, DITCH, {target: DITCH if is_out else (x, 20)})
        match.add({"type": "end_round"})
    finding = profile_of(statistics, "Ann").maps[1].finding
    assert finding.sentence == "You take out 92% of discs on your left, but 25% on your right."


@pytest.mark.parametrize(("later", "trend"), [(60, "up"), (41, "steady"), (20, "down")])
def test_a_trend_is_told_only_beyond_chance(store, statistics, later, trend):
    for points in 40, later:
        match = store.keep(crokinole(rounds=20))
        assert profile_of(statistics, "Ann").figures[3].trend is None
        for spread in [-10, 10] * 10:
            match.add({"type": "totals", "points": (points + spread, 0)})
    figure = profile_of(statistics, "Ann").figures[3]
    assert (figure.trend, figure.recent, figure.series) == (trend, later, ((1, 40), (2, later)))


def test_ratings_are_the_librarys_own_in_the_order_of_play(store, statistics):
    from openskill.models import PlackettLuce

    store.keep(decided(crokinole(started="2026-03-02T10:00:00Z"), None))
    store.keep(decided(crokinole("Ann", "", started="2026-03-03T10:00:00Z"), 0))  # against nobody: not rated
    assert profile_of(statistics, "Ann").games[0].rating.value == 1500
    store.keep(decided(crokinole(started="2026-03-01T10:00:00Z"), 1))  # imported later, played earlier
    model = PlackettLuce()
    lost = model.rate([[model.rating()], [model.rating()]], ranks=[1, 0])
    drew = model.rate(lost, ranks=[0, 0])
    profile = profile_of(statistics, "Ann")
    points = [round(1500 + 30 * (sides[0][0].mu - 25)) for sides in (lost, drew)]
    assert profile.ratings == ((0, 1500), (1, points[0]), (2, points[1]))
    assert points[0] < points[1] < 1500
    (standing,) = profile.games
    assert (standing.won, standing.lost, standing.drawn, standing.rating.provisional) == (1, 1, 1, True)
