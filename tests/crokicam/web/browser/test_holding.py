"""Holding focus and exposure, on a camera that behaves as Chromium's does on Android."""

import pytest

# Manual exposure starts from ISO 100 and manual focus from infinity. Neither automatic value is ever reported.
HOLD = """async ({ neededIso, boardM }) => {
  const { hold } = await import("/static/js/camera/holding.js");
  const now = { focusMode: "continuous", exposureMode: "continuous", iso: 100, focusDistance: 0 };
  const modes = ["continuous", "single-shot", "manual"];
  const look = () => ({
    brightness: now.exposureMode === "manual" ? Math.min(255, 120 * (now.iso / neededIso) ** (1 / 2.6)) : 120,
    sharpness: now.focusMode === "manual" ? 1 / (1 + (1 / (now.focusDistance || Infinity) - 1 / boardM) ** 2) : 1,
  });
  const held = await hold({
    capabilities: {
      focusMode: modes,
      exposureMode: modes,
      iso: { min: 50, max: 3200 },
      focusDistance: { min: 0.1, max: 5 },
    },
    settings: () => ({ iso: 100, focusDistance: 0 }),
    set: async (settings) => Object.assign(now, settings),
    look,
  });
  return { held, ...now, ...look() };
}"""


@pytest.mark.parametrize(("iso", "board_m"), [(70, 0.6), (1500, 1.6)])
def test_what_is_held_leaves_the_picture_as_bright_and_sharp_as_it_was(console, iso, board_m):
    after = console.evaluate(HOLD, {"neededIso": iso, "boardM": board_m})
    assert (after["held"], after["focusMode"], after["exposureMode"]) == (["focus", "exposure"], "manual", "manual")
    assert after["brightness"] == pytest.approx(120, rel=0.05)
    assert after["sharpness"] > 0.95


def test_what_cannot_be_matched_goes_back_to_automatic(console):
    after = console.evaluate(HOLD, {"neededIso": 12_000, "boardM": 0.2})
    assert (after["held"], after["focusMode"], after["exposureMode"]) == ([], "continuous", "continuous")
