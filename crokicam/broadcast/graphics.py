"""Paints a scoreboard and its banners without a browser. Sizes are those of overlay.css, in ems."""

from __future__ import annotations

from dataclasses import dataclass

from PIL import Image

from crokicam.broadcast.canvas import GOLD, PAGE, QUIET, TEXT, Canvas, fitted_size, text_width, wrapped
from crokicam.match.banners import Banner
from crokicam.match.scoreboard import ChanceBar, Scoreboard, SideLine

CORNER = 0.5
LEAST_WIDTH, MOST_WIDTH = 24.0, 32.0
PANEL, HEADING_PANEL, RULE, SPENT = (14, 21, 23, 240), (34, 41, 43, 242), (44, 51, 53, 244), (78, 85, 87, 245)
FOUL, CORRECTION, PIP_EDGE = "#c81e0f", "#1559c9", "#d5dbdd"
CHIP_RADIUS, CHIP_EDGE = 0.79, (150, 154, 155)
PADDING, NAME_LEFT = 0.65, 2.95
TITLE_HEIGHT, LOGO_HEIGHT, LOGO_MOST_WIDTH = 2.3, 1.7, 6.0
HEADING_HEIGHT, HEADING_SIZE = 1.5, 0.85
NAME_SIZE, NAME_LINE, BELOW_NAME = 1.15, 1.35, 1.7
PIP_PITCH, PIPS_MOST_WIDTH, BADGE_WIDTH, BADGE_SIZE = 0.8, 8.4, 5.3, 0.9
FIGURE_WIDTH, TOTAL_WIDTH, TOTAL_GAP = 3.0, 3.65, 0.25
TURN_MARK_WIDTH = 1.3
CHANCE_HEIGHT, CHANCE_WORDS_HEIGHT, CHANCE_BAR_HEIGHT, CHANCE_EDGE, CHANCE_GAP = 2.0, 1.35, 0.45, 0.05, 0.15
REPLAY_TAG_HEIGHT = 2.1
HEADLINE_SIZE, LINE_SPACING = 1.3, 1.2
CARD_CELL_WIDTH, CARD_ROUNDS, CARD_MOST_WIDTH = 3.0, 8, 46.0


@dataclass(frozen=True)
class Branding:
    event: str = ""
    stage: str = ""
    logo: Image.Image | None = None

    def __bool__(self) -> bool:
        return bool(self.event or self.stage or self.logo)

    @property
    def logo_size(self) -> tuple[float, float]:
        if self.logo is None:
            return 0, 0
        scale = min(LOGO_HEIGHT / self.logo.height, LOGO_MOST_WIDTH / self.logo.width)
        return scale * self.logo.width, scale * self.logo.height


def bug_width(board: Scoreboard) -> float:
    names = max(text_width(line, NAME_SIZE) for side in board.sides for line in side.lines) + TURN_MARK_WIDTH
    under = min(max(side.pieces for side in board.sides) * PIP_PITCH, PIPS_MOST_WIDTH) + BADGE_WIDTH
    return min(max(NAME_LEFT + max(names, under) + _figures_width(board), LEAST_WIDTH), MOST_WIDTH)


def bug_height(board: Scoreboard, branding: Branding) -> float:
    return TITLE_HEIGHT * bool(branding) + HEADING_HEIGHT + 2 * _row_height(board) + CHANCE_HEIGHT * bool(board.chance)


def draw_bug(board: Scoreboard, branding: Branding, width: float, em_px: float) -> Image.Image:
    """Draw the scoreboard that stays in a corner of the picture."""
    canvas = Canvas(width, bug_height(board, branding), em_px)
    labels = [figure.label for figure in (*board.sides[0].figures, board.sides[0].main)]
    top = _draw_top(canvas, board, branding, labels, FIGURE_WIDTH, board.stage)
    for side in board.sides:
        height = _row_height(board)
        _draw_row(canvas, side, top, height, [str(figure.value) for figure in (*side.figures, side.main)], FIGURE_WIDTH)
        room = width - NAME_LEFT - _figures_width(board)
        _draw_name(canvas, side, top + (height - BELOW_NAME + 0.35 if board.is_playing else height) / 2, room)
        if board.is_playing:
            _draw_under_name(canvas, side, top + height - 0.85, room, board.is_under_way)
        top += height
    if board.chance:
        _draw_chance(canvas, board.chance, board.sides, top)
    return canvas.finished(CORNER)


