"""A season of three nights as its secretary keeps it, against a count by hand."""

import re
import zipfile

from playwright.sync_api import expect

from tests.crokicam.hall.evening import KNOCKOUT, POOL, plan
from tests.crokicam.hall.halls import hall_command
from tests.crokicam.web.browser.pages import go_to, press

SMALL_PHONE = {"width": 360, "height": 640}
# Each game's points and 20s. On the third night Bob was typed in as "Bob Roy".
NIGHTS = [
    {("Ann", "Bob"): (6, 2, 5, 3), ("Ann", "Cy"): (5, 3, 4, 4), ("Bob", "Cy"): (8, 0, 7, 1)},
    {("Ann", "Cy"): (2, 6, 1, 6), ("Ann", "Di"): (4, 4, 2, 2), ("Cy", "Di"): (7, 1, 5, 0)},
    {("Ann", "Bob Roy"): (3, 5, 3, 4), ("Ann", "Di"): (8, 0, 6, 1), ("Bob Roy", "Di"): (6, 2, 2, 2)},
]


def send_card(hall, game, cards):
    names = tuple(game["names"])
    turn = 1 if names in cards else -1
    card = cards[names[::turn]]
    result = {"kind": "card", "points": card[:2][::turn], "twenties": card[2:][::turn]}
    body = {"fixture": game["id"], "phone": "one", "result": result}
    assert hall.api.put(f"/tables/{game['board']}/result", json=body).is_success


def play_night(hall, page, cards, ticked, typed):
    page.get_by_label("one name on each line").fill("\n".join(typed))
    for name in ticked:
        page.get_by_role("checkbox", name=name, exact=True).click()
    page.get_by_label("Format").select_option("Round robin only")
    expect(page.locator(".outline")).to_contain_text("3 players on 1 board")
    for control in page.get_by_role("group", name="Boards"), page.get_by_label("Format"):
        expect(control).to_be_in_viewport(ratio=1)
    press(page, "Make the draw")
    expect(page.get_by_text("0 of 1")).to_be_visible()
    for number in range(3):
        if number:
            hall.call_next()
        send_card(hall, hall.games()[0], cards)
    expect(page.locator(".champion")).to_be_visible()


def fill_card(page, **cards):
    for name, (points, twenties) in cards.items():
        page.get_by_role("group", name=name, exact=True).get_by_label("Points").fill(str(points))
        page.get_by_role("group", name=name, exact=True).get_by_label("20s").fill(str(twenties))


def expect_rows(table, *rows):
    """Each row is its cells' texts."""
    expect(table.locator("td")).to_have_text([str(cell) for row in rows for cell in row])


def open_season(page):
    go_to(page, "Seasons")
    page.get_by_role("link", name="Winter").click()
    return page.locator("table.season")


def test_three_nights_give_the_table_and_pages_of_a_count_by_hand_through_a_correction_and_a_merge(tmp_path, visit):
    with hall_command(tmp_path) as hall:
        page = visit(hall.links["organiser"])
        page.set_viewport_size(SMALL_PHONE)
        play_night(hall, page, NIGHTS[0], ticked=[], typed=["Ann", "Bob", "Cy"])
        go_to(page, "Seasons")
        press(page, "New season")
        page.get_by_label("Name", exact=True).fill("Winter")
        page.get_by_label("Best nights").fill("2")
        press(page, "Save season")
        expect(page.locator("table.season")).to_be_visible()
        for cards, ticked, typed in (NIGHTS[1], ["Ann", "Cy"], ["Di"]), (NIGHTS[2], ["Ann", "Di"], ["Bob Roy"]):
            go_to(page, "New event")
            play_night(hall, page, cards, ticked, typed)

        # By night: Ann 11, 6, 11; Bob 10; Cy 3, 13; Di 5, 2; Bob Roy 11.
        expect_rows(
            open_season(page),
            (1, "Ann", "3 of 3", "9.3", 22),
            (2, "Cy", "2 of 3", "8.0", 16),
            (3, "Bob Roy", "1 of 3", "11.0", 11),
            (4, "Bob", "1 of 3", "10.0", 10),
            (5, "Di", "2 of 3", "3.5", 7),
        )

        # Ann and Bob's card of the first night was the wrong way round, so that night is Ann 7 and Bob 14.
        on_the_screens = hall.tournament()["id"]
        page.get_by_role("link", name="Club night").last.click()
        press(page, "Games")
        page.get_by_role("button", name=re.compile("Ann v Bob|Bob v Ann")).click()
        fill_card(page, Ann=(2, 3), Bob=(6, 5))
        press(page, "Save result")
        expect(page.locator(".effects")).to_contain_text("Bob becomes champion")
        press(page, "Save")
        expect(page.get_by_text("won by Bob")).to_be_visible()
        assert hall.tournament()["id"] == on_the_screens

        go_to(page, "Players")
        page.get_by_role("button", name="Bob and Bob Roy").click()
        press(page, "Merge as Bob Roy")
        expect(page.get_by_text("Bob was merged into Bob Roy")).to_be_visible()
        table = open_season(page)
        expect_rows(
            table,
            (1, "Bob Roy", "2 of 3", "12.5", 25),
            (2, "Ann", "3 of 3", "8.0", 18),
            (3, "Cy", "2 of 3", "8.0", 16),
            (4, "Di", "2 of 3", "3.5", 7),
        )
        with page.expect_download() as download:
            page.get_by_role("link", name="This season as a site").click()
        zipfile.ZipFile(download.value.path()).extractall(tmp_path / "site")

        table.get_by_role("link", name="Ann").click()
        expect(page.locator(".heading dd")).to_have_text([re.compile(r"\d{4}"), "2", "3", "1"])
        expect(page.locator(".club-nights dd")).to_have_text(["3", "6", "24", "19"])
        page.get_by_role("link", name=re.compile("Bob Roy.*0 won · 2 lost")).click()
        expect(page.locator(".club-nights dd")).to_have_text(["2", "4", "25", "18"])
        expect(page.locator(".result-score").last).to_have_text(re.compile("6\u20132|8\u20130"))

    site = visit((tmp_path / "site" / "index.html").as_uri())
    expect(site.locator("table").first.locator("b")).to_have_text(["25", "18", "16", "7"])
    site.get_by_role("link", name="Ann").first.click()
    expect(site.get_by_text("3 nights · won 2 · lost 3 · drew 1")).to_be_visible()


