import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from crokicam.web.routes.pages import STATIC
from tests.crokicam.web.boards import disc, serving, shoot
from tests.crokicam.web.browser.pages import HTML_NAME, figure, go_to, totals


def test_names_stay_text_on_the_overlay_and_the_table_display(board, visit):
    board.post("/match", players=[[HTML_NAME], []])
    board.api.patch("/settings", json={"board_name": HTML_NAME})
    for path in "/overlay", "/table":
        page = visit(board.origin + path)
        expect(page.get_by_text(HTML_NAME, exact=True)).to_have_count(2)
        expect(page.locator("img")).to_have_count(0)


def test_the_overlay_is_transparent_and_keeps_its_place_and_share_at_any_size(board, visit):
    page = visit(f"{board.origin}/overlay?position=Bottom-Right&size=1,5")
    expect(totals(page)).to_have_text(["0", "0"])
    shares = []
    for width, height in (1280, 720), (3840, 2160):
        page.set_viewport_size({"width": width, "height": height})
        box = page.locator(".bug").bounding_box()
        shares.append((box["x"] / width, box["y"] / height, box["width"] / width))
    assert shares[0] == pytest.approx(shares[1], abs=0.005)
    assert shares[0] == pytest.approx((0.475, 0.68, 0.505), abs=0.02)
    page.set_viewport_size({"width": 640, "height": 360})
    opacity = Image.open(io.BytesIO(page.screenshot(omit_background=True))).getchannel("A")
    assert opacity.crop((0, 0, 640, 200)).getextrema() == (0, 0)
    assert opacity.getextrema()[1] == 255


def test_the_table_keeps_the_score_secret_while_the_overlay_runs_and_the_reverse(console, board, visit):
    board.record("totals", points=[35, 80])
    shoot(board, disc(1, 1, 15, [0, 50]))
    table, overlay = visit(f"{board.origin}/table"), visit(f"{board.origin}/overlay")
    expect(figure(table, "Points")).to_have_text(["0", "15"])
    go_to(console, "Screens")
    console.get_by_role("switch", name="Hide the score").click()
    go_to(console, "Play")
    for page in console, table:
        expect(page.get_by_label("Score hidden")).to_have_count(2)
        expect(page.locator("main")).not_to_contain_text(re.compile("45|80|Hammer"))
        expect(page.locator(".pips")).to_have_count(0)
    expect(totals(overlay)).to_have_text(["0", "15"])

    go_to(console, "Screens")
    console.get_by_role("switch", name="Show the overlay").click()
    expect(overlay.locator("main")).to_be_hidden()


def test_the_file_for_obs_waits_for_a_board_that_starts_later_and_follows_a_restart(tmp_path, visit):
    with serving(tmp_path) as board:
        (tmp_path / "overlay.html").write_text(board.api.get("/overlay.html?position=top").text)
    page = visit((tmp_path / "overlay.html").as_uri())
    expect(page.locator("iframe")).to_have_css("opacity", "0")
    for score in "5", "10":
        with serving(tmp_path, port=board.port) as board:
            board.record("totals", points=[35, 40])
            expect(totals(page.frame_locator("iframe"))).to_have_text(["0", score])
            expect(page.locator("iframe")).to_have_css("opacity", "1")


def test_the_file_for_obs_reaches_the_board_under_the_local_network_rule(board, visit):
    text = board.api.get("/overlay.html?position=top").text
    page = visit("about:blank")
    # OBS serves a local file from this address, which Chromium takes for a public one.
    page.route("http://absolute/**", lambda route: route.fulfill(body=text, content_type="text/html"))
    page.goto("http://absolute/crokicam-overlay.html", wait_until="commit")
    has_rule = int(page.context.browser.version.split(".")[0]) >= 142
    expect(totals(page if has_rule else page.frame_locator("iframe"))).to_have_text(["0", "0"])


def test_the_overlays_styles_use_nothing_newer_than_chromium_103():
    sheets = re.findall(r'href="/static/(\S+\.css)"', (STATIC / "overlay.html").read_text())
    assert sheets
    for sheet in sheets:
        css = re.sub(r"/\*.*?\*/", "", (STATIC / sheet).read_text(), flags=re.DOTALL)
        assert not re.findall(
            r":has\(|@container|color-mix|oklch|&|\d(?:[sdl]v|cq)[whib]\b|\b(?:translate|scale):", css
        )
