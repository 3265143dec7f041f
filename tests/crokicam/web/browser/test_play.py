# ruff: noqa: RUF001 (the pages use real dashes and apostrophes)
"""What a family sees on the Play screen, and what a stray tap or Back does."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.crokicam.web.boards import TOKENS, disc, shoot
from tests.crokicam.web.browser.pages import SIDEWAYS, SMALL_PHONE, choose, go_to, last_round, press, scores

NAMES = [["Ann"], ["Bob"]]
RED_AND_GREEN = [{"name": "green", "rgb": [0, 128, 0]}, {"name": "red", "rgb": [200, 0, 0]}]


@pytest.fixture
def board(board):
    board.post("/match", players=NAMES, colours=RED_AND_GREEN)
    return board


def centre_of(page, name):
    box = page.get_by_role("button", name=name, exact=True).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_big_figure_is_the_one_that_is_changing_and_the_target_is_said(console, board):
    shoot(board, disc(1, 0, 15, [0, 50]))
    expect(console.locator(".side .main")).to_have_text(["15this round", "0this round"])
    board.record("totals", round=1, points=[45, 20])
    expect(console.locator(".side .main")).to_have_text(["25of 100", "0of 100"])
    expect(console.locator(".sides")).not_to_contain_text("45")
    expect(console.locator(".call")).to_contain_text("Round 1 to Ann, 45–20")


def test_a_foul_has_the_same_words_on_the_console_the_table_and_vmix(console, board, visit):
    table, words = visit(f"{board.origin}/table"), "Foul, Ann: no red disc was touched"
    shoot(board, disc(1, 0, 15, [0, 50]), foul="no_contact")
    expect(console.locator(".call .said")).to_have_text(words)
    expect(table.locator("footer .said")).to_have_text(words)
    assert board.api.get("/vmix").json()[0]["last_shot"] == words


@pytest.mark.parametrize("screen", [SMALL_PHONE, SIDEWAYS], ids=["upright", "sideways"])
def test_a_question_says_what_was_recorded_with_its_answers_and_the_board_in_view(console, board, screen):
    console.set_viewport_size(screen)
    labels = ["Played out of turn", "A shot was missed", "It was Bob's", "No such shot"]
    text = "This counts for Ann, but it was Bob's turn, and part was not filmed. What happened?"
    doubt = {"kind": "out_of_turn", "text": text, "choices": [{"label": each} for each in labels]}
    session = board.station.board.table.session
    shot = {"type": "shot", "time_s": 1, "shooter": 1, "discs": [disc(1, 0, 15, [0, 50])], "questions": [doubt]}
    session.illustrate(session.observe(session.watched, session.watched.game.parse(shot)), PlainStill("red"))
    expect(console.locator(".question img")).to_be_visible()
    expect(console.locator(".question")).to_contain_text("The call: Fair shot, Ann")
    tools, board_box = (console.locator(part).bounding_box() for part in (".tools", ".board"))
    for label in *labels, "Something else":
        box = console.locator(".question").get_by_role("button", name=label, exact=True).bounding_box()
        assert box["y"] + box["height"] <= tools["y"]
    expect(console.locator(".diagram")).to_be_in_viewport(ratio=1)
    assert screen == SIDEWAYS or board_box["y"] + board_box["height"] <= tools["y"] + 1


class PlainStill:
    """Stands for the camera's picture of one moment. Its colour says which."""

    def __init__(self, colour):
        file = io.BytesIO()
        Image.new("RGB", (800, 800), colour).save(file, "JPEG")
        self.jpeg = file.getvalue()

    def board(self):
        return self.jpeg

    def close_up(self, _):
        return self.jpeg