def test_nothing_of_a_running_night_is_lost_by_a_key_a_tap_or_a_form_that_was_open(tmp_path, visit):
    with hall_command(tmp_path) as hall:
        hall.post("/tournaments", **plan(4, 2, POOL, KNOCKOUT | {"top": 2}))
        running, page = hall.tournament()["id"], visit(hall.links["organiser"])
        press(page, "Start the clock", "Reset")
        expect(page.locator(".effects")).to_contain_text("The clock has")
        press(page, "Cancel")
        assert hall.state()["clock"]["ends_at"]

        go_to(page, "New event")
        press(page, "As last time")
        page.get_by_text("More settings").click()
        page.get_by_label("Name of the event").press("Enter")
        press(page, "Make the draw")
        expect(page.locator(".effects")).to_contain_text("Club night is still being played")
        press(page, "Cancel")
        assert hall.tournament()["id"] == running

        go_to(page, "Now")
        first, second = hall.games()
        page.locator(".tile[data-board='1']").click()
        page.get_by_label("Points").first.fill("8")
        send_card(hall, first, {tuple(first["names"]): (1, 7, 2, 9)})
        press(page, "Just in: 1\u20137, 20s 2\u20139")
        expect(page.get_by_role("dialog")).to_have_count(0)

        for number in range(1, 5):
            hall.api.put(f"/tables/2/rounds/{number}", json={"fixture": second["id"], "score": {"awarded": [2, 0]}})
        hall.call_next()
        press(page, "Accept 8\u20130")
        expect(page.get_by_text("Needs you")).to_have_count(0)
        results = [game["result"] for game in hall.tournament()["stages"][0]["sittings"][0]["fixtures"]]
        assert [(each["points"], each["twenties"]) for each in results] == [([1, 7], [2, 9]), ([8, 0], None)]

        winner = visit(f"{hall.origin}/?entrant={first['sides'][1][0]}")
        expect(winner.locator(".games .result").first).to_have_text("7\u20131")


def test_a_file_is_previewed_and_its_columns_and_letters_are_chosen(tmp_path, visit):
    (tmp_path / "list.csv").write_bytes("Imię;Nazwisko;Klub\nŁukasz;Wałęsa;A\nAnn;Lee;B\n".encode("cp1250"))
    with hall_command(tmp_path / "home") as hall:
        page = visit(hall.links["organiser"])
        page.locator("input[type=file]").set_input_files(tmp_path / "list.csv")
        expect(page.locator(".name-list")).to_contain_text("£ukasz")
        press(page, "Column 2")
        page.get_by_label("The first entrant").select_option(index=1)
        page.get_by_label("Are the letters right").select_option("Central European")
        expect(page.locator(".name-list li")).to_have_text(["Łukasz Wałęsa", "Ann Lee"])
        press(page, "Add these 2")
        page.get_by_label("Format").select_option("Knockout only")
        press(page, "Make the draw")

        page.locator(".tile").click()
        for field in page.get_by_label("Points").all():
            field.fill("9")
        page.get_by_role("group", name="It is level").get_by_role("button", name="Łukasz Wałęsa").click()
        press(page, "Save result")
        expect(page.locator(".champion h2")).to_have_text("Łukasz Wałęsa")
