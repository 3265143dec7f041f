import re

import cv2
import pytest
from playwright.sync_api import expect

import crokicam
from crokicam.recordings.sample import SAMPLE_CLIP
from crokicam.sources.cameras import capture
from crokicam.sources.recording import open_recording
from crokicam.web.tokens import TokenFile
from tests.crokicam.sources.cameras.loopback import PASSWORD, NetworkCamera
from tests.crokicam.web.boards import PATIENCE_S, disc, serving, shoot
from tests.crokicam.web.browser.fake_phone import BOARD_NAME, UPRIGHT, phone_browser, phone_server, rulings, write_film
from tests.crokicam.web.browser.pages import go_to, press
from tests.waiting import until

# Two shots, from an empty board.
START_S, END_S, SIZE_PX = 12.0, 19.5, (640, 480)
# As Safari, which has no MediaStreamTrackProcessor, and with handles on what only a real phone could do.
AS_AN_IPHONE = """
  delete window.MediaStreamTrackProcessor;
  window.phone = { hidden: false, muted: false, angle: 0 };
  Object.defineProperty(document, "hidden", { get: () => phone.hidden });
  Object.defineProperty(MediaStreamTrack.prototype, "muted", { get: () => phone.muted || phone.hidden });
  Object.defineProperty(ScreenOrientation.prototype, "angle", { get: () => phone.angle });
"""
# Offers manual focus and exposure, and writes down what it is asked for.
AS_AN_ANDROID = """
  window.asked = [];
  const modes = ["continuous", "manual"];
  MediaStreamTrack.prototype.getCapabilities = () =>
    ({ focusMode: modes, exposureMode: modes, iso: { min: 50, max: 3200 }, focusDistance: { min: 0.1, max: 5 } });
  MediaStreamTrack.prototype.applyConstraints = async ({ advanced }) => asked.push(...advanced);
"""


@pytest.fixture(scope="module")
def phones(browser, tmp_path_factory):
    film = write_film(tmp_path_factory.mktemp("film") / "round.mjpeg", START_S, END_S, SIZE_PX, 4, 30)
    with phone_browser(browser.browser_type, film) as filming:
        yield filming


@pytest.fixture
def scan(phones):
    """Opens a link on a new phone. The test fails if a page throws, or opens a WebSocket."""
    contexts, faults = [], []

    def open_page(link, script=""):
        contexts.append(phones.new_context(viewport=UPRIGHT, ignore_https_errors=True))
        page = contexts[-1].new_page()
        page.set_default_timeout(1000 * PATIENCE_S)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("websocket", lambda socket: faults.append(socket))
        page.add_init_script(script)
        page.goto(link.replace("127.0.0.1", BOARD_NAME))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def replayed(folder):
    with open_recording(SAMPLE_CLIP, start_s=START_S, end_s=END_S) as recording:
        for number, frame in enumerate(recording):
            cv2.imwrite(str(folder / f"{number:04}.jpg"), frame.small(SIZE_PX))
    replay = crokicam.replay(folder, rules="tournament")
    list(replay)
    return replay.to_json()


def test_a_phone_is_refereed_as_replay_is_even_when_its_wifi_drops(scan, tmp_path_factory):
    expected = rulings(replayed(tmp_path_factory.mktemp("frames")))
    assert len(expected) == 2
    with phone_server(tmp_path_factory.mktemp("home")) as board:
        page = scan(board.links["camera"])
        expect(page.get_by_role("img", name="Show Details")).to_be_visible()
        page.get_by_role("link", name="Continue").click()
        with page.expect_response("https://*/api/v1/phone/video?*"):
            press(page, "Start")
        page.context.set_offline(True)
        expect(page.get_by_role("status")).to_contain_text("cannot be reached")
        until(lambda: "out of reach" in board.state()["camera"]["message"])
        until(lambda: page.locator("video").evaluate("video => video.currentTime") > 7)  # the first shot is over
        assert not rulings(board.state()["match"])
        page.context.set_offline(False)
        until(lambda: len(rulings(board.state()["match"])) >= len(expected))
        assert rulings(board.state()["match"]) == expected
        expect(page.get_by_role("img", name="The fitted lines")).to_be_visible()
        state = board.state()
        expect(page.locator(".ruling")).to_contain_text(state["calls"][str(state["play"]["last"]["id"])]["headline"])
        page.reload()
        with page.expect_response("https://*/api/v1/phone/video?*"):
            pass  # with no tap
        press(page, "Stop filming")
        page.reload()
        expect(page.get_by_role("button", name="Start")).to_be_visible()