def colour_shown(page):
    picture = page.locator(".question img")
    expect(picture).to_be_visible()
    shown = Image.open(io.BytesIO(picture.screenshot())).convert("RGB")
    red, _, blue = shown.getpixel((shown.width // 2, shown.height // 2))
    return "red" if red > blue else "blue"


@pytest.mark.parametrize("place", [{"mm": [0, 50]}, {}], ids=["a place", "the whole board"])
def test_each_question_shows_the_picture_of_its_own_shot_though_it_is_kept_after_the_call(console, board, place):
    session = board.station.board.table.session
    doubt = {"kind": "contact", "text": "Did it touch?", "choices": [{"label": "Yes"}, {"label": "No"}], **place}
    for number, colour in (1, "red"), (2, "blue"):
        shot = {"type": "shot", "time_s": number, "questions": [doubt | {"time_s": number}]}
        recorded = session.observe(session.watched, session.watched.game.parse(shot))
        expect(console.locator(".subject")).to_contain_text(f"Shot {number}")
        session.illustrate(recorded, PlainStill(colour))
        assert colour_shown(console) == colour
    press(console, "Yes")
    expect(console.locator(".subject")).to_contain_text("Shot 1")
    assert colour_shown(console) == "red"


def test_a_round_that_was_cut_short_can_have_its_score_entered_from_its_question(console, board):
    doubt = {"kind": "cut_short", "text": "Was it over?", "choices": [{"label": "Yes"}]}
    shoot(board, disc(1, 0, 15, [0, 50]), questions=[doubt])
    board.record("end_round")
    press(console, "Enter its score")
    choose(console, "10s for Bob", "More")
    press(console, "Save the round")
    expect(last_round(console)).to_have_text(["15", "10"])


def test_someone_who_types_totals_sees_no_board_shots_or_hammer(console):
    press(console, "Score the round", "Type the totals")
    for name, points in ("Ann", "35"), ("Bob", "10"):
        console.get_by_label(f"Points for {name}").press_sequentially(points)
    expect(console.get_by_label("Points for Ann")).to_have_value("35")
    press(console, "Save the round")
    expect(scores(console)).to_have_text(["25", "0"])
    expect(console.locator(".diagram, .pips")).to_have_count(0)
    expect(console.locator(".fold button")).to_have_text(
        ["Score the round", "From a photo", "Or score shot by shot", "Undo", "Redo", "More"]
    )
    expect(console.get_by_text("Hammer")).to_have_count(0)
    press(console, "Score the round")
    expect(console.get_by_label("Points for Ann")).to_have_value("")


def test_a_typed_carrom_board_shows_its_points_once_and_no_coins(console, board):
    board.post("/match", game="carrom", players=NAMES)
    board.record("totals", points=[12, 0])
    expect(console.locator(".side .tally")).to_have_text(["12of 29", "0of 29"])
    expect(console.locator(".rounds tbody td").first).to_have_text("12")


def test_the_second_half_of_a_double_click_presses_nothing_new(console, board):
    press(console, "Score the round")
    save = centre_of(console, "Save the round")
    console.mouse.move(*save)
    console.mouse.down(click_count=2)
    console.mouse.up(click_count=2)
    choose(console, "15s for Ann", "More")
    press(console, "Save the round")
    expect(last_round(console)).to_have_text(["15", "0"])
    assert len(board.state()["match"]["rounds"]) == 1


def test_the_second_half_of_a_double_tap_presses_nothing_new_but_a_counter_counts_both(console):
    # Both taps are in one script, so no load on the machine can come between them.
    double_tap = """(controls) => controls.forEach((control) => {
      control.dispatchEvent(new PointerEvent("pointerdown", { pointerType: "touch", bubbles: true }));
      const tap = new MouseEvent("click", { detail: 1, clientX: 9, clientY: 9, bubbles: true, cancelable: true });
      Object.defineProperty(tap, "timeStamp", { value: 1 });
      control.dispatchEvent(tap);
    })"""
    press(console, "Score the round")
    more = console.get_by_role("group", name="15s for Ann", exact=True).get_by_label("More")
    more.or_(console.get_by_role("button", name="Save the round")).evaluate_all(double_tap)
    expect(console.locator(".sum")).to_have_text(["15", "0"])
    more.evaluate_all(double_tap)
    expect(console.locator(".sum")).to_have_text(["30", "0"])


def test_back_closes_a_sheet_keeps_its_count_and_then_leaves_the_screen_in_one_press(console):
    go_to(console, "Matches")
    go_to(console, "Play")
    press(console, "Score the round")
    choose(console, "15s for Ann", "More")
    console.go_back()
    expect(console.get_by_role("dialog")).to_have_count(0)
    press(console, "Score the round")
    expect(console.locator(".sum")).to_have_text(["15", "0"])
    press(console, "Close")
    console.evaluate("history.back()")
    expect(console.get_by_role("heading", name="Matches")).to_be_visible()


def test_fix_call_has_four_choices_and_none_removes_anything(console, board):
    shoot(board, disc(1, 0, 15, [0, 50]))
    expect(console.locator(".call")).to_be_visible()
    press(console, "Fix call")
    choices = ["It was a foul", "It was a 20", "Bob played it", "Something else"]
    expect(console.locator("dialog .items button")).to_have_text(choices)


def test_a_new_match_shows_its_length_and_asks_before_it_leaves_the_one_in_play(console, board):
    before = board.record("totals", points=[35, 10])["match"]["id"]
    expect(scores(console)).to_have_text(["25", "0"])
    go_to(console, "New match")
    expect(console.get_by_label("Points to win a game")).to_be_visible()
    press(console, "Best of three", "Start the match")
    expect(console.get_by_role("dialog")).to_contain_text("Ann v Bob is not finished, at 25–0")
    assert board.state()["match"]["id"] == before
    press(console, "Start the new one")
    expect(console.locator(".goal")).to_have_text("First to 100 · best of 3")


def test_matches_are_searched_and_back_finds_the_list_as_it_was_left(console, board):
    for number in range(23):
        board.post("/match", players=[[f"Searched {number}"], ["Bob"]])
        board.record("totals", points=[120, 0])
    go_to(console, "Matches")
    console.get_by_label("Search by").fill("searched 22")
    expect(console.locator(".summary")).to_have_count(1)
    console.get_by_label("Search by").fill("searched")
    expect(console.locator(".summary")).to_have_count(20)
    press(console, "Show older")
    oldest = console.get_by_role("link", name="Searched 0 ")
    oldest.click()
    expect(console.locator(".outcome")).to_contain_text("Searched 0 won")
    console.go_back()
    expect(oldest).to_be_in_viewport()
    expect(console.get_by_label("Search by")).to_have_value("searched")


def test_an_abandoned_match_goes_back_to_play_and_undo_says_what_it_took_back(console, board):
    id = board.record("totals", points=[35, 10])["match"]["id"]
    board.post("/match", players=[["Cy"], ["Di"]])
    board.record("totals", points=[5, 0])
    expect(scores(console)).to_have_text(["5", "0"])
    console.goto(f"{board.origin}/#matches/{id}")
    press(console, "Carry on with this match", "Go back to this one")
    expect(scores(console)).to_have_text(["25", "0"])
    what = board.record("totals", points=[0, 15])["play"]["undo"]["what"]
    expect(scores(console)).to_have_text(["25", "15"])
    press(console, "Undo")
    expect(console.locator(".toast")).to_have_text(f"Took back {what}")


def test_a_game_that_a_correction_made_level_takes_its_extra_round(console, board):
    board.post("/match", players=NAMES, rules={"preset": "tournament", "best_of": 3})
    for points in [5, 0], [0, 5], [5, 0], [5, 0], [5, 0]:
        board.record("totals", points=points)
    board.record("totals", round=4, points=[0, 5])
    press(console, "Game 1 needs another round")
    choose(console, "5s for Bob", "More")
    press(console, "Save the round")
    expect(console.locator(".rounds .game .figure")).to_have_text(["4", "6", "2", "0"])


def test_a_match_is_erased_only_after_asking(console, board):
    id = board.record("totals", points=[120, 0])["match"]["id"]
    board.post("/match", players=[["Cy"], ["Di"]])
    console.goto(f"{board.origin}/#matches/{id}")
    press(console, "Erase this match", "Cancel")
    assert board.api.get(f"/matches/{id}").is_success
    press(console, "Erase this match", "Erase it for good")
    expect(console.get_by_role("heading", name="Matches")).to_be_visible()
    assert board.api.get(f"/matches/{id}").status_code == 404


def test_the_report_says_who_conceded(board, visit):
    board.record("totals", points=[50, 20])
    id = board.record("end_match", reason="conceded", team=0)["match"]["id"]
    page = visit(f"{board.origin}/?token={TOKENS.control}#report/{id}")
    expect(page.locator(".verdict h2")).to_have_text("Bob won: Ann conceded")


def test_the_reports_picture_has_every_name_whole(board, visit):
    players = [["Alexandra Westenberg", "Bartholomew Okonkwo"], ["Wolfeschlegelsteinhausen", "Di"]]
    board.post("/match", players=players, rules={"players": 4})
    id = board.record("totals", points=[120, 0])["match"]["id"]
    listen = """drawn = []; CanvasRenderingContext2D.prototype.fillText = function (text) {
      drawn.push([text, this.measureText(text).width]);
    }"""
    page = visit(f"{board.origin}/?token={TOKENS.control}#report/{id}", listen)
    press(page, "Save as a picture")
    page.locator("dialog img").wait_for()
    widths = dict(page.evaluate("drawn"))
    assert all(widths[line] <= 372 for first, second in players for line in (f"{first} &", second))
    assert widths[f"{' & '.join(players[0])} won"] <= 900


def test_a_best_of_three_says_who_took_each_game_and_names_later_rounds_in_words(console, board):
    board.post("/match", players=[["Ann"], ["Bob"]], rules={"best_of": 3})
    board.record("totals", points=[5, 110])
    expect(console.locator(".calls")).to_contain_text("Game 1 to Bob, 105\N{EN DASH}0.")
    press(console, "Score the round")
    expect(console.get_by_role("dialog")).to_contain_text("Round 1 of game 2")
