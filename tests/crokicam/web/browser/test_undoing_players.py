from playwright.sync_api import expect

from tests.crokicam.web.boards import serving
from tests.crokicam.web.browser.pages import press


def test_a_merge_is_undone_from_the_list_of_players(tmp_path, visit):
    with serving(tmp_path) as board:
        annie, _ = (board.post("/players", name=name) for name in ("Annie", "Bo"))
        page = visit(f"{board.origin}/#players/{annie['id']}")
        press(page, "Edit this player", "Merge with another player")
        page.get_by_role("dialog").get_by_role("button", name="Bo").click()
        press(page, "Merge")
        expect(page.get_by_role("heading", name="Bo", exact=True)).to_be_visible()
        page.get_by_role("link", name="All players").click()
        page.get_by_role("button", name="Annie was merged into Bo").click()
        expect(page.get_by_role("link", name="Annie")).to_be_visible()
        expect(page.get_by_text("The last change to the players")).to_be_hidden()
