from playwright.sync_api import expect

from tests.crokicam.broadcast.filmed import filmed_match
from tests.crokicam.live.film import Film, after_shot
from tests.crokicam.web.boards import serving
from tests.crokicam.web.browser.pages import choose, go_to, press
from tests.waiting import until

# A replay is soon over, so the page notes its words, and how much of its last picture is pure white.
NOTE_REPLAYS = """
replays = [];
isConnected = false;
WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.addEventListener("message", () => (isConnected = true));
  }
};
new MutationObserver((changes) => {
  for (const node of changes.flatMap((change) => [...change.removedNodes])) {
    if (!node.classList?.contains("replay")) continue;
    const canvas = node.querySelector("canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const white = new Uint32Array(data.buffer).filter((pixel) => pixel === 0xffffffff).length;
    replays.push({ words: node.textContent, white });
  }
}).observe(document, { childList: true, subtree: true });
"""


def test_the_instant_replay_plays_for_a_highlight_and_when_the_console_asks(tmp_path, visit):
    film = Film(end_s=after_shot(1), hold_s=2.5, start_s=2)
    with serving(tmp_path, feed=film) as board:
        assert board.api.post("/overlay/replay").status_code == 404
        board.api.patch("/overlay", json={"auto_replay": True})
        console = visit(board.origin)
        replay = visit(f"{board.origin}/replay", NOTE_REPLAYS)
        until(lambda: replay.evaluate("isConnected"))
        expect(replay.locator("body > *")).to_have_count(0)
        film.hold_s = after_shot(1)
        until(lambda: replay.evaluate("replays.length") == 1)
        go_to(console, "Screens")
        press(console, "Replay on air")
        replay.bring_to_front()
        until(lambda: replay.evaluate("replays.length") == 2)
        for played in replay.evaluate("replays"):
            assert played["words"] == "ReplayTwentyGreen"
            assert played["white"] > 300  # the trail's edge


def test_a_reel_and_its_captions_are_fetched_from_a_matchs_page(tmp_path, visit):
    match_id = filmed_match(tmp_path)
    with serving(tmp_path) as board:
        console = visit(f"{board.origin}/#matches/{match_id}")
        choose(console, "Video", "Highlights")
        console.get_by_text("This match's title").click()
        console.get_by_label("Event").fill("Spring Open")
        console.get_by_label("Event").press("Enter")
        (stored,) = board.api.get("/matches").json()
        title = until(lambda: board.api.get(f"/matches/{stored['id']}").json()["title"])
        assert (title["event"], board.state()["settings"]["overlay"]["event"]) == ("Spring Open", "")
        press(console, "Make the video")
        with console.expect_download() as download:
            console.get_by_role("link", name="Download").click()
        assert download.value.suggested_filename == f"crokicam-{match_id[:8]}-highlights.mp4"
        plays = """(source) => new Promise((resolve, reject) => {
          const video = Object.assign(document.createElement("video"), { src: source, muted: true, onerror: reject });
          video.ontimeupdate = () => resolve([video.videoWidth, video.videoHeight]);
          video.play();
        })"""
        assert console.evaluate(plays, download.value.url) == [320, 180]
        console.get_by_text("Files for editors").click()
        expect(console.get_by_text("A short reel may have too few.")).to_be_visible()
        with console.expect_download() as download:
            console.get_by_role("group", name="For this video").get_by_role("link", name="Captions").click()
        assert "00:00:03.500 --> " in download.value.path().read_text()
        press(console, "Delete this video")
        expect(console.get_by_role("link", name="Download")).to_have_count(0)
