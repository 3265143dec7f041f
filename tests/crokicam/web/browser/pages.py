"""What a player does on a page, and reads from it."""

HTML_NAME = '<img src=x onerror="throw 1"><b>&amp;'
SMALL_PHONE = {"width": 360, "height": 640}
SIDEWAYS = {"width": 640, "height": 360}
LAPTOP = {"width": 1366, "height": 768}


def press(page, *names):
    page.bring_to_front()  # a tab behind another draws once a second, and each click waits for two frames
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def choose(page, group, name):
    page.get_by_role("group", name=group, exact=True).get_by_role("button", name=name, exact=True).click()


def go_to(page, screen):
    """A tab, or a screen that is listed under Menu."""
    tabs = page.get_by_role("navigation")
    tabs.wait_for()
    if tabs.get_by_role("link", name=screen, exact=True).count():
        tabs.get_by_role("link", name=screen, exact=True).click()
    else:
        tabs.get_by_role("link", name="Menu").click()
        page.get_by_role("main").get_by_role("link", name=screen).first.click()


def figure(page, label):
    """Both sides' figures of that name, big or small, on the console or the table display."""
    return page.locator(f".side [data-figure='{label}']")


def scores(page):
    """The game's score, whether or not a round is under way."""
    return page.locator(".side [data-figure='Score'], .side [data-figure^='To ']")


def last_round(page):
    """Both sides' points in the score card's last line."""
    return page.locator(".rounds tbody tr").last.locator(".figure")


def totals(overlay):
    return overlay.locator("[data-team] .total")


def as_text(numbers):
    return [str(number) for number in numbers]


def opened_offline(visit, path):
    """A page that is opened from a file, with the network off."""
    page = visit(path.parent.as_uri())
    page.context.set_offline(True)
    page.goto(path.as_uri())
    return page
