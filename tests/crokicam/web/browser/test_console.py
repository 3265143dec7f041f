import json
import re

from playwright.sync_api import expect

from tests.crokicam.live.film import SAMPLES, SHOTS, Film, after_shot, right_points, running_points
from tests.crokicam.web.boards import TOKENS, disc, serving, shoot
from tests.crokicam.web.browser.pages import HTML_NAME, as_text, choose, figure, go_to, last_round, press, scores
from tests.waiting import until


def test_a_filmed_round_with_set_up_a_correction_undo_a_reload_and_a_restart(tmp_path, visit):
    film = Film(end_s=after_shot(4), hold_s=2)
    with serving(tmp_path, TOKENS, feed=film) as board:
        page = visit(f"{board.origin}/?token={TOKENS.control}")
        go_to(page, "Camera")
        expect(page.get_by_text("Board found")).to_be_visible()
        expect(page.locator(".viewfinder img")).to_have_js_property("naturalWidth", 1280)
        press(page, "Adjust the fit")
        handle = page.locator(".handle").first
        before = handle.bounding_box()
        handle.press("Shift+ArrowRight")
        assert handle.bounding_box()["x"] > before["x"]
        handle.hover()
        page.mouse.down()
        page.mouse.move(before["x"] + before["width"] / 2, before["y"] + before["height"] / 2)
        page.mouse.up()
        assert abs(handle.bounding_box()["x"] - before["x"]) < 1
        press(page, "Use these points")
        until(lambda: board.state()["fit"]["by_hand"])

        go_to(page, "New match")
        page.get_by_label("Name").first.fill(HTML_NAME)
        press(page, "Tournament", "Start the match")
        expect(page.locator(".side h2").first).to_have_text(HTML_NAME)
        film.hold_s = after_shot(3)
        expect(figure(page, "Points")).to_have_text(["35", "20"])
        expect(page.locator(".question h2")).to_have_text("Who is green?")
        press(page, HTML_NAME)
        expect(page.locator(".question")).to_have_count(0)

        page.get_by_role("button", name=f"{HTML_NAME}: 15 points").click()
        expect(page.get_by_alt_text("That place, enlarged")).to_have_js_property("complete", True)
        choose(page, "Worth", "20")
        expect(figure(page, "Points")).to_have_text(["40", "20"])
        press(page, "Undo")
        expect(figure(page, "Points")).to_have_text(["35", "20"])
        press(page, "Watch")
        expect(page.get_by_alt_text("The last shot")).to_be_visible()

        assert "token" not in page.url
        page.reload()
        expect(figure(page, "Points")).to_have_text(["35", "20"])
    expect(page.get_by_role("alert")).to_contain_text("Reconnecting")

    with serving(
        tmp_path, TOKENS, port=board.port, feed=Film(SHOTS[-1]["time_s"] + 3, start_s=after_shot(3) - 1)
    ) as board:
        expect(page.locator(".call")).to_contain_text("Round 1 to Red")
        assert running_points(board.state()["match"]) == right_points(len(SHOTS))
        expect(scores(page)).to_have_text(["0", "2"])
        go_to(page, "Matches")
        page.get_by_role("link", name=HTML_NAME).click()
        page.get_by_alt_text("Round 1: 20").scroll_into_view_if_needed()
        expect(page.get_by_alt_text("Round 1: 20")).not_to_have_js_property("naturalWidth", 0)


def test_a_game_scored_by_hand_ends_in_a_result_and_a_rematch_on_swapped_sides(console, board):
    go_to(console, "New match")
    console.get_by_label("Name").last.fill("Player 2")
    console.get_by_role("button", name="Blue").last.click()
    console.get_by_text("House rules").click()
    choose(console, "With no opposing disc in play, must you reach the centre?", "Yes")
    console.get_by_label("Points to win a game").fill("30")
    press(console, "Start the match", "Score the round")
    for counter in "20s for Player 2", "15s for Player 2", "5s for Side A":
        choose(console, counter, "More")
    press(console, "Save the round")
    expect(console.locator(".result")).to_contain_text(re.compile(r"Player 2 won 30\W0"))

    press(console, "Swap sides")
    expect(console.locator(".side h2")).to_have_text(["Player 2", "Side B"])
    until(lambda: board.state()["match"]["teams"][0]["colour"] == "blue")
    assert {"target": 30, "play_to_centre": True}.items() <= board.state()["settings"]["rules"]["crokinole"].items()


def test_the_menu_adds_a_disc_puts_names_right_and_ends_the_match(console):
    press(console, "Or score shot by shot", "20", "More", "Add a missed disc")
    choose(console, "Worth 10, for", "Side B")
    expect(figure(console, "Points")).to_have_text(["20", "10"])
    press(console, "More", "Change names or colours")
    console.get_by_label("Name", exact=True).first.fill("Player 2")
    press(console, "Swap the names", "Save")
    expect(console.locator(".side h2")).to_have_text(["Side A", "Player 2"])
    press(console, "More", "End the match early")
    choose(console, "Conceded by", "Side A")
    expect(console.locator(".result")).to_contain_text("Player 2 won: Side A conceded")


def test_a_round_from_a_phones_photo(console):
    teams = json.loads((SAMPLES / "answers.json").read_text())["rendered-overhead.jpg"]["teams"]
    press(console, "From a photo")
    with console.expect_file_chooser() as chooser:
        console.get_by_text("Take or choose the photo").click()
    chooser.value.set_files(SAMPLES / "round.json")
    expect(console.locator("dialog .toast")).to_contain_text("The photo")
    console.locator("input[type=file]").set_input_files(SAMPLES / "rendered-overhead.jpg")
    expect(last_round(console)).to_have_text(as_text(team["points"] for team in teams))


