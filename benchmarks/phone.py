"""The whole sample round through the camera page over HTTPS, as Chromium's camera, against `replay`.

The second run cuts the connection for ten seconds in mid-round.
"""

import argparse
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.judging import print_table
from benchmarks.slow_computer import COMPARED, compared, replay_of
from crokicam.recordings.sample import SAMPLE_CLIP
from tests.crokicam.web.browser.fake_phone import ON_ITS_SIDE, phone_browser, phone_server, write_film

LENGTH_S, WIDTH_PX = 70, 1280
CUT_AT_S, CUT_FOR_S = 25, 10
# The film loops, so its last frame is held for long enough to stop it.
LEAD_OUT_S = 10
COUNT_SENT_BYTES = """
  window.sentBytes = 0;
  const send = window.fetch;
  window.fetch = async (url, options) => {
    const response = await send(url, options);
    sentBytes += options.body?.size ?? 0;
    return response;
  };
"""


def filmed(browser, cut_for_s):
    """The match, the frame rate that the board saw, and the megabits sent each second."""
    with tempfile.TemporaryDirectory() as home, phone_server(home) as board:
        board.post("/match")
        context = browser.new_context(viewport=ON_ITS_SIDE, ignore_https_errors=True)
        page = context.new_page()
        page.add_init_script(COUNT_SENT_BYTES)
        page.goto(board.links["camera_https"])
        with page.expect_response("**/phone/video?*"):
            page.get_by_role("button", name="Start").click()
        time.sleep(CUT_AT_S)
        context.set_offline(cut_for_s > 0)
        time.sleep(cut_for_s)
        context.set_offline(False)
        time.sleep(LENGTH_S - CUT_AT_S - cut_for_s + LEAD_OUT_S / 2)
        state, sent_bytes = board.state(), page.evaluate("sentBytes")
        context.close()
    return state["match"], state["camera"]["fps"], 8 * sent_bytes / 1e6 / (LENGTH_S + LEAD_OUT_S / 2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cuts_s", type=float, nargs="*", default=[0, CUT_FOR_S], help="seconds without a connection")
    parser.add_argument("--width", type=int, default=WIDTH_PX, help="less, if Chromium cannot compress 30 a second")
    chosen = parser.parse_args()
    size_px, replayed, rows = (chosen.width, chosen.width * 3 // 4), replay_of(SAMPLE_CLIP), []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        film = write_film(Path(folder) / "round.mjpeg", 0, LENGTH_S, size_px, 0, LEAD_OUT_S)
        with phone_browser(playwright.chromium, film) as browser:
            for cut_for_s in chosen.cuts_s:
                match, fps, mbit_per_s = filmed(browser, cut_for_s)
                rows.append((f"{cut_for_s:g}", *compared(match, replayed), fps, f"{mbit_per_s:.1f}"))
    print_table(("Connection cut for, s", *COMPARED, "Frames a second", "Mbit/s"), rows)
