import shutil
import warnings

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.crokicam.web.boards import PATIENCE_S, TOKENS

PHONE = {"width": 390, "height": 760}
# The last is the one that OBS gives a local file. Its test answers it without a network.
OWN_ADDRESSES = ("http://127.0.0.1:", "blob:http://127.0.0.1:", "file:", "http://absolute/")
NO_CHROMIUM = "The browser tests were skipped, as Chromium is missing. Install it: sudo apt install chromium"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        warnings.warn(NO_CHROMIUM, stacklevel=1)
        pytest.skip(NO_CHROMIUM)
    expect.set_options(timeout=1000 * PATIENCE_S)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if one throws, or asks anything of another machine."""
    context = browser.new_context(viewport=PHONE, reduced_motion="reduce")
    context.set_default_timeout(1000 * PATIENCE_S)
    faults = []
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("request", lambda sent: sent.url.startswith(OWN_ADDRESSES) or faults.append(sent.url))

    def open_page(address, script=""):
        page = context.new_page()
        page.add_init_script(script)
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert not faults


@pytest.fixture
def console(board, visit):
    return visit(f"{board.origin}/?token={TOKENS.control}")
