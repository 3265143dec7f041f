"""What a viewer can see on the overlay and the table display."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from crokicam.match.overlay import OverlayChange
from tests.crokicam.web.boards import disc, serving, shoot
from tests.crokicam.web.browser.pages import choose, go_to, scores, totals
from tests.waiting import until

DOUBLES = [["Alexandra Westenberg", "Bartholomew Okonkwo"], ["Maximilian Lindqvist", "Wilhelmina Raghunath"]]
BEST_OF_THREE = {"preset": "tournament", "best_of": 3}
CLOSE_CALL = {"kind": "close", "text": "Clear?", "choices": [{"label": "Yes"}], "margin_mm": 0.2, "disc": 1}
DOUBT = {"kind": "contact", "text": "Did it touch?", "choices": [{"label": "It missed"}]}

# Timers of 3 s or more wait for the test, by their length, so a banner stays for as long as it is looked at.
HOLD_TIMERS = """
held = [];
const later = setTimeout;
setTimeout = (run, ms, ...given) =>
  ms >= 3000 && ms !== 12000 ? held[held.push({ ms, run: () => run(...given) }) - 1] : later(run, ms, ...given);
const cancel = clearTimeout;
clearTimeout = (timer) => (timer?.run ? (held = held.filter((each) => each !== timer)) : cancel(timer));
fire = () => held.sort((a, b) => a.ms - b.ms).shift()?.run();
"""
# The words whose ink lies wholly in the window, and inside every box that would clip it.
WORDS_IN_SIGHT = """
(root) => {
  const words = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const word of node.data.matchAll(/\\S+/g)) {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const { left, right, top, bottom, width, height } = range.getBoundingClientRect();
      const boxes = [new DOMRect(0, 0, innerWidth, innerHeight)];
      for (let box = node.parentElement; box; box = box.parentElement)
        if (getComputedStyle(box).overflow !== "visible") boxes.push(box.getBoundingClientRect());
      const holds = (box) =>
        box.left <= left + 1 && right - 1 <= box.right &&
        box.top <= top + height / 4 && bottom - height / 4 <= box.bottom;
      if (width && boxes.every(holds)) words.push(word[0]);
    }
  }
  return words.join(" ");
}
"""


@pytest.fixture
def board(board):
    yield board
    board.api.patch("/overlay", json=OverlayChange().model_dump())


@pytest.fixture
def screen(board, visit):
    def open_at_720p(path):
        page = visit(board.origin + path, HOLD_TIMERS)
        page.set_viewport_size({"width": 1280, "height": 720})
        expect(page.locator(".bug, .side").first).to_be_visible()
        page.evaluate("document.fonts.ready")
        return page

    return open_at_720p


def in_sight(page, selector):
    return page.locator(selector).first.evaluate(WORDS_IN_SIGHT)


def banners(page, board):
    """Plays out all that is waiting, and gives the words of each banner."""
    board.api.patch("/settings", json={"board_name": (mark := str(board.state()["version"]))})
    expect(page.locator(".bug .title bdi")).to_have_text(mark)
    seen = []
    while page.evaluate("held.length"):
        seen += [in_sight(page, ".banner")] if page.locator(".banner").count() else []
        page.evaluate("async () => { fire(); await new Promise(requestAnimationFrame); }")
    return seen


def win_rounds(board, *teams):
    for team in teams:
        board.record("totals", points=[10, 40] if team else [40, 10])


def test_four_full_names_and_the_result_are_in_sight(board, screen):
    board.post("/match", players=DOUBLES, rules={"preset": "casual", "players": 4})
    table, overlay = screen("/table"), screen("/overlay")
    board.record("totals", points=[120, 0])
    first, second = (" & ".join(side) for side in DOUBLES)
    assert banners(overlay, board) == [f"Round 1 to {first} +120", f"{first} won 120\N{EN DASH}0"]
    assert first in in_sight(overlay, ".bug") and second in in_sight(overlay, ".bug")
    expect(table.locator("footer")).to_contain_text("won")
    assert [in_sight(table, f".side[data-team='{team}'] h2") for team in (0, 1)] == [first, second]
    assert in_sight(table, "footer") == f"{first} won 120\N{EN DASH}0"


@pytest.mark.parametrize("name", ["Wolfeschlegelsteinhausen", "W" * 100])
def test_any_name_and_a_long_title_beside_a_logo_are_whole_and_clear_of_the_figures(board, screen, name):
    logo = io.BytesIO()
    Image.new("RGB", (400, 100), "teal").save(logo, "PNG")
    board.api.put("/overlay/logo", content=logo.getvalue())
    board.api.patch("/overlay", json={"event": "World Crokinole Championship", "stage": "Quarter-final"})
    board.post(
        "/match", players=[[name, "Maximilian Mummenschanz"], ["Bob", "Di"]], rules=BEST_OF_THREE | {"players": 4}
    )
    board.record("shot")
    all_fit = """() => [...document.querySelectorAll(".fitted")].every(
      (each) => each.firstChild.getBoundingClientRect().width <= each.getBoundingClientRect().width + 1)"""
    overlay, table = screen("/overlay"), screen("/table")
    until(lambda: overlay.locator("img").evaluate("(logo) => logo.complete"))
    for page in overlay, table:
        until(lambda page=page: page.evaluate(all_fit))
    assert in_sight(overlay, ".branding") == "World Crokinole Championship Quarter-final"
    assert in_sight(overlay, ".names") == in_sight(table, ".names") == f"{name} & Maximilian Mummenschanz"
    board.api.delete("/overlay/logo")


def test_a_table_with_the_score_hidden_says_only_that_the_board_is_over(board, screen):
    board.post("/match", game="carrom", rules={"preset": "tournament"})
    board.api.patch("/settings", json={"hide_table": True})
    table = screen("/table")
    board.record("stroke", pocketed=["white", "queen"])
    assert "by 12" in board.record("stroke", pocketed=["white"] * 8)["play"]["last"]["reason"]
    expect(table.locator("footer")).to_have_text("Board over")
    assert "12" not in in_sight(table, "main")


def test_vmix_says_what_the_overlay_shows(board, screen):
    board.post("/match", players=[["Ann"], ["Bob"]], rules=BEST_OF_THREE)
    overlay = screen("/overlay?cards=0")

    def agree_on(heading, game, number, under_review):
        (row,) = board.api.get("/vmix").json()
        expect(overlay.locator(".bug .title b")).to_have_text(heading)
        expect(overlay.get_by_text("Under review")).to_have_count(int(under_review))
        expect(overlay.locator(".badge-room")).to_have_text([row["hammer_1"], row["hammer_2"]])
        assert (row["game"], row["round"], bool(row["review"])) == (game, number, under_review)
        return row

    shoot(board, disc(1, 0, 15, [0, 80]), questions=[CLOSE_CALL])
    assert agree_on("Game 1 · Round 1", 1, 1, True)["hammer_2"] == "Hammer"
    board.record("end_round")
    assert agree_on("Game 1 · After round 1", 1, 1, True)["hammer_1"] == "Hammer"
    win_rounds(board, 0, 0)
    shoot(board, disc(2, 1, 15, [0, 80]))
    agree_on("Game 2 · Round 1", 2, 1, False)


def test_a_delayed_overlay_loads_and_switches_off_at_once_but_holds_the_score_back(tmp_path, visit):
    with serving(tmp_path) as board:
        board.record("totals", points=[35, 40])
        page = visit(f"{board.origin}/overlay?delay=100&banners=0&cards=0", HOLD_TIMERS)
        expect(totals(page)).to_have_text(["0", "0"])
        expect(page.locator(".bug")).to_be_visible()
        for is_off in True, False:
            board.api.patch("/settings", json={"hide_overlay": is_off})
            expect(page.locator(".bug")).to_be_visible(visible=not is_off)
        expect(totals(page)).to_have_text(["0", "0"])
        assert 0 < page.evaluate("Math.min(...held.map(({ ms }) => ms))") < 100_000
        page.evaluate("fire()")
        expect(totals(page)).to_have_text(["0", "5"])


@pytest.mark.parametrize("look", ["size=1.6", "size=2.5&position=bottom-right&event=Spring+Open"])
def test_banners_stay_in_the_picture_beside_a_diagram_at_every_size(board, screen, look):
    board.post("/match", players=DOUBLES, rules={"preset": "casual", "players": 4})
    overlay = screen(f"/overlay?board=1&{look}")
    shoot(board, disc(1, 0, 15, [0, 80]), foul="short_of_centre")
    shoot(board, disc(2, 1, 15, [0, -80]), questions=[DOUBT])
    expect(overlay.get_by_text("Under review")).to_be_visible()
    for width, height in (1280, 720), (800, 600), (720, 1280):
        overlay.set_viewport_size({"width": width, "height": height})
        assert in_sight(overlay, ".banner") == f"Foul {DOUBLES[0][0]}: short of the centre"
        for part in ".bug", ".board", ".banner":
            box = overlay.locator(part).bounding_box()
            assert min(box["x"], box["y"], width - box["x"] - box["width"], height - box["y"] - box["height"]) >= 0
            assert box["height"] > 30


def test_the_look_changes_on_air_and_in_the_preview_at_once_and_is_kept(console, board, visit):
    go_to(console, "Screens")
    link = console.get_by_label("Link for a browser source").input_value()
    overlay = visit(link)
    console.bring_to_front()
    for fold in "Its look", "Delay, OBS and vMix":
        console.get_by_text(fold).click()
    choose(console, "Position", "Bottom right")
    choose(console, "Size", "Large")
    delay = console.get_by_label("Delay to match the video")
    delay.fill("20")
    delay.press("Enter")
    until(lambda: board.state()["settings"]["overlay"]["delay_s"] == 20)
    for page in overlay, console.frame_locator(".preview iframe"):
        expect(page.locator("main")).to_have_attribute("data-position", "bottom-right")
    plain = visit(f"{board.origin}/overlay")
    expect(plain.locator("main")).to_have_attribute("data-position", "top-left")
    console.bring_to_front()
    go_to(console, "Play")
    console.reload()
    go_to(console, "Screens")
    expect(delay).to_have_value("20")
    assert console.get_by_label("Link for a browser source").input_value() == link


def test_a_game_and_a_corrected_result_get_a_banner_and_an_undo_repeats_none(board, screen):
    board.post("/match", players=[["Ann"], ["Bob"]], rules=BEST_OF_THREE)
    win_rounds(board, 0)
    overlay = screen("/overlay")
    win_rounds(board, 0, 0)
    assert banners(overlay, board) == ["Round 2 to Ann +2", "Round 3 to Ann +2", "Game 1 to Ann 6\N{EN DASH}0"]
    board.record("totals", round=3, points=[10, 40])
    assert banners(overlay, board) == ["Round 3 to Bob Corrected · +2"]
    shoot(board, disc(1, 1, 20, [0, 0]))
    shoot(board, disc(2, 0, 15, [0, 80]))
    assert banners(overlay, board) == ["Twenty Bob"]
    board.post("/match/undo")
    assert banners(overlay, board) == []
    win_rounds(board, 1)
    expect(overlay.locator(".banner")).to_be_visible()
    board.post("/match/undo")
    assert banners(overlay, board) == []


def test_a_doubtful_foul_gets_its_banner_when_settled_even_after_the_next_shot(board, screen):
    board.post("/match", players=[["Ann"], ["Bob"]])
    overlay = screen("/overlay")
    state = shoot(board, disc(1, 0, 15, [0, 50]), foul="no_contact", questions=[DOUBT])
    shoot(board, disc(2, 1, 15, [0, -50]))
    assert banners(overlay, board) == []
    expect(overlay.get_by_text("Under review")).to_be_visible()
    board.record("answer", question=state["match"]["questions"][0]["id"], choice=0)
    assert banners(overlay, board) == ["Foul Ann: no opposing disc was touched (shot 1)"]
    expect(overlay.get_by_text("Under review")).to_be_hidden()


def test_the_card_between_rounds_has_the_event_and_gives_way_to_play(board, screen):
    logo = io.BytesIO()
    Image.new("RGB", (300, 100), "teal").save(logo, "PNG")
    assert board.api.put("/overlay/logo", content=logo.getvalue()).is_success
    board.api.patch("/overlay", json={"event": "Spring Open", "stage": "Semi-final"})
    board.post("/match", players=[["Ann"], ["Bob"]])
    overlay = screen("/overlay?banners=0")
    win_rounds(board, 0)
    expect(overlay.locator(".card")).to_be_visible()
    assert in_sight(overlay, ".card") == "Spring Open Semi-final After round 1 1 Score Ann 40 30 Bob 10 0"
    until(lambda: overlay.locator(".card img").evaluate("(logo) => logo.naturalWidth") == 300)
    shoot(board, disc(1, 1, 15, [0, 80]))
    expect(overlay.locator(".card")).to_have_count(0)
    assert board.api.delete("/overlay/logo").is_success
    expect(overlay.locator("img")).to_have_count(0)


def test_at_720p_the_hammer_can_be_read_and_black_discs_left_stand_out_and_apart(board, screen):
    board.record("colours", colours=[{"name": "black", "rgb": [20, 20, 20]}, None])
    shoot(board, disc(1, 0, 15, [0, 80]))
    overlay = screen("/overlay")
    assert overlay.get_by_text("Hammer").evaluate("(badge) => parseFloat(getComputedStyle(badge).fontSize)") >= 15
    picture = Image.open(io.BytesIO(overlay.screenshot(omit_background=True))).convert("L")

    first, second = (overlay.locator(".pips circle").nth(index).bounding_box() for index in (0, 1))
    assert second["x"] - first["x"] - first["width"] >= 2

    def brightest(pip):
        x, y, width, height = overlay.locator(f"[data-team='0'] .pips {pip}").first.bounding_box().values()
        return picture.crop((x, y - 2, x + width, y + height + 2)).getextrema()[1]

    assert brightest("circle") > 150 and brightest(".spent") < 110


def test_three_digits_keep_clear_of_the_twenties_on_the_table_display(board, screen):
    board.post("/match", rules={"preset": "casual", "target": 500, "best_of": 3})
    board.record("totals", points=[240, 105], twenties=[12, 3])
    board.record("shot", team=0, twenties=[1, 0])
    table = screen("/table")
    expect(scores(table)).to_have_text(["135", "0"])
    ink = """(figures) => figures.map((figure) => {
      const range = new Range();
      range.selectNodeContents(figure);
      return range.getBoundingClientRect();
    })"""
    games, score, twenties = table.locator(".side[data-team='0'] dd").evaluate_all(ink)
    card = table.locator(".side").first.bounding_box()
    assert min(score["left"] - games["right"], twenties["left"] - score["right"]) >= 15
    assert card["x"] < games["left"] and twenties["right"] < card["x"] + card["width"]