def draw_card(board: Scoreboard, branding: Branding, em_px: float) -> Image.Image:
    """Draw the card between rounds, which shows the game so far."""
    rounds = board.rounds[-CARD_ROUNDS:]
    width, height = card_width(board), _row_height(board)
    canvas = Canvas(width, bug_height(board, branding), em_px)
    labels = [*(str(each.number) for each in rounds), "Score"]
    top = _draw_top(canvas, board, branding, labels, CARD_CELL_WIDTH, board.card_title)
    for team, side in enumerate(board.sides):
        cells = [*(str(each.points[team]) for each in rounds), str(side.score)]
        colours = [GOLD if each.winner == team else QUIET for each in rounds]
        _draw_row(canvas, side, top, height, cells, CARD_CELL_WIDTH, colours)
        room = width - NAME_LEFT - len(rounds) * CARD_CELL_WIDTH - TOTAL_GAP - TOTAL_WIDTH
        _draw_name(canvas, side.model_copy(update={"is_up": False}), top + height / 2, room)
        top += height
    return canvas.finished(CORNER)


def card_width(board: Scoreboard) -> float:
    names = max(text_width(line, NAME_SIZE) for side in board.sides for line in side.lines) + TURN_MARK_WIDTH
    cells = len(board.rounds[-CARD_ROUNDS:]) * CARD_CELL_WIDTH
    return min(max(NAME_LEFT + names + cells + TOTAL_GAP + TOTAL_WIDTH, LEAST_WIDTH), CARD_MOST_WIDTH)


def draw_banner(banner: Banner, width: float, em_px: float) -> Image.Image:
    left = NAME_LEFT - 0.1 if banner.look else PADDING
    room = width - left - 0.8
    shares_a_line = text_width(banner.headline, HEADLINE_SIZE, 700) + 0.5 + text_width(banner.detail, 1) <= room
    lines = [(line, HEADLINE_SIZE, 700) for line in wrapped(banner.headline, room, HEADLINE_SIZE, 700)]
    lines += [] if shares_a_line else [(line, 1.0, 600) for line in wrapped(banner.detail, room, 1)]
    text_height = sum(size for _, size, _ in lines) * LINE_SPACING
    canvas = Canvas(width, max(2.5, text_height + 0.7), em_px)
    fills = {"foul": (FOUL, "#ffffff"), "correction": (CORRECTION, "#ffffff"), "round": (TEXT, PAGE)}
    fill, ink = fills.get(banner.kind, (GOLD, PAGE))
    canvas.box(0, 0, width, canvas.height, fill)
    if banner.look:
        canvas.disc((PADDING + 0.85, canvas.height / 2), CHIP_RADIUS, banner.look, ink)
    top = (canvas.height - text_height) / 2
    for line, size, weight in lines:
        canvas.text((left, top + size * LINE_SPACING / 2), line, fitted_size(line, room, size, weight), ink, weight)
        top += size * LINE_SPACING
    if shares_a_line:
        canvas.text((width - 0.8, canvas.height / 2), banner.detail, 1, ink, align=1)
    return canvas.finished(CORNER)


def draw_replay_tag(em_px: float) -> Image.Image:
    canvas = Canvas(7.4, REPLAY_TAG_HEIGHT, em_px)
    canvas.box(0, 0, canvas.width, canvas.height, GOLD)
    canvas.icon("play", 0.6, canvas.height / 2, 1.1, PAGE)
    canvas.text((1.95, canvas.height / 2), "REPLAY", 1.2, PAGE, 700)
    return canvas.finished(CORNER)


def _figures_width(board: Scoreboard) -> float:
    return len(board.sides[0].figures) * FIGURE_WIDTH + TOTAL_GAP + TOTAL_WIDTH


def _row_height(board: Scoreboard) -> float:
    return max(len(side.lines) for side in board.sides) * NAME_LINE + BELOW_NAME


def _column_middles(canvas: Canvas, count: int, column_width: float) -> list[float]:
    right = canvas.width - TOTAL_WIDTH - TOTAL_GAP
    return [right - (count - index - 0.5) * column_width for index in range(count)]


def _draw_top(
    canvas: Canvas, board: Scoreboard, branding: Branding, labels: list[str], column_width: float, title: str
) -> float:
    """Draws the panel, the event's strip and the headings, the big one's last. Returns where the rows begin."""
    canvas.box(0, 0, canvas.width, canvas.height, PANEL)
    top = TITLE_HEIGHT * bool(branding)
    if branding:
        _draw_branding(canvas, branding)
    canvas.box(0, top, canvas.width, HEADING_HEIGHT, HEADING_PANEL)
    middle, left = top + HEADING_HEIGHT / 2, PADDING
    room = canvas.width - (len(labels) - 1) * column_width - TOTAL_GAP - TOTAL_WIDTH - PADDING
    size = fitted_size(f"{board.board}   {title}".strip(), room, HEADING_SIZE, 700)
    if board.board:
        left += canvas.text((left, middle), f"{board.board}   ", size, QUIET)
    canvas.text((left, middle), title, size, GOLD, 700)
    middles = [*_column_middles(canvas, len(labels) - 1, column_width), canvas.width - TOTAL_WIDTH / 2]
    for x, label in zip(middles, labels, strict=True):
        canvas.text((x, middle), label, fitted_size(label, column_width, HEADING_SIZE), QUIET, align=0.5)
    return top + HEADING_HEIGHT