def test_a_close_call_takes_one_tap_and_any_usual_call_two(console, board):
    shoot(board, disc(1, 0, 10, [187, 0], close=True, margin_mm=0.4, other_points=5))
    expect(console.locator(".question")).to_contain_text("“Clear: 10” counts for now")
    press(console, "Touching: 5")
    expect(figure(console, "Points")).to_have_text(["5", "0"])

    console.get_by_role("button", name="Side A: 5 points").press("Enter")
    choose(console, "Worth", "10")
    expect(figure(console, "Points")).to_have_text(["10", "0"])

    console.locator(".diagram .inlay").click(position={"x": 12, "y": 30})
    choose(console, "It belongs to", "Side B")
    expect(figure(console, "Points")).to_have_text(["10", "15"])

    press(console, "Fix call", "Something else")
    choose(console, "20s for Side B", "More")
    expect(figure(console, "20s")).to_have_text(["0", "1"])

    press(console, "Fix call", "It was a foul")
    expect(console.locator(".call .said")).to_have_text("Foul, Side A: a 20 for Side B")
    expect(console.locator(".chores")).to_contain_text("Take off")

    press(console, "Fix call", "Something else")
    choose(console, "Add a missed shot by", "Side B")
    expect(console.get_by_label("11 left")).to_have_count(2)

    press(console, "Fix call", "Something else", "There was no such shot")
    expect(console.get_by_label("12 left")).to_have_count(1)

    press(console, "More", "End round 1 now", "End it")
    expect(console.locator(".call")).to_contain_text("Round 1 to Side B")

    press(console, "More", "Strike out round 1", "Strike it out")
    expect(scores(console)).to_have_text(["0", "0"])
    press(console, "Undo")
    expect(console.locator(".call")).to_contain_text("Round 1 to Side B")
    press(console, "More", "That was practice", "Take it off the record")
    expect(console.locator(".stage")).to_have_text("Warm-up")


def test_two_phones_with_the_same_sheet_open_add_one_shot(console, board, visit):
    press(console, "Or score shot by shot")
    other = visit(f"{board.origin}/?token={TOKENS.control}")
    for phone in console, other:
        press(phone, "Fix call")
    for phone in console, other:
        choose(phone, "Add a missed shot by", "Side A")
        expect(phone.get_by_role("dialog")).to_be_hidden()
    assert board.state()["play"]["shots_left"] == [11, 12]


def test_a_phone_without_the_link_can_only_watch(board, visit):
    page = visit(f"{board.origin}/#share")
    shoot(board, disc(1, 0, 15, [0, 50]))
    expect(figure(page, "Points")).to_have_text(["15", "0"])
    expect(page.get_by_role("alert")).to_contain_text("You are watching")
    expect(page.get_by_role("button")).to_have_count(0)


def test_a_20_and_a_foul_sound_only_when_asked_to(board, visit):
    listen = "notes = []; OscillatorNode.prototype.start = function () { notes.push(this.type) }"
    page = visit(f"{board.origin}/?token={TOKENS.control}", listen + "; OscillatorNode.prototype.stop = () => {}")
    press(page, "Or score shot by shot", "20")
    expect(figure(page, "20s")).to_have_text(["1", "0"])
    assert page.evaluate("notes") == []
    press(page, "More")
    page.get_by_role("switch", name="Sounds").click()
    press(page, "Close")
    page.evaluate("notes = []")
    press(page, "20")
    expect(figure(page, "20s")).to_have_text(["1", "1"])
    press(page, "Foul")
    expect(page.locator(".call.foul")).to_be_visible()
    assert page.evaluate("[...new Set(notes)]") == ["triangle", "square"]


def test_part_of_a_carrom_board_on_the_console_and_the_overlay(console, board, visit):
    overlay = visit(f"{board.origin}/overlay?board=1")
    go_to(console, "New match")
    press(console, "Carrom", "Casual", "Start the match", "Or score stroke by stroke", "Black")
    expect(figure(console, "Left")).to_have_text(["8", "9"])
    press(console, "Other")
    choose(console, "Pocketed: queen", "More")
    press(console, "Add the stroke")
    expect(overlay.locator("[data-team='0']")).to_contain_text("Queen")
    press(console, "Nothing")
    expect(console.get_by_text("What did Side B pocket?")).to_be_visible()

    press(console, "More", "Call a foul")
    choose(console, "Between strokes, by", "Side B")
    press(console, "Nothing")
    expect(figure(console, "Owes")).to_have_text(["0", "1"])
    expect(overlay.locator("[data-team='1'] .figure")).to_have_text(["0", "1"])

    press(console, "Other")
    for _ in range(2):
        choose(console, "Pocketed: black", "More")
    press(console, "Add the stroke")
    expect(figure(console, "Left")).to_have_text(["6", "9"])
    press(console, "Fix call", "Change what fell")
    choose(console, "Pocketed: striker", "More")
    press(console, "Save")
    expect(console.locator(".chores")).to_contain_text(re.compile("Put back.*black coin"))

    board.record("stroke", coins=[{"kind": "white", "mm": [100, 0]}, {"kind": "striker", "mm": [0, -250]}])
    expect(overlay.locator(".piece")).to_have_count(2)
    press(console, "More", "Change who plays white", "Side A")
    until(lambda: board.state()["play"]["colours"] == ["white", "black"])
    press(console, "Score the board")
    choose(console, "Won by", "Side A")
    console.get_by_label("Points").fill("12")
    press(console, "Save the board")
    expect(overlay.locator("[data-team] .total")).to_have_text(["12", "0"])
