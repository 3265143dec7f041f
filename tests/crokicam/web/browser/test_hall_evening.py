"""A whole evening, from names to a champion, as the organiser, the tables and the room see it."""

import re

from playwright.sync_api import expect

from tests.crokicam.hall.evening import KNOCKOUT, NAMES, SWISS, plan
from tests.crokicam.hall.halls import hall_command, need_mosquitto
from tests.crokicam.live.film import Film, after_shot
from tests.crokicam.web.boards import TOKENS, serving
from tests.crokicam.web.browser.pages import HTML_NAME, go_to, press
from tests.waiting import until

ENTRANTS = [*NAMES[:10], HTML_NAME]
TV = {"width": 1920, "height": 1080}


def tile(page, board):
    return page.locator(f".tile[data-board='{board}']")


def enter_card(page, points, action):
    page.bring_to_front()
    for field, value in zip(page.get_by_label("Points").all(), points, strict=True):
        field.fill(str(value))
    press(page, action)


def better_seed_wins(game, points):
    first, second = map(ENTRANTS.index, game["names"])
    return points if first < second else points[::-1]


def send_other_cards(hall, points):
    for game in hall.games():
        if game["status"] == "called":
            body = {
                "fixture": game["id"],
                "phone": "other",
                "result": {"kind": "card", "points": better_seed_wins(game, points)},
            }
            assert hall.api.put(f"/tables/{game['board']}/result", json=body).is_success


def test_eleven_players_on_four_boards_get_a_champion_through_a_withdrawal_and_a_correction(tmp_path, visit):
    need_mosquitto()
    film = Film(end_s=after_shot(3), hold_s=2)
    with hall_command(tmp_path / "hall") as hall, serving(tmp_path / "board", TOKENS, feed=film) as board:
        organiser = visit(hall.links["organiser"])
        organiser.get_by_label("one name on each line").fill("\n".join(ENTRANTS))
        expect(organiser.locator(".outline")).to_contain_text("11 players on 5 boards")
        press(organiser, "Fewer")
        organiser.get_by_text("More settings").click()
        organiser.get_by_label("The first draw").select_option("Seeded in the order given")
        expect(organiser.locator(".outline")).to_contain_text("11 players on 4 boards, with 3 sitting out")
        press(organiser, "Make the draw", "Start the clock")
        screen = visit(hall.links["screen"])
        screen.set_viewport_size(TV)
        expect(tile(screen, 1)).to_contain_text(re.compile("Ann.*Ed"))
        expect(screen.locator(".resting")).to_contain_text(HTML_NAME)
        expect(screen.locator(".clock:not(.stopped)")).to_be_visible()

        # Board 1 joins by its code, and its camera referees the recording.
        organiser.bring_to_front()
        go_to(organiser, "Menu")
        organiser.get_by_role("link", name="Boards Each").click()
        code = organiser.locator("[data-board='1'] code").inner_text()
        console = visit(f"{board.origin}/?token={TOKENS.control}#club")
        console.get_by_label("Code").fill(code.lower())
        press(console, "Join")
        expect(console.get_by_text("Club night, Rotation 1 of 4")).to_be_visible()
        console.close()
        until(lambda: board.state()["match"]["names"] == ["Ann", "Ed"])
        overlay = visit(f"{hall.links['overlay']}?table=1")
        film.hold_s = after_shot(3)
        expect(tile(screen, 1).locator(".in-round")).to_have_text(["35", "20"])
        expect(overlay.locator(".row[data-team='0']")).to_contain_text(re.compile("Ann.*35"))
        overlay.close()
        for _ in range(4):
            board.record("totals", points=[60, 20], twenties=[1, 1])
        expect(tile(screen, 1)).to_contain_text("Under review")
        for question in board.state()["match"]["questions"]:
            board.record("answer", question=question["id"], choice=question["applied"])
        expect(tile(screen, 1).locator("p b")).to_have_text(["8", "0"])

        # Board 2 scores round by round. Board 3 sends a card, and another phone disputes it.
        table = visit(hall.board_links(2)["table"])
        press(table, "Round by round")
        for number, winner in enumerate(["Bob", "Tied", "Bob", "Tied"], 1):
            expect(table.get_by_text(f"Who won round {number}?")).to_be_visible()
            press(table, winner, f"Save round {number}")
        press(table, "Send result")
        expect(table.get_by_text("Bob 6\u20132 Flo")).to_be_visible()
        table.goto(hall.board_links(3)["table"])
        press(table, "Final score")
        enter_card(table, (2, 6), "Send result")
        expect(table.get_by_text("Result sent")).to_be_visible()
        other = {"fixture": hall.games()[2]["id"], "phone": "other", "result": {"kind": "card", "points": [6, 2]}}
        hall.api.put("/tables/3/result", json=other)
        expect(table.get_by_text("The reports differ")).to_be_visible()
        table.close()
        organiser.bring_to_front()
        go_to(organiser, "Now")
        organiser.locator(".attention").get_by_role("button").click()
        organiser.get_by_role("button", name="A phone says 6\u20132").click()
        expect(organiser.get_by_role("dialog")).to_have_count(0)
        tile(organiser, 4).click()
        enter_card(organiser, (6, 2), "Save result")

        player = visit(hall.links["players"])
        press(player, "Ivy")
        expect(player.locator(".answer")).to_contain_text("You sit this one out")
        organiser.bring_to_front()
        go_to(organiser, "Entrants")
        press(organiser, "Hal", "Withdraw")
        organiser.get_by_role("dialog").filter(has_text="keeps the results").get_by_role(
            "button", name="Withdraw"
        ).click()
        expect(organiser.get_by_text("Withdrawn")).to_be_visible()
        go_to(organiser, "Now")
        for number in 2, 3, 4:
            press(organiser, f"Draw rotation {number}")
            expect(screen.locator("h2")).to_have_text(f"Rotation {number} of 4")
            assert not any("Hal" in game["names"] for game in hall.games())
            if number == 2:
                (own,) = (game for game in hall.games() if "Ivy" in game["names"])
                expect(player.locator(".answer b")).to_have_text(f"Board {own['board']}")
                player.close()
            send_other_cards(hall, (6, 2))
        press(organiser, "Draw the knockout")
        expect(screen.locator("h2")).to_have_text("Semi-finals")
        expect(tile(screen, 1)).to_contain_text(re.compile("Ann.*Cy"))

        # The card from board 2 was the wrong way round.
        go_to(organiser, "Games")
        organiser.get_by_role("button", name="Bob v Flo").last.click()
        enter_card(organiser, (0, 8), "Save result")
        expect(organiser.locator(".effects")).to_contain_text(re.compile("Bob goes from.*new draw for the semi-finals"))
        assert [game["names"] for game in hall.games()] == [["Ann", "Cy"], ["Bob", "Flo"]]
        press(organiser, "Save and draw again")
        expect(tile(screen, 1)).to_contain_text(re.compile("Flo.*Ed"))
        until(lambda: board.state()["match"]["names"] == ["Flo", "Ed"])
        assert board.state()["match"]["rules"]["target"] == 9

        go_to(organiser, "Now")
        send_other_cards(hall, (9, 3))
        press(organiser, "Draw the final")
        expect(screen.locator("h2")).to_have_text("Final")
        send_other_cards(hall, (10, 4))
        expect(screen.locator(".champion b")).to_have_text("Ann")
        assert screen.evaluate("document.body.scrollHeight <= innerHeight")

        sheets = visit(f"{hall.origin}/print#tables")
        expect(sheets.locator(".sign img").last).not_to_have_js_property("naturalWidth", 0)
        sheets.get_by_role("link", name="Schedule").click()
        expect(sheets.locator(".sitting h2")).to_have_text(["Semi-finals", "Final"])


