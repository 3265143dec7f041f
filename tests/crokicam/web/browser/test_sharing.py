"""A shared page, opened from a file with the network off."""

from playwright.sync_api import expect

from crokicam.games import CARROM
from crokicam.match import Match
from crokicam.store import MatchStore
from crokicam.web.sharing.page import page_of
from tests.crokicam.broadcast.filmed import played_match, record, remember
from tests.crokicam.web.boards import TOKENS, serving
from tests.crokicam.web.browser.pages import opened_offline, press

MARKUP = "</script><img src=x>$title"


def test_a_match_is_shared_from_the_console_and_plays_with_no_server(tmp_path, visit):
    with MatchStore(tmp_path) as store:
        match = store.keep(played_match(("Zoë", MARKUP)))
    remember(record(tmp_path / "match.mp4", end_s=30), tmp_path, match)
    with serving(tmp_path, TOKENS) as board:
        console = visit(f"{board.origin}/?token={TOKENS.view}#matches/{match.state.id}")
        with console.expect_download() as download:
            press(console, "Share")
        download.value.save_as(tmp_path / "shared.html")
        console.close()
    page = opened_offline(visit, tmp_path / "shared.html")
    expect(page.get_by_role("heading", name=f"{MARKUP} won")).to_be_visible()
    assert (page.title(), page.locator("img").count()) == (f"Zoë v {MARKUP}", 0)
    expect(page.locator("table.rounds tbody")).to_contain_text("35")
    expect(page.get_by_role("heading", name="Side by side")).to_be_visible()

    press(page, "Play")
    expect(page.get_by_text("Shot 4 of 4")).to_be_visible()
    expect(page.locator(".diagram .piece")).to_have_count(2)
    played = """(video) => new Promise((resolve, reject) => {
      Object.assign(video, { onerror: reject, ontimeupdate: () => resolve(video.videoWidth) }).play();
    })"""
    assert 0 < page.locator("video").first.evaluate(played) < 200  # cropped from 320


def test_a_carrom_match_that_was_scored_by_hand_opens_with_its_chart(tmp_path, visit):
    match = Match.start(CARROM.match, None, [["Ann"], ["Bob"]])
    for winner, coins in (0, 4), (1, 7):
        match.enter({"type": "totals", "points": [coins * (winner == 0), coins * (winner == 1)]})
    (tmp_path / "shared.html").write_bytes(page_of(tmp_path, match))
    page = opened_offline(visit, tmp_path / "shared.html")
    expect(page.locator("table.rounds tbody tr")).to_have_count(2)
    expect(page.locator(".lead canvas")).to_be_visible()
    expect(page.get_by_role("heading", name="Highlights")).to_have_count(0)
