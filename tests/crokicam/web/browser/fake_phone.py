"""Chromium as a phone, with a part of the sample round as its camera."""

import shutil
from contextlib import contextmanager

import cv2

from crokicam.recordings.sample import SAMPLE_CLIP
from crokicam.sources.recording import open_recording
from tests.crokicam.web.boards import command

FPS = 30
UPRIGHT, ON_ITS_SIDE = {"width": 390, "height": 760}, {"width": 800, "height": 360}
# Unlike 127.0.0.1, a browser does not trust this name with the camera over plain HTTP.
BOARD_NAME = "board.local"


def write_film(path, start_s, end_s, size_px, lead_in_s, lead_out_s):
    """Motion JPEG, which Chromium plays in a loop. The first and last frames are held for the lead-in and lead-out."""
    with open_recording(SAMPLE_CLIP, start_s=start_s, end_s=end_s) as recording:
        jpegs = [cv2.imencode(".jpg", frame.small(size_px), [cv2.IMWRITE_JPEG_QUALITY, 90])[1] for frame in recording]
    with path.open("wb") as film:
        film.writelines([jpegs[0]] * round(lead_in_s * FPS) + jpegs + [jpegs[-1]] * round(lead_out_s * FPS))
    return path


@contextmanager
def phone_browser(chromium, film):
    """`chromium` is Playwright's browser type."""
    flags = [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={film}",
        f"--host-resolver-rules=MAP {BOARD_NAME} 127.0.0.1",
        "--no-proxy-server",
    ]
    browser = chromium.launch(executable_path=shutil.which("chromium") or shutil.which("chromium-browser"), args=flags)
    try:
        yield browser
    finally:
        browser.close()


def phone_server(home):
    """Another name makes a server on loopback ask for tokens, as one on a network does."""
    network = "--host", "127.0.0.1", "--port", 0, "--allow-host", BOARD_NAME
    return command("serve", "phone", *network, "--home", home, "--rules", "tournament")


def rulings(match):
    keys = "team", "foul", "twenties", "points"
    return [[shot[key] for key in keys] for played in match["rounds"] for shot in played["shots"]]
