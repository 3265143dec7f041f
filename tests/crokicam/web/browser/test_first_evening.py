"""A newcomer's first evening, from an empty data folder and with no flag. Every tap is counted."""

from collections import Counter
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from crokicam.web.routes.answers import qr_code_of
from tests.crokicam.web.boards import PATIENCE_S, Board, serving
from tests.crokicam.web.browser.fake_phone import BOARD_NAME, phone_browser, rulings, write_film
from tests.crokicam.web.browser.pages import LAPTOP
from tests.crokicam.web.opening import WIFI_ADDRESS, opened
from tests.waiting import until

SMALL_PHONE = {"width": 360, "height": 640}
# The opening of a round: two shots, from an empty board.
START_S, END_S, SHOTS = 12.0, 19.5, 2


class Evening:
    def __init__(self, browser):
        self.taps, self.faults, self._browser = Counter(), [], browser

    def open(self, link, viewport=SMALL_PHONE):
        page = self._browser.new_context(viewport=viewport, ignore_https_errors=True).new_page()
        page.set_default_timeout(1000 * PATIENCE_S)
        page.on("pageerror", lambda error: self.faults.append(error))
        page.goto(link)
        return page

    def tap(self, purpose, page, *names):
        page.bring_to_front()
        for name in names:
            page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()
            self.taps[purpose] += 1

    def scan(self, page, name, link_now):
        """A new phone follows the code on the screen. It reaches the server on loopback, by a name."""
        shown = page.get_by_role("img", name=name).evaluate("async image => (await fetch(image.src)).text()")
        link = link_now()
        assert shown.encode() == qr_code_of(link).body
        assert urlsplit(link).hostname == WIFI_ADDRESS
        return self.open(link.replace(WIFI_ADDRESS, BOARD_NAME))


@pytest.fixture
def evening(browser, tmp_path_factory):
    film = write_film(tmp_path_factory.mktemp("film") / "round.mjpeg", START_S, END_S, (640, 480), 4, 30)
    with phone_browser(browser.browser_type, film) as filming:
        evening = Evening(filming)
        yield evening
    assert not evening.faults


def test_a_phone_films_a_call_is_corrected_a_second_phone_joins_and_a_hall_starts(evening, tmp_path, monkeypatch):
    monkeypatch.setenv("CROKICAM_HOME", str(tmp_path))
    with opened() as (_, link):
        board, laptop = Board(urlsplit(link).port), evening.open(link, LAPTOP)

        evening.tap("camera", laptop, "Referee with a camera", "A phone")
        camera = evening.scan(
            laptop, "QR code of the camera link", lambda: board.api.get("/phone/link").json()["camera"]
        )
        evening.tap("camera", camera, "Continue", "Start")
        expect(laptop).to_have_url(f"{link}#play")
        until(lambda: len(rulings(board.state()["match"])) == SHOTS)
        expect(camera.locator(".ruling .said")).to_be_visible()

        evening.tap("second phone", laptop, "Menu", "Add a phone")
        phone = evening.scan(
            laptop, "QR code of the console link", lambda: board.api.get("/app").json()["console_link"]
        )
        shooter = rulings(board.state()["match"])[-1][0]
        evening.tap("correction", phone, "Fix call", "played it")
        until(lambda: rulings(board.state()["match"])[SHOTS - 1][0] == 1 - shooter)

        evening.tap("hall", phone, "Menu", "Club night", "Start a club night")
        expect(phone).to_have_url(f"http://{BOARD_NAME}:{board.port}/hall/organiser")
        expect(phone.get_by_role("textbox").first).to_be_editable()
        assert board.state()["camera"]["is_phone"]
    assert evening.taps == {"camera": 4, "second phone": 2, "correction": 2, "hall": 3}


def test_the_sample_is_refereed_two_clicks_in_and_a_new_match_is_the_familys_own(visit, tmp_path):
    with serving(tmp_path, is_app=True) as board:
        page = visit(board.origin)
        expect(page.get_by_role("button")).to_have_count(3)
        for name in "Referee with a camera", "Watch the sample":
            page.get_by_role("button", name=name).click()
        expect(page.get_by_role("img", name="The sample's video")).to_be_visible()
        until(lambda: rulings(board.state()["match"]))
        page.get_by_role("link", name="New match").click()
        expect(page.get_by_text("It is not kept")).to_be_hidden()
        assert board.api.get("/matches").json() == []
        expect(visit(board.origin).get_by_role("link", name="Play", exact=True)).to_have_attribute(
            "aria-current", "page"
        )


def test_a_wrong_address_stays_to_be_mended_and_a_backup_is_saved_and_restored(visit, tmp_path):
    with serving(tmp_path / "home") as board:
        page = visit(f"{board.origin}/#camera")
        page.get_by_role("button", name="A network camera").click()
        page.get_by_label("Its stream's address").fill("holiday.mp4")
        page.get_by_role("button", name="Use this camera").click()
        expect(page.get_by_role("dialog")).to_contain_text("That is no camera")
        expect(page.get_by_label("Its stream's address")).to_have_value("holiday.mp4")

        board.record("totals", points=[35, 20])
        page = visit(f"{board.origin}/#data")
        with page.expect_download() as download:
            page.get_by_role("link", name="Save a backup").click()
        download.value.save_as(tmp_path / "backup.zip")
        board.record("totals", points=[0, 5])
        page.get_by_label("Choose a backup").set_input_files(tmp_path / "backup.zip")
        expect(page.get_by_role("dialog")).to_contain_text("1 match will lose")
        page.get_by_role("button", name="Restore it").click()
        expect(page.get_by_role("link", name="what the last restore replaced")).to_be_visible()
        assert len(board.state()["match"]["rounds"]) == 1


def test_a_home_screen_opens_with_the_phones_own_link_and_has_its_icons(board, console):
    console.get_by_role("navigation").wait_for()
    anyone = board.with_token("").api
    manifest = anyone.get(console.locator("link[rel=manifest]").evaluate("link => link.href")).json()
    assert manifest["start_url"] == "/?token=control-token"
    assert anyone.get(f"{board.origin}/manifest.webmanifest").json()["start_url"] == "/"
    for icon in manifest["icons"]:
        picture = cv2.imdecode(np.frombuffer(anyone.get(board.origin + icon["src"]).content, np.uint8), 1)
        assert "{}x{}".format(*picture.shape) == icon["sizes"]
