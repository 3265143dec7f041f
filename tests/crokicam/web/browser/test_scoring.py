# ruff: noqa: RUF001 (the pages use real dashes and apostrophes)
"""Keeping score on a phone, as someone who mis-taps and changes their mind."""

import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.crokicam.live.film import SAMPLES
from tests.crokicam.web.boards import TOKENS, disc, serving, shoot
from tests.crokicam.web.browser.pages import choose, figure, go_to, last_round, press, scores

NAMES = [["Ann"], ["Bob"]]


def send_photo(page, name):
    page.locator("input[type=file]").set_input_files(SAMPLES / name)


def test_a_photo_asks_who_is_which_colour_and_a_lifted_20_stays_with_its_player(console, board):
    board.post("/match", players=NAMES)
    expect(console.locator(".side h2")).to_have_text(["Ann", "Bob"])
    press(console, "From a photo")
    choose(console, "20s for Ann", "More")
    send_photo(console, "rendered-overhead.jpg")
    question = console.locator(".question h2")
    expect(question).to_have_text(re.compile(r"Who is (red|green)\?"))
    expect(console.get_by_text("Round 1 to")).to_have_count(0)
    press(console, "Ann" if "red" in question.inner_text() else "Bob")
    expect(last_round(console)).to_have_text(["40", "65"])

    press(console, "More", "Change names or colours", "Swap the colours", "Save")
    expect(last_round(console)).to_have_text(["85", "20"])
    expect(console.locator(".side h2")).to_have_text(["Ann", "Bob"])


def test_the_whole_photo_is_shown_and_a_disc_that_scores_nothing_can_be_tapped(console):
    press(console, "From a photo")
    send_photo(console, "rendered-overhead.jpg")
    expect(console.get_by_alt_text("The board as it lay")).to_have_js_property("naturalWidth", 800)
    console.get_by_role("button", name="Red: 0 points").first.click()
    choose(console, "Worth", "5")
    expect(last_round(console)).to_have_text(["65", "25"])


def test_a_photos_doubt_about_a_20_is_asked_on_the_first_screenful(console, board):
    choices = [{"label": "Red: 20", "fix": {"type": "add_disc", "team": 1, "points": 20}}, {"label": "No disc"}]
    doubt = {"kind": "hole", "text": "There may be a 20 in the hole.", "choices": choices, "applied": 1, "mm": [0, 0]}
    board.record("totals", discs=[disc(1, 0, 10, [0, 150])], questions=[doubt])
    expect(console.get_by_role("button", name="Red: 20")).to_be_in_viewport(ratio=1)
    press(console, "Red: 20")
    expect(last_round(console)).to_have_text(["10", "20"])


def test_a_close_call_answered_after_the_pencil_added_a_20_still_counts(console, board):
    close = disc(1, 1, 0, [290, 0], close=True, margin_mm=0.2, other_points=5)
    board.record("totals", discs=[close, disc(2, 0, 10, [0, 150]), disc(3, 0, 5, [0, 250])])
    board.record("totals", points=[5, 0])
    press(console, "Change round 1")
    # Its own discs, one 10 and one 5, and not the one 15 that would add up the same.
    expect(console.locator(".counts .stepper output")).to_have_text(["0", "0", "0", "0", "1", "0", "1", "0"])
    choose(console, "20s for Side A", "More")
    press(console, "Save the round", "1 earlier call to settle")
    expect(console.locator(".subject")).to_have_text("Round 1 · Side B’s disc")
    press(console, "Clear: 5")
    expect(console.locator(".rounds tbody tr").first.locator(".figure")).to_have_text(["35", "5"])


def test_the_pencil_of_a_round_known_only_by_its_totals_shows_no_discs(console, board):
    board.record("totals", points=[35, 10], twenties=[1, 0])
    press(console, "Change round 1")
    expect(console.get_by_label("Points for Side A")).to_have_value("35")
    expect(console.locator(".counts")).to_have_count(0)
    console.get_by_label("Points for Side B").fill("45")
    press(console, "Save the round")
    expect(scores(console)).to_have_text(["0", "10"])


