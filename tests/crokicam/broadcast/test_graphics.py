import io
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, features

from crokicam.broadcast import fonts, graphics
from crokicam.broadcast.canvas import Canvas
from crokicam.broadcast.logo import decode_logo
from crokicam.broadcast.planes import PictureFormat, Planes
from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.match import Match
from crokicam.match.scoreboard import scoreboard_of
from crokicam.sources.hdr import BT2020_PRIMARIES, HLG, Hdr
from crokicam.sources.pictures import BT709, BT2020, PlanarFrame, PlaneLayout


@pytest.fixture
def installed(monkeypatch):
    def only(*names):
        monkeypatch.setattr(fonts, "system_fonts", lambda: [path for path in everything if path.stem in names])
        fonts.runs_of.cache_clear()

    everything = fonts.system_fonts()
    yield only
    fonts.runs_of.cache_clear()


def test_latin_names_need_no_font_from_the_system(installed):
    installed()
    assert {run.font for run in fonts.runs_of("Łukasz Müller & Zoë won 6\N{EN DASH}2")} == set(fonts.HOUSE_FONTS)


@pytest.mark.parametrize(("name", "advice"), [("王小明", "fonts-noto-cjk"), ("Иван", "Noto Sans \\(")])
def test_a_missing_font_is_named(installed, name, advice):
    installed()
    with pytest.raises(CrokicamError, match=advice):
        fonts.runs_of(name)


def test_a_script_that_needs_shaping_is_refused_without_fribidi(installed, monkeypatch):
    installed("DejaVuSans")
    monkeypatch.setattr(features, "check", lambda _: False)
    with pytest.raises(CrokicamError, match="libfribidi0"):
        fonts.runs_of("أحمد")


def test_right_to_left_names_read_from_the_right_within_an_english_line(installed):
    installed("DejaVuSans")
    assert features.check("raqm") and fonts.system_fonts(), "Install libfribidi0 and fonts-dejavu-core."
    words = [run.text.strip() for run in fonts.runs_of("Round 1 to أحمد الحسن & علي won") if run.text.strip()]
    assert words == ["Round 1 to", "علي", "&", "الحسن", "أحمد", "won"]


@pytest.mark.parametrize(
    ("layout", "levels"),
    [
        (PlaneLayout((64, 48), full_range=True), (200, 90, 170)),
        (PlaneLayout((64, 48), standard=BT709, bits=10), (400, 380, 800)),
        (PlaneLayout((65, 49), standard=BT2020, bits=10, hdr=Hdr(HLG, BT2020_PRIMARIES)), (420, 450, 640)),
    ],
)
def test_full_range_deep_and_hdr_pictures_keep_their_colour_as_plain_video(layout, levels):
    kind = np.uint8 if layout.bits == 8 else np.uint16
    frame = PlanarFrame(tuple(np.full(layout.size_px[::-1], level, kind) for level in levels), layout, 0)
    format = PictureFormat.of(frame)
    plain = PlanarFrame(Planes.of(frame, format).planes, PlaneLayout((64, 48), standard=format.standard), 0)
    assert format.size_px == (64, 48)
    assert plain.image()[20, 20] == pytest.approx(frame.image()[20, 20].astype(int), abs=3)


def test_a_logo_is_shrunk_and_one_that_is_no_picture_is_refused():
    file = io.BytesIO()
    Image.new("P", (4000, 1000)).save(file, "PNG")
    assert decode_logo(file.getvalue(), "a").size == (1024, 256)
    for data in b"", b"<svg/>", file.getvalue()[:60]:
        with pytest.raises(CrokicamError, match="PNG, JPEG or WebP"):
            decode_logo(data, "a")


@pytest.mark.parametrize("name", ["Wolfeschlegelsteinhausen", "W" * 100])
def test_every_name_and_title_is_drawn_whole_and_clear_of_the_others(monkeypatch, name):
    game, event = game_named("crokinole"), "World Crokinole Championship"
    match = Match.start(game.match, {"preset": "tournament", "players": 4, "best_of": 3})
    match.add({"type": "names", "players": [[name, "Maximilian Mummenschanz-Wm"], ["Bob", "Di"]]})
    match.add({"type": "shot"})
    board, drawn, draw = scoreboard_of(match.state, game.broadcast), [], Canvas.text

    def note(canvas, at, text, *style, align=0):
        width = draw(canvas, at, text, *style, align=align)
        drawn.append((at[1], at[0] - align * width, at[0] + (1 - align) * width, text))
        return width

    monkeypatch.setattr(Canvas, "text", note)
    branding = graphics.Branding(event, "Quarter-final, second leg", Image.new("RGBA", (400, 100)))
    width = graphics.bug_width(board)
    graphics.draw_bug(board, branding, width, 26)
    assert {f"{name} &", "Maximilian Mummenschanz-Wm", event, branding.stage} <= {text for *_, text in drawn}
    assert all(left >= 0 and right <= width for _, left, right, _ in drawn)
    for (y, left, right, text), (other_y, other_left, other_right, other) in combinations(drawn, 2):
        assert abs(y - other_y) >= 0.9 or right <= other_left or other_right <= left, (text, other)
