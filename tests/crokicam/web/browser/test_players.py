import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.crokicam.web.boards import disc, serving, shoot
from tests.crokicam.web.browser.pages import HTML_NAME, choose, go_to, press
from tests.waiting import until

# Headless Chromium has no voice, so what it is asked to say is written down.
LISTENER = """
window.spoken = [];
speechSynthesis.speak = ({ text }) => text && spoken.push(text);
localStorage.setItem("crokicam-caller", "on");
"""


@pytest.fixture
def board(tmp_path):
    with serving(tmp_path) as served:
        yield served


def play_two_rounds(board):
    shoot(board, disc(1, 0, 20, [0, 0]), time_s=1)
    shoot(board, disc(2, 1, 5, [0, 250]), time_s=2)
    board.record("totals", points=[35, 20])


def test_a_match_is_claimed_reported_and_its_player_picked_and_renamed(board, visit):
    board.post("/players", name=HTML_NAME)
    board.post("/match", rules={"preset": "tournament", "rounds": 2, "discs_singles": 1})
    play_two_rounds(board)
    page = visit(f"{board.origin}/#players")
    page.get_by_role("button", name="Claim").click()
    choose(page, "Side A · won · shot first", HTML_NAME)
    press(page, "Save")
    page.get_by_role("link", name=HTML_NAME).filter(has_text="1 won").click()
    expect(page.locator(".measure.headline")).to_contain_text("1 of 1 open shot")
    press(page, "Edit this player", "Rename")
    page.get_by_label("Name", exact=True).fill("Ann")
    press(page, "Save")
    expect(page.get_by_role("heading", name="Ann", exact=True)).to_be_visible()

    page.get_by_role("link", name="v Side B").click()
    press(page, "Later")
    expect(page.locator(".step-words")).to_contain_text("Shot 2 of 2")
    expect(page.locator(".chart canvas")).to_be_visible()
    press(page, "Save as a picture")
    with page.expect_download() as download:
        page.get_by_role("link", name="Save", exact=True).click()
    picture = Image.open(download.value.path())
    assert (picture.format, picture.width) == ("PNG", 1080)
    assert (255, 194, 75) in {colour for _, colour in picture.convert("RGB").getcolors(1 << 20)}


def test_the_caller_speaks_a_match_and_a_drill(board, visit):
    board.post("/match", players=[["Ann"], ["Bo"]], rules={"preset": "tournament", "rounds": 2, "discs_singles": 1})
    page = visit(board.origin, LISTENER)
    page.get_by_role("navigation").wait_for()

    def heard(count):
        return until(lambda: page.evaluate("spoken")[count - 1 : count])[0]

    shoot(board, disc(1, 0, 20, [0, 0]), time_s=1)
    assert heard(1) == "Twenty, Ann."
    shoot(board, disc(2, 1, 5, [0, 250]), time_s=2)
    assert heard(2) == "Foul, Bo: short of the centre. Round 1 to Ann, 20 to 0. Ann leads, 2 to 0."
    board.record("totals", points=[15, 15])
    assert heard(3) == "Round 2 tied, 15 all. Ann won, 3 to 1."

    go_to(page, "Players")
    page.get_by_role("link", name="Practice").click()
    press(page, "Ann")
    page.get_by_role("button", name="Shoot-out").click()
    press(page, "Made")
    assert heard(4) == "Twenty!"
    press(page, "Shot 1: made")
    page.get_by_role("dialog").get_by_role("button", name="Missed").click()
    expect(page.locator(".count-card")).to_contain_text("0 of 1")
    go_to(page, "Play")
    press(page, "Stop practice")
    expect(page.get_by_text("Practice is on")).to_be_hidden()