def test_a_round_tapped_shot_by_shot_waits_for_its_discs(console, board):
    board.record("shot", twenties=[1, 0])
    for _ in range(22):
        board.record("shot")
    expect(console.get_by_label("1 left")).to_be_visible()
    press(console, "Fair")
    expect(console.locator(".call")).to_contain_text("count the discs")
    expect(console.get_by_role("button", name="Fair", exact=True)).to_have_count(0)
    press(console, "Score the round")
    for counter in "10s for Side A", "20s for Side B", "20s for Side B":
        choose(console, counter, "More")
    press(console, "Save the round")
    expect(console.locator(".rounds .figure")).to_have_text(["30", "40"])


def test_the_second_phone_to_count_a_round_is_told_that_it_has_been_scored(console, board, visit):
    other = visit(f"{board.origin}/?token={TOKENS.control}")
    for phone, value in (console, 15), (other, 10):
        press(phone, "Score the round")
        choose(phone, f"{value}s for Side A", "More")
    press(console, "Save the round")
    expect(scores(other)).to_have_text(["15", "0"])
    press(other, "Save the round")
    expect(other.locator(".toast")).to_contain_text("Round 1 has just been scored")
    assert [each["points"] for each in board.state()["match"]["rounds"]] == [[15, 0]]


def test_redo_brings_back_what_was_undone_once_too_often(console):
    press(console, "Or score shot by shot")
    for twenties in ["1", "0"], ["1", "1"]:
        press(console, "20")
        expect(figure(console, "20s")).to_have_text(twenties)
    for button, twenties in ("Undo", ["1", "0"]), ("Undo", []), ("Redo", ["1", "0"]), ("Redo", ["1", "1"]):
        press(console, button)
        expect(figure(console, "20s")).to_have_text(twenties)
    expect(console.get_by_role("button", name="Redo")).to_be_disabled()


def test_a_match_called_practice_is_brought_back_from_matches(console, board):
    board.post("/match", players=[["Eve"], ["Flo"]])
    board.record("totals", points=[35, 10])
    expect(scores(console)).to_have_text(["25", "0"])
    press(console, "More", "That was practice", "Take it off the record")
    board.record("totals", points=[0, 5])
    go_to(console, "Matches")
    console.get_by_role("link", name=re.compile("Eve v Flo.*Called practice")).click()
    press(console, "Bring it back")
    expect(console.locator(".rounds .figure")).to_have_text(["35", "10"])


def test_a_damaged_match_is_named_among_the_rest(tmp_path, visit):
    with serving(tmp_path) as board:
        for players in NAMES, [["Cy"], ["Di"]]:
            board.post("/match", players=players)
            board.record("totals", points=[35, 10])
        with closing(sqlite3.connect(tmp_path / "matches.db", isolation_level=None)) as log:
            log.execute("UPDATE events SET record = '{' WHERE match = 1")
        page = visit(f"{board.origin}/#matches")
        expect(page.locator(".lines li")).to_have_text([re.compile("Cy25Di0"), re.compile("Ann v Bob.*cannot be read")])


def test_a_best_of_three_card_has_game_totals_and_says_why_a_round_no_longer_counts(console, board):
    board.post("/match", players=NAMES, rules={"preset": "tournament", "best_of": 3})
    for winner in "BAABBAABBA-BB":
        board.record("totals", points={"A": [5, 0], "B": [0, 5], "-": [0, 0]}[winner])
    press(console, "Change round 4")
    console.get_by_label("Points for Ann").fill("10")
    press(console, "Save the round")
    expect(console.locator(".result")).to_contain_text("Ann won 2–0")
    expect(console.locator(".toast")).to_contain_text("Corrected: Ann won, 2–0")
    expect(console.locator(".rounds .game .figure")).to_have_text(["6", "2", "6", "4"])
    expect(console.locator(".rounds .reason")).to_have_count(2)


def test_picking_the_other_sides_colour_swaps_the_two(console, board):
    go_to(console, "New match")
    for side, colour in (0, "Red"), (1, "Blue"), (1, "Red"):
        console.get_by_role("button", name=colour, exact=True).nth(side).click()
    press(console, "Start the match")
    expect(console.locator(".side h2")).to_have_text(["Blue", "Red"])


