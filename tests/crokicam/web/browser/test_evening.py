import pytest
from playwright.sync_api import expect

from tests.crokicam.watch.refereeing import BLUE, FPS, NORTH, SOUTH, TO_THE_FIFTEEN, WHITE, scene, table_with
from tests.crokicam.web.browser.pages import HTML_NAME, LAPTOP, SMALL_PHONE, go_to, opened_offline, press
from tests.scenes.play import film, save_video


@pytest.fixture(scope="module")
def chapters(tmp_path_factory):
    """One player warms up, and then two play two rounds of two discs each. The camera made two files of it."""
    table = table_with()
    for degrees in -30, -10, 10, 30:
        table.flick(WHITE, SOUTH + degrees, speed_mm_s=450)
    for first in WHITE, BLUE:
        table.sweep()
        table.wait(0.6)
        for number in range(4):
            team = (first + number) % 2
            seat = (SOUTH, NORTH)[team] + 25 * (number > 1)
            shot = table.flick(team, seat, speed_mm_s=400 if number else TO_THE_FIFTEEN)
            if number:  # it touched nothing
                table.take(shot, seat)
    frames, folder = list(film(table, scene())), tmp_path_factory.mktemp("evening")
    half = len(frames) // 2
    return [save_video(folder / "GX10.mkv", frames[half:], FPS), save_video(folder / "GX9.mkv", frames[:half], FPS)]


def test_an_evening_is_uploaded_named_split_scored_under_other_rules_and_shared(
    console, board, chapters, visit, tmp_path
):
    console.set_viewport_size(SMALL_PHONE)
    go_to(console, "Matches")
    console.get_by_role("link", name="Score a video").click()
    console.locator("input[type=file]").set_input_files(chapters)
    console.get_by_text("House rules").click()
    console.get_by_label("Discs each in singles").fill("2")
    console.get_by_label("Discs each in singles").blur()
    press(console, "Score it")

    scores = console.locator(".found .summary b")
    expect(console.get_by_role("heading", name="1 match in GX9.mkv")).to_be_visible()
    expect(console.get_by_text("Scored as casual singles, to 100")).to_be_visible()
    expect(console.locator(".found.practice")).to_contain_text("4 shots")
    expect(console.locator(".found img")).to_have_js_property("naturalWidth", 800)
    press(console, "Who played?")
    console.get_by_role("group", name="Playing white").get_by_label("Name").fill("Ann")
    console.get_by_role("group", name="Playing blue").get_by_label("Name").fill(HTML_NAME)
    press(console, "Save", "Split")
    console.get_by_role("button", name="Round 2, at").click()
    expect(scores).to_have_text(["15", "0", "15", "0"])
    assert console.evaluate("document.documentElement.scrollWidth") <= SMALL_PHONE["width"]

    console.set_viewport_size(LAPTOP)
    press(console, "Other rules")
    console.get_by_text("House rules").click()
    press(console, "2 for a win, 1 each for a tie", "Score again")
    expect(scores).to_have_text(["2", "0", "2", "0"])
    expect(console.locator(".found .summary .name")).to_have_text(["Ann", HTML_NAME, "Blue", "White"])
    press(console, "Undo the change of rules", "Join to match 1")
    expect(scores).to_have_text(["15", "15"])
    press(console, "That was real")
    expect(console.get_by_role("heading", name="2 matches")).to_be_visible()
    assert len(board.api.get("/matches").json()) == 1 + 2  # with the one on the board

    console.locator(".found .summary", has_text="Ann").click()
    with console.expect_download() as download:
        press(console, "Share")
    download.value.save_as(tmp_path / "shared.html")
    page = opened_offline(visit, tmp_path / "shared.html")
    assert page.title() == f"Ann v {HTML_NAME}"
    expect(page.locator("table.rounds tbody tr")).to_have_count(2)
    expect(page.locator("video").first).to_be_visible()