def test_a_lock_a_call_a_turn_and_a_second_phone_are_named_on_the_console(scan, visit, tmp_path):
    with phone_server(tmp_path) as board:
        console = visit(f"{board.links['console']}#camera")
        expect(console.get_by_role("img", name="QR code of the camera link")).to_be_visible()
        findings, page = console.locator(".findings"), scan(board.links["camera_https"], AS_AN_IPHONE)
        press(page, "Start")
        expect(console).to_have_url(re.compile("#play$"))
        go_to(console, "Camera")
        expect(findings).to_contain_text("Board found")
        for what, words in ("hidden", "screen is locked"), ("muted", "A call"):
            for value, shown in (True, words), (False, "Board found"):
                page.evaluate("([what, value]) => { phone[what] = value; }", [what, value])
                page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
                expect(findings).to_contain_text(shown)
        page.evaluate("phone.angle = 90")
        expect(findings).to_contain_text("was turned")

        second = scan(board.links["camera_https"])
        press(second, "Start")
        go_to(console, "Play")
        expect(console.get_by_role("alert").first).to_contain_text("A second phone")
        go_to(console, "Camera")
        press(second, "Use this phone instead")
        expect(page.get_by_role("alert")).to_contain_text("Another phone")
        expect(findings).to_contain_text("taken over")
        press(second, "Stop filming")
        expect(findings).to_contain_text("No phone is filming")
        expect(scan(f"{board.links['camera']}-old").get_by_role("alert")).to_contain_text("an old one")


def test_the_filming_phone_shows_a_foul_the_disc_to_take_off_and_a_question(scan, tmp_path):
    with phone_server(tmp_path) as board:
        board.post("/match", players=[["Ann"], ["Bob"]])
        page = scan(board.links["camera_https"])
        page.route("**/phone/video?*", lambda route: route.fulfill(status=204))  # so that only these shots are ruled
        press(page, "Start")
        doubt = {"kind": "contact", "text": "Did it touch?", "choices": [{"label": "No"}, {"label": "Yes"}]}
        shoot(board, disc(1, 0, 5, [0, 250]), questions=[doubt])
        expect(page.locator(".ruling .said")).to_contain_text("Foul, Ann")
        expect(page.locator(".ruling .chores")).to_contain_text("Take off")
        expect(page.locator(".ruling .asked")).to_contain_text("Did it touch?")
        board.record("answer", question=board.state()["match"]["questions"][0]["id"], choice=0)
        expect(page.locator(".ruling .asked")).to_be_hidden()


def test_during_a_match_focus_is_held_only_when_asked_and_the_board_is_told_of_the_pause(scan, tmp_path):
    with phone_server(tmp_path) as board:
        board.record("totals", points=[35, 20])
        page = scan(board.links["camera_https"], AS_AN_ANDROID)
        press(page, "Start")
        expect(page.get_by_role("img", name="The fitted lines")).to_be_visible()
        assert page.evaluate("asked") == []
        with page.expect_request(lambda sent: "/phone/status" in sent.url and "focusing" in sent.post_data):
            page.get_by_role("switch", name="Hold focus and exposure").click()
        expect(page.get_by_role("switch")).to_contain_text(re.compile("Holding|automatic"))
        assert {"focusMode": "manual", "focusDistance": 1} in page.evaluate("asked")
        with page.expect_response("https://*/api/v1/phone/video?*"):
            pass  # filming goes on


def test_a_phone_that_scans_an_old_code_is_told_so_and_keeps_its_good_one(visit, tmp_path):
    stored = TokenFile(tmp_path)
    with serving(tmp_path, stored) as board:
        old_link = f"{board.origin}/?token={stored.tokens.control}"
        console = visit(old_link)
        go_to(console, "Add a phone")
        with console.expect_navigation(url="**/?token=*"):
            press(console, "Replace the links", "Replace them")
        expect(console.get_by_label("Console link")).to_have_value(f"{board.origin}/?token={stored.tokens.control}")
        again = visit(old_link)
        expect(again.get_by_text("That code is an old one")).to_be_visible()
        go_to(again, "Add a phone")
        expect(again.get_by_role("button", name="Replace the links")).to_be_visible()


def test_a_camera_that_refused_its_password_is_tried_again_from_the_console(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(capture, "RETRY_S", 0.05)
    with NetworkCamera("http") as camera:
        camera.password = "changed"
        with serving(tmp_path) as board:
            console = visit(f"{board.origin}/#camera/change")
            console.get_by_role("button", name="A network camera").click()
            console.get_by_label("Its stream's address").fill(camera.url)
            press(console, "Use this camera")
            expect(console.locator(".findings")).to_contain_text("until you ask")
            camera.password = PASSWORD
            press(console, "Try again")
            until(lambda: board.state()["camera"]["state"] == "running")