def test_the_big_screen_shows_long_names_whole_and_a_bracket_of_16_in_halves(tmp_path, visit):
    names = [f"{first} {last}" for last in ("Montgomery-Smith", "Okafor", "Lindqvist") for first in NAMES]
    pairs = [f"{one} & {other}" for one, other in zip(names[:16], names[16:32], strict=True)]
    overflows = "names => names.filter(name => name.firstChild.offsetWidth > name.offsetWidth + 1).length"
    with hall_command(tmp_path) as hall:
        screen = visit(hall.links["screen"])
        screen.set_viewport_size(TV)
        for entrants, stage, teams in (names[:40], SWISS, "singles"), (pairs, SWISS, "doubles"):
            hall.post("/tournaments", **plan(0, 20, stage, teams=teams) | {"names": "\n".join(entrants)})
            expect(tile(screen, 1).first).to_contain_text(entrants[0])
            until(lambda: screen.locator(".entrant").evaluate_all(overflows) == 0)
        overlay = visit(hall.links["overlay"])
        expect(overlay.locator(".branding")).to_contain_text("Club night")
        expect(overlay.locator(".standings .entrant").first).to_be_visible()
        overlay.close()
        hall.post("/tournaments", **plan(0, 8, KNOCKOUT) | {"names": "\n".join(names[16:32])})
        expect(screen.locator(".brackets > h3")).to_contain_text("half")
        sizes = screen.locator(".tie bdi").evaluate_all("all => all.map(each => getComputedStyle(each).fontSize)")
        assert min(float(size.removesuffix("px")) for size in sizes) >= 30


def test_cards_name_a_changing_partner_and_reports_that_differ_in_20s_say_so(tmp_path, visit):
    with hall_command(tmp_path) as hall:
        hall.post("/tournaments", **plan(4, 1, SWISS, teams="changing"))
        (game,) = hall.games()
        own, partner = game["names"][0].split(" & ")
        cards = visit(f"{hall.origin}/print#cards")
        card = cards.locator(".score-card").filter(has=cards.get_by_role("heading", name=own))
        expect(card.locator("tr").nth(1).locator("td")).to_have_text(["1", "1", partner, game["names"][1], "", ""])
        for phone, twenties in ("one", [9, 7]), ("two", [9, 6]):
            result = {"kind": "card", "points": [6, 2], "twenties": twenties}
            hall.api.put("/tables/1/result", json={"fixture": game["id"], "phone": phone, "result": result})
        table = visit(hall.board_links(1)["table"])
        expect(table.get_by_text("6\u20132, 20s 9\u20137; and 6\u20132, 20s 9\u20136")).to_be_visible()

        organiser = visit(f"{hall.links['organiser']}#new")
        press(organiser, "Singles")
        organiser.get_by_label("one name on each line").fill("\n".join(NAMES[:12]))
        organiser.get_by_label("Format").select_option("Pools, then a knockout")
        expect(organiser.locator(".outline")).to_contain_text(re.compile("Each plays 5 games.*Knockout, for the top 4"))