def test_new_players_do_not_inherit_the_last_matchs_colours(console, board):
    board.post("/match", players=NAMES, colours=[{"name": "red", "rgb": [200, 44, 38]}, None])
    expect(console.locator(".side h2")).to_have_text(["Ann", "Bob"])
    go_to(console, "New match")
    expect(console.locator(".swatches [aria-pressed=true]")).to_have_count(1)
    console.get_by_label("Name", exact=True).first.fill("Cy")
    expect(console.locator(".swatches [aria-pressed=true]")).to_have_count(0)
    press(console, "Start the match")
    expect(console.locator(".side h2")).to_have_text(["Cy", "Bob"])
    assert [team["colour"] for team in board.state()["match"]["teams"]] == [None, None]


def test_a_bad_or_refused_rule_is_shown_and_holds_the_match_back(console, board):
    before = board.state()["match"]["id"]
    go_to(console, "New match")
    folded, discs = console.get_by_text("House rules"), console.get_by_label("Discs each in singles")
    folded.click()
    discs.fill("-5")
    folded.click()
    press(console, "Start the match")
    expect(discs).to_be_focused()
    discs.fill("12")
    target = console.get_by_label("Points to win a game")

    # A game with neither a target nor a number of rounds would never end.
    target.fill("0")
    target.press("Tab")
    console.get_by_label("Rounds in a game").fill("0")
    press(console, "Start the match")
    expect(console.locator(".launch .alert")).to_contain_text("never end")
    assert board.state()["match"]["id"] == before

    target.fill("50")
    press(console, "Start the match")
    expect(console.locator(".sides")).to_be_visible()
    assert board.state()["match"]["rules"]["target"] == 50


def test_a_phone_is_given_no_command_line_advice(console):
    press(console, "From a photo")
    send_photo(console, "carrom/rendered-carrom.jpg")
    expect(console.locator(".toast")).to_contain_text(re.compile(r"looks like carrom\.$"))


@pytest.mark.parametrize("width", [320, 390])
def test_large_text_keeps_a_three_digit_score_in_its_card_and_the_page_within_the_screen(console, board, width):
    board.post("/match", players=NAMES, rules={"target": 500, "best_of": 3})
    board.record("totals", points=[240, 0], twenties=[12, 0])
    shoot(board, disc(1, 0, 15, [0, 50]))
    console.set_viewport_size({"width": width, "height": 760})
    console.evaluate("document.documentElement.style.fontSize = '200%'")
    expect(scores(console).first).to_have_text("240")
    overflows = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.className)"
    assert console.locator("html, .side, .tally, .score, nav, .tools").evaluate_all(overflows) == []


class TestCarrom:
    @pytest.fixture(autouse=True)
    def _carrom(self, board):
        board.post("/match", game="carrom", players=NAMES, rules={"preset": "casual"})

    def test_saving_what_fell_unchanged_leaves_a_pocketed_striker_a_foul(self, console, board):
        board.record("stroke", pocketed=["striker"])
        press(console, "Fix call", "Change what fell", "Save", "Nothing")
        expect(console.locator(".record .line")).to_have_count(2)
        assert board.state()["match"]["rounds"][0]["shots"][0]["foul"] == "striker_pocketed"

    def test_who_plays_white_between_boards_applies_to_the_next(self, console, board):
        for pocketed in ["white"], ["queen", "white"], ["white"] * 7:
            board.record("stroke", team=0, pocketed=pocketed)
        score = board.state()["match"]["score"]
        expect(console.locator(".call")).to_contain_text("Board 1 to Ann")
        press(console, "More", "Change who plays white", "Bob", "Or score stroke by stroke", "Nothing")
        expect(console.locator(".stage")).to_have_text("Board 2")
        match = board.state()["match"]
        assert (match["score"], match["rounds"][1]["colours"]) == (score, ["black", "white"])

    def test_a_queen_that_is_down_and_a_board_of_0_or_40_cannot_be_entered(self, console, board):
        for piece in "white", "queen":
            board.record("stroke", pocketed=[piece])
        expect(console.locator(".call")).to_contain_text("Queen")
        press(console, "Other")
        expect(console.get_by_role("group", name="Pocketed: queen").get_by_label("More")).to_be_disabled()
        press(console, "Close", "Score the board")
        choose(console, "Won by", "Ann")
        for points in "0", "40":
            console.get_by_label("Points").fill(points)
            press(console, "Save the board")
            expect(console.locator("dialog input:invalid")).to_be_visible()
        assert board.state()["match"]["score"] == [0, 0]
