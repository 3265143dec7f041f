# ruff: noqa: RUF001 (the pages use real dashes and apostrophes)
import re

import pytest
from playwright.sync_api import expect

from crokicam.coach import analyst
from tests.crokicam.coach.logged_play import EAGER_WORKER, LoggedPlay, play_onto, short_round
from tests.crokicam.web.browser.pages import HTML_NAME, SMALL_PHONE, go_to, press


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    monkeypatch.setattr(analyst, "WORKER", EAGER_WORKER)


def test_a_turning_point_shows_a_better_shot_which_can_be_practised(console, board):
    play = LoggedPlay(discs_singles=1)
    play.shoot(speed_mm_s=620)
    play.shoot(aim_mm=(-250, 0), speed_mm_s=500)
    id = play_onto(board, play, [["Ann"], [HTML_NAME]])
    board.post("/match", players=[[], []])
    console.set_viewport_size(SMALL_PHONE)
    console.goto(f"{board.origin}/#review/{id}")
    coach = console.get_by_role("region", name="Coach")
    expect(coach.get_by_role("img", name=re.compile(r"Round 1, Ann’s chance: \d+%, 100%"))).to_be_visible()
    expect(coach).to_contain_text("Simulated")
    coach.get_by_text("Details").click()
    expect(coach).to_contain_text(re.compile(r"Friction: 7\d\d mm/s², from 2 shots"))
    assert console.evaluate("document.documentElement.scrollWidth") == SMALL_PHONE["width"]

    console.emulate_media(reduced_motion="no-preference")
    coach.get_by_role("button", name=f"{HTML_NAME}: ").click()
    sheet = console.get_by_role("dialog")
    expect(sheet).to_contain_text("Not the best shot")
    press(console, "A better shot")
    expect(sheet).to_contain_text("Take out the disc in the 15")
    expect(sheet.locator(".advised")).to_have_count(1)
    shot_disc = sheet.locator(".played").first
    expect(shot_disc).not_to_have_attribute("transform", shot_disc.get_attribute("transform"))

    press(console, "Practise this position")
    expect(console.locator(".target-call")).to_contain_text("Put 1 opposing on a red mark")
    expect(console.locator(".diagram .target.opposing")).to_have_count(1)
    press(console, "Made", "Missed")
    expect(console.locator(".set-score")).to_have_text("1 of 2")
    press(console, "Stop")


def test_the_match_in_play_is_coached_once_the_players_switch_it_on(console, board):
    id = play_onto(board, short_round(), shots=3)
    console.goto(f"{board.origin}/#review/{id}")
    expect(console.get_by_text("It says nothing during a match")).to_be_visible()
    expect(console.locator(".coach-line")).to_have_count(0)
    console.get_by_role("switch", name="Coach during this match").click()
    expect(console.locator(".coach-line")).to_contain_text("Simulated chance")
    board.api.patch("/settings", json={"hide_table": True})
    expect(console.locator(".coach, .coach-line")).to_have_count(0)


def test_a_players_page_leads_to_the_drill_for_their_costliest_shot(console, board):
    play = LoggedPlay(discs_singles=5)
    for left_degrees in [0] * 9 + [2.5]:
        play.shoot(left_degrees=left_degrees)
    play_onto(board, play, [["Eve"], ["Fay"]])
    board.post("/match", players=[[], []])
    console.goto(f"{board.origin}/#players/{board.post('/players', name='Fay')['id']}")
    expect(console.locator(".costliest")).to_contain_text("Costs you most: open 20s")
    console.get_by_role("link", name="Go to the drill").click()
    console.get_by_role("button", name="Open 20s").click()
    expect(console.locator(".count-card")).to_contain_text("Fay")
    press(console, "Stop")


def test_the_bar_goes_on_air_when_it_is_switched_on(console, board, visit):
    play_onto(board, short_round(), shots=3)
    overlay = visit(f"{board.origin}/overlay")
    expect(overlay.locator(".bug")).to_be_visible()
    expect(overlay.locator(".chance")).to_have_count(0)
    console.bring_to_front()
    go_to(console, "Screens")
    console.get_by_text("Its look").click()
    console.get_by_role("switch", name="Chance of the round").click()
    overlay.bring_to_front()
    expect(overlay.locator(".chance")).to_contain_text("simulated")
    first, second = board.state()["scoreboard"]["chance"]["percents"]
    expect(overlay.locator(".chance b")).to_have_text([f"{first}%", f"{second}%"])
    widths = [share.bounding_box()["width"] for share in overlay.locator(".chance i").all()]
    assert 100 * widths[0] / sum(widths) == pytest.approx(first, abs=1)
    board.api.patch("/overlay", json={"chance": False})
    expect(overlay.locator(".chance")).to_have_count(0)