def _draw_branding(canvas: Canvas, branding: Branding) -> None:
    left, right, middle = PADDING, canvas.width - PADDING, TITLE_HEIGHT / 2
    if branding.logo:
        width, height = branding.logo_size
        canvas.picture(branding.logo, left, middle - height / 2, width, height)
        left += width + 0.6
    size = fitted_size(f"{branding.event}   {branding.stage}".strip(), right - left, 1)
    canvas.text((left, middle), branding.event, size, TEXT)
    canvas.text((right, middle), branding.stage, size, GOLD, align=1)


def _draw_row(
    canvas: Canvas,
    side: SideLine,
    top: float,
    height: float,
    cells: list[str],
    column_width: float,
    colours: list[str] | None = None,
) -> None:
    middle = top + height / 2
    canvas.box(canvas.width - TOTAL_WIDTH, top, TOTAL_WIDTH, height, TEXT)
    canvas.box(0, top, canvas.width, 0.05, RULE)
    canvas.disc((PADDING + 0.85, middle), CHIP_RADIUS, side.look, CHIP_EDGE)
    for index, x in enumerate(_column_middles(canvas, len(cells) - 1, column_width)):
        canvas.text((x, middle), cells[index], NAME_SIZE, colours[index] if colours else TEXT, 500, align=0.5)
    canvas.text((canvas.width - TOTAL_WIDTH / 2, middle), cells[-1], 1.65, PAGE, 700, align=0.5)


def _draw_chance(canvas: Canvas, chance: ChanceBar, sides: tuple[SideLine, SideLine], top: float) -> None:
    """Draw the bar for the chance of the round, with the first side's share on the left.

    Its pale ground shows as an edge, or a dark share would look empty.
    """
    canvas.box(0, top, canvas.width, CHANCE_HEIGHT, HEADING_PANEL)
    middle, top, width = top + CHANCE_WORDS_HEIGHT / 2, top + CHANCE_WORDS_HEIGHT, canvas.width - 2 * PADDING
    canvas.text((canvas.width / 2, middle), chance.label, HEADING_SIZE, QUIET, 400, align=0.5)
    canvas.box(PADDING, top, width, CHANCE_BAR_HEIGHT, PIP_EDGE)
    for team, (side, percent) in enumerate(zip(sides, chance.percents, strict=True)):
        edge, inward = PADDING + team * width, 1 - 2 * team
        canvas.disc((edge + inward * 0.42, middle), 0.4, side.look, CHIP_EDGE)
        canvas.text((edge + inward * 1.1, middle), f"{percent}%", HEADING_SIZE, TEXT, 700, align=team)
        share = (width - 2 * CHANCE_EDGE - CHANCE_GAP) * percent / 100
        left = edge + inward * CHANCE_EDGE - team * share
        canvas.box(left, top + CHANCE_EDGE, share, CHANCE_BAR_HEIGHT - 2 * CHANCE_EDGE, side.look.rgb)


def _draw_name(canvas: Canvas, side: SideLine, middle: float, room: float) -> None:
    width = 0.0
    size = min(fitted_size(line, room - TURN_MARK_WIDTH, NAME_SIZE) for line in side.lines)
    for index, line in enumerate(side.lines):
        y = middle + (index - (len(side.lines) - 1) / 2) * NAME_LINE
        width = max(width, canvas.text((NAME_LEFT, y), line, size, TEXT))
    if side.is_up or side.is_winner:
        canvas.icon("cup" if side.is_winner else "play", NAME_LEFT + width + 0.45, middle, 0.85, GOLD)


def _draw_under_name(canvas: Canvas, side: SideLine, middle: float, room: float, has_pips: bool) -> None:
    """Draws a dot for each piece left, and the badge. The dots have a pale edge, or dark ones would look spent."""
    left = NAME_LEFT
    if has_pips:
        pitch = min(PIP_PITCH, min(room - BADGE_WIDTH, PIPS_MOST_WIDTH) / max(side.pieces, 1))
        for index in range(side.pieces):
            centre = left + (index + 0.36) * pitch, middle
            if index < side.left:
                canvas.circle(centre, 0.31 * pitch, side.look.rgb, PIP_EDGE, 0.1 * pitch)
            else:
                canvas.circle(centre, 0.14 * pitch, SPENT)
        left += side.pieces * pitch + 0.2
    if side.badge:
        canvas.icon(side.badge.icon, left, middle, 1.0, GOLD)
        canvas.text((left + 1.15, middle), side.badge.text, BADGE_SIZE, GOLD)
