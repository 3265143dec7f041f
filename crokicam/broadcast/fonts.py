"""Choosing fonts for a line of text: the overlay's own for Latin letters, and the system's for other scripts."""

from __future__ import annotations

import os
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

from PIL import ImageFont, features

from crokicam.errors import CrokicamError

HOUSE_FONTS = tuple(
    Path(__file__).parents[1] / "web/static/fonts" / name for name in ("outfit-latin.woff2", "outfit-latin-ext.woff2")
)
FONT_FOLDERS = (
    "~/.local/share/fonts",
    "~/.fonts",
    "/usr/local/share/fonts",
    "/usr/share/fonts",
    "~/Library/Fonts",
    "/Library/Fonts",
    "/System/Library/Fonts",
    "~/AppData/Local/Microsoft/Windows/Fonts",
    "C:/Windows/Fonts",
)
# No font has a glyph for this, so it draws as the font's mark for a missing one.
NO_SUCH_LETTER = "\U0010fffe"
PROBE_PX = 24
EAST_ASIAN = {"CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH", "BOPOMOFO"}
UNJOINED = {"LATIN", "GREEK", "CYRILLIC", "ARMENIAN", "GEORGIAN", *EAST_ASIAN}


@dataclass(frozen=True)
class TextRun:
    """Letters that one font draws in one direction."""

    text: str
    font: Path
    is_right_to_left: bool


@lru_cache(maxsize=64)
def font_at(path: Path, size_px: int, weight: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(path, size_px)
    try:
        axes = font.get_variation_axes()
    except OSError:  # the font has one weight
        return font
    font.set_variation_by_axes([weight if axis["name"] == b"Weight" else axis["default"] or 0 for axis in axes])
    return font


@lru_cache(maxsize=1024)
def runs_of(text: str) -> tuple[TextRun, ...]:
    """Return the runs of a line from left to right.

    Raises CrokicamError, naming a font to install, if one is missing.
    """
    runs: list[TextRun] = []
    for _, letters in groupby(text, str.isspace):
        for run in _word_runs("".join(letters)):
            if runs and (runs[-1].font, runs[-1].is_right_to_left) == (run.font, run.is_right_to_left):
                run = TextRun(runs.pop().text + run.text, run.font, run.is_right_to_left)
            runs.append(run)
    return tuple(_in_visual_order(runs))


def _word_runs(word: str) -> list[TextRun]:
    """Split a word into runs by font. One font for the whole word is preferred, so that its letters match and join."""
    _check_shaping(word)
    if font := _font_for(word):
        return [TextRun(word, font, _is_right_to_left(word))]
    runs = []
    for letter in word:
        if (font := _font_for(letter)) is None:
            raise CrokicamError("no_font", f"No font here can draw {letter} in {word}. {_advice(letter)}")
        runs.append(TextRun(letter, font, _is_right_to_left(letter)))
    return runs


def _in_visual_order(runs: list[TextRun]) -> list[TextRun]:
    """Reverse each stretch of right-to-left runs, with the spaces and signs between them."""
    ordered: list[TextRun] = []
    stretch_at = None
    for run in runs:
        if not run.is_right_to_left:
            ordered.append(run)
            stretch_at = None if any(letter.isalnum() for letter in run.text) else stretch_at
        elif stretch_at is None:
            stretch_at = len(ordered)
            ordered.append(run)
        else:
            last = max(index for index, each in enumerate(ordered) if each.is_right_to_left)
            ordered[stretch_at:] = [run, *reversed(ordered[last + 1 :]), *ordered[stretch_at : last + 1]]
    return ordered


def _is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)


def _script(letter: str) -> str:
    return unicodedata.name(letter, "UNKNOWN").replace("-", " ").split()[0]


def _check_shaping(word: str) -> None:
    """Refuse a word whose letters must be shaped, if the library for that is missing.

    Without FriBiDi, Pillow would draw Arabic backwards and leave Devanagari's letters apart.
    """
    needs_shaping = any(unicodedata.category(letter) == "Lo" and _script(letter) not in UNJOINED for letter in word)
    if needs_shaping and not features.check("raqm"):
        message = f"Drawing {word} needs the FriBiDi library. Install it (Debian: libfribidi0; Homebrew: fribidi)."
        raise CrokicamError("no_font", message)


def _advice(letter: str) -> str:
    if _script(letter) in EAST_ASIAN:
        return "Install the font Noto Sans CJK (Debian: fonts-noto-cjk)."
    if unicodedata.category(letter).startswith("S"):
        return "Install the font Symbola (Debian: fonts-symbola), or leave that symbol out."
    script = "" if _script(letter) in ("LATIN", "GREEK", "CYRILLIC") else f" {_script(letter).capitalize()}"
    return f"Install the font Noto Sans{script} (Debian: fonts-noto-core)."


def _font_for(text: str) -> Path | None:
    # Joiners and variation selectors have no shape of their own.
    letters = {each for each in text if unicodedata.category(each) != "Cf" and _script(each) != "VARIATION"}

    def covers(font: Path) -> bool:
        return all(_has_glyph(font, letter) for letter in letters if not letter.isspace())

    return next(filter(covers, HOUSE_FONTS), None) or next(filter(covers, system_fonts()), None)


@lru_cache(maxsize=4096)
def _has_glyph(path: Path, letter: str) -> bool:
    try:
        font = ImageFont.truetype(path, PROBE_PX, layout_engine=ImageFont.Layout.BASIC)
        return bytes(font.getmask(letter)) != bytes(font.getmask(NO_SUCH_LETTER))
    except OSError:  # a damaged font, or a bitmap one with no such size
        return False


@cache
def system_fonts() -> tuple[Path, ...]:
    """List the installed fonts, first those most like the overlay's type: upright, bold and without serifs."""

    def unlikeness(path: Path) -> tuple[bool, bool, bool, bool, int, str]:
        name = path.stem.casefold()
        is_odd = any(word in name for word in ("italic", "oblique", "mono", "condensed", "lastresort"))
        return is_odd, "sans" not in name, "bold" not in name, "noto" not in name, len(name), name

    folders = (Path(os.path.expanduser(folder)) for folder in FONT_FOLDERS)  # noqa: PTH111 (never raises)
    fonts = (
        path for folder in folders for path in folder.rglob("*") if path.suffix.lower() in (".ttf", ".otf", ".ttc")
    )
    return tuple(sorted(fonts, key=unlikeness))
