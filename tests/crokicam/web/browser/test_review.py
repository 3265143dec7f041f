# ruff: noqa: RUF001 (the pages use real dashes and apostrophes)
import csv
import io

from playwright.sync_api import expect

from crokicam.recordings.sample import SAMPLE_CLIP
from tests.crokicam.web.boards import TOKENS, disc, shoot
from tests.crokicam.web.browser.pages import LAPTOP, choose, go_to, press


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def close_call(id, team, mm):
    return disc(id, team, 10, mm, close=True, margin_mm=0.4, other_points=5)


def open_stored(console, board):
    """Puts another match on the board, and opens the one that was there."""
    id = board.state()["match"]["id"]
    board.post("/match", players=[["Cy"], ["Di"]])
    console.goto(f"{board.origin}/#matches/{id}")


def test_a_recording_is_uploaded_reviewed_corrected_and_exported(console, board):
    go_to(console, "Matches")
    follow(console, "Score a video")
    expect(console.get_by_text("has room for")).to_be_visible()
    console.locator("input[type=file]").set_input_files(SAMPLE_CLIP)
    console.get_by_text("Score only part").click()
    console.get_by_label("End", exact=True).fill("0:16")
    press(console, "Score it")
    press(console, "Who played?")
    console.get_by_label("Name", exact=True).first.fill("Ann")
    console.get_by_label("Name", exact=True).last.fill("Bob")
    press(console, "Save")

    follow(console, "Ann")
    follow(console, "Review")
    for _ in range(2):
        expect(console.locator(".standing")).to_contain_text("of 3")
        console.keyboard.press("ArrowRight")
    expect(console.locator(".running")).to_have_text(["35", "20"])
    expect(console.get_by_alt_text("The board as it lay")).to_have_js_property("naturalWidth", 1280)

    console.set_viewport_size(LAPTOP)
    console.locator(".marked .piece").last.click()
    choose(console, "Worth", "10")
    expect(console.locator(".running")).to_have_text(["30", "20"])
    console.keyboard.press("ArrowLeft")
    expect(console.locator(".standing")).to_contain_text("Shot 2 of 3")
    console.keyboard.press("s")
    expect(console.get_by_label("The shot")).to_have_js_property("videoWidth", 960)
    expect(console.get_by_label("The shot")).to_have_js_property("playbackRate", 0.25)

    follow(console, "Score card")
    with console.expect_download() as download:
        follow(console, "Spreadsheet")
    (_, row) = csv.reader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert {"Ann", "Bob", "20", "30"} <= set(row)
    press(console, "Delete the video", "Delete it")
    expect(console.get_by_text("has been deleted")).to_be_visible()


def test_an_upload_outlasts_a_wifi_drop_and_a_change_of_screen_and_can_be_cancelled(console, board):
    go_to(console, "Matches")
    follow(console, "Score a video")
    expect(console.get_by_text("has room for")).to_be_visible()
    console.route("**/piece?offset=4000000", lambda route: route.abort())
    video = {"name": "long.mp4", "mimeType": "video/mp4", "buffer": bytes(5_000_000)}
    console.locator("input[type=file]").set_input_files(video)
    expect(console.get_by_text("Waiting for the Wi-Fi")).to_be_visible()
    expect(console.locator("progress")).to_have_js_property("value", 0.8)
    go_to(console, "Matches")
    console.unroute_all()
    console.get_by_role("link", name="long.mp4 Uploaded").click()
    press(console, "Cancel", "Give up")
    expect(console.get_by_role("link", name="Score a video")).to_be_visible()
    assert [each for each in board.api.get("/uploads").json()["uploads"] if each["stage"] != "done"] == []


def test_open_questions_come_first_and_a_key_answers_one_and_moves_on(console, board):
    shoot(board, disc(1, 0, 15, [0, 50]))
    board.record("end_round")
    shoot(board, close_call(2, 1, [187, 0]))
    board.record("end_round")
    shoot(board, close_call(3, 0, [0, 187]))
    open_stored(console, board)
    follow(console, "Settle 2 calls")
    expect(console.locator(".subject")).to_have_text("Round 2 · Shot 1 · Side B’s disc")
    console.keyboard.press("2")
    expect(console.locator(".subject")).to_have_text("Round 3 · Shot 1 · Side A’s disc")
    console.keyboard.press("1")
    expect(console.locator(".question")).to_have_count(0)
    expect(console.locator(".timeline .after")).to_have_text(["15–0", "15–0", "0–5", "0–5", "10–0"])
    assert board.state()["match"]["names"] == ["Cy", "Di"]


def test_review_adds_removes_and_refixes_shots_in_their_own_round(console, board):
    for _ in range(2):
        board.record("shot", team=0, twenties=[1, 0])
        board.record("end_round")
    open_stored(console, board)
    follow(console, "Review")
    press(console, "Fix call", "Something else")
    choose(console, "Add a missed shot after it by", "Side B")
    press(console, "Next", "Fix call", "Something else")
    choose(console, "20s for Side B", "More")
    expect(console.locator(".timeline .after")).to_have_text(["20–0", "20–20", "20–20", "20–0", "20–0"])
    press(console, "Fix call", "Something else", "There was no such shot")
    expect(console.locator(".call")).to_have_text("Round 1 to Side A")
    press(console, "Undo")
    expect(console.locator(".call")).to_have_text("Round 1 tied")
    press(console, "More", "Strike out round 1", "Strike it out")
    expect(console.locator(".timeline .after")).to_have_text(["20–0", "20–0"])
    assert board.state()["match"]["rounds"] == []


def test_next_and_fix_call_act_on_the_new_moment_though_its_board_has_not_arrived(console, board):
    board.record("shot", team=0)
    board.record("end_round")
    open_stored(console, board)
    follow(console, "Review")
    expect(console.locator(".standing")).to_contain_text("Shot 1 of 1")
    console.route("**/moment?*", lambda route: None)  # never answered
    press(console, "Fix call", "Something else")
    choose(console, "Add a missed shot after it by", "Side B")
    press(console, "Next", "Fix call")
    expect(console.get_by_role("dialog")).to_contain_text("Fix shot 2")
    press(console, "It was a 20")
    expect(console.locator(".timeline .after")).to_have_text(["0–0", "0–20", "0–20"])


def test_address_that_changes_just_as_the_console_appears_is_followed(visit, board):
    change = """new MutationObserver((_, observer) => {
      if (!document.querySelector(".alerts")) return;
      observer.disconnect();
      location.hash = "upload";
    }).observe(document, { childList: true, subtree: true });"""
    expect(visit(f"{board.origin}/?token={TOKENS.control}", change).get_by_text("has room for")).to_be_visible()
