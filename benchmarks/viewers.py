"""How soon a ruling is drawn by the overlay in Chromium, while 20 others watch and 2 of them have stalled."""

import argparse
import multiprocessing
import shutil
import sys
import time

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.judging import print_table
from benchmarks.live import HOST, STALLED, VIEWERS, Sample, serving, watch
from crokicam.web.server import listen

# The page's own handler runs in the same task as this one, so the frame after it is the first to show the change.
NOTE_FRAMES = """
drawn = [];
WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.addEventListener("message", ({ data }) => {
      const { state } = JSON.parse(data);
      if (state) requestAnimationFrame(() => setTimeout(() => drawn.push([state.version, Date.now() / 1000])));
    });
  }
};
"""


def measure(chromium, seconds):
    rulings = {}  # by the flick's time: the snapshot's version, and when it was on disk

    def note(snapshot):
        if shot := snapshot.data["play"]["last"]:
            rulings.setdefault(shot["time_s"], (snapshot.version, time.time()))

    with listen(HOST, 0) as listener:
        port, results = listener.getsockname()[1], multiprocessing.Queue()
        multiprocessing.Process(target=watch, args=(port, results), daemon=True).start()
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=chromium).new_page(
                viewport={"width": 1920, "height": 1080}
            )
            page.add_init_script(NOTE_FRAMES)
            with serving(Sample(seconds, live=True), listener) as table:
                page.goto(f"http://{HOST}:{port}/overlay?board=1")
                page.wait_for_selector(".bug")
                table.subscribe(note)
                assert len(results.get(timeout=seconds + 120)) == VIEWERS, "a viewer was turned away"
                drawn = page.evaluate("drawn")
    delays_ms = [
        1000 * (min(drawn_s for seen, drawn_s in drawn if seen >= version) - ruled_s)
        for version, ruled_s in rulings.values()
    ]
    figures = (f"{each:.0f}" for each in np.percentile(delays_ms, (50, 95, 100)))
    print_table(
        ("From", "Count", "Median, ms", "95th percentile, ms", "Most, ms"),
        [("Ruling to the overlay's next frame, at 1080p", len(delays_ms), *figures)],
    )
    print(f"\n{VIEWERS} more viewers were reading, and {STALLED} had stalled.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=140, help="of the sample round, which repeats")
    seconds = parser.parse_args().seconds
    measure(shutil.which("chromium") or sys.exit("This needs Chromium: sudo apt install chromium"), seconds)
