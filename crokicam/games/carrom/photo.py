"""Scoring a carrom photo: what is on the board, and what the board would be worth."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from calibration.carrom.board import CarromCalibration
from calibration.carrom.find import calibrate, fits, refit
from crokicam.errors import CrokicamError
from crokicam.photo.game import PhotoGame
from crokicam.photo.results import Mark, PhotoScore, PhotoWarning, Row, rounded
from rules.carrom import CASUAL, TOURNAMENT, Rules
from rules.carrom.board import COINS_EACH, COLOURS
from vision.carrom.coins import DetectedCoin, Kind
from vision.carrom.kinds import MOST_ON_A_BOARD
from vision.carrom.reader import Reader
from vision.detections import Detections, Rgb

if TYPE_CHECKING:
    from calibration.profile import StoredBoard

PRESETS = {rules.preset: rules for rules in (CASUAL, TOURNAMENT)}
PLURALS = {Kind.WHITE: "white coins", Kind.BLACK: "black coins", Kind.QUEEN: "queens", Kind.STRIKER: "strikers"}


@dataclass(frozen=True)
class Options:
    queen: str | None = None  # the colour that covered her, which no photo can show
    rules: str = CASUAL.preset

    def __post_init__(self) -> None:
        if self.queen is not None and self.covered_by not in COLOURS:
            raise CrokicamError("bad_option", f"The queen is covered by white or black, not by {self.queen!r}.")
        if _plain(self.rules) not in PRESETS:
            raise CrokicamError("bad_option", f"The rules are {' or '.join(PRESETS)}, not {self.rules!r}.")

    @property
    def covered_by(self) -> str | None:
        return None if self.queen is None else _plain(self.queen)


def _plain(word: object) -> str:
    return str(word).strip().casefold()


@dataclass(frozen=True)
class PhotoTeam:
    colour: str
    rgb: Rgb | None  # None when none of its coins is on the board
    left: int  # coins that it must still pocket
    worth: int  # what it would score by winning the board with the other side's coins as they are
    points: int  # that, once it has won


@dataclass(frozen=True, kw_only=True)
class CarromScore(PhotoScore):
    teams: tuple[PhotoTeam, PhotoTeam]  # white first
    discs: tuple[DetectedCoin, ...]
    queen: str  # "on_board", "pocketed", or the colour that covered her
    rules: Rules = field(repr=False)

    def _json(self) -> dict[str, Any]:
        teams = [{**vars(team), "rgb": team.rgb and list(team.rgb)} for team in self.teams]
        discs = [
            {
                "kind": coin.kind.value,
                "px": rounded(coin.px),
                "radius_px": round(coin.radius_px, 1),
                "mm": rounded(coin.mm),
                "confidence": round(coin.confidence, 3),
            }
            for coin in self.discs
        ]
        return {"teams": teams, "queen": self.queen, "discs": discs}

    def rows(self) -> list[Row]:
        return [Row(team.colour, team.rgb, team.points, self._outlook(team)) for team in self.teams]

    def marks(self) -> list[Mark]:
        return [Mark(disc.px, disc.radius_px, disc.kind.value[0].upper(), disc.rgb) for disc in self.discs]

    def notes(self) -> list[str]:
        counts = Counter(disc.kind for disc in self.discs)
        seen = [f"{counts[colour]} {colour}" for colour in COLOURS]
        for kind in (Kind.QUEEN, Kind.STRIKER):
            if counts[kind]:
                seen.append(f"the {kind}" if counts[kind] == 1 else f"{counts[kind]} {PLURALS[kind]}")
        bonus = f"{self.rules.queen_bonus} points, if their score is below {self.rules.queen_bonus_below}"
        queen = {
            "on_board": f"The queen must still be pocketed and covered. She gives the board's winner {bonus}.",
            "pocketed": f"The queen is down. If the winner covered her, add {bonus}: say who with --queen-covered-by.",
        }.get(self.queen, f"{self.queen.capitalize()} covered the queen, which counts {bonus}.")
        return [f"On the board: {', '.join(seen)}.", queen]

    def _outlook(self, team: PhotoTeam) -> str:
        if team.points:
            return "has won the board"
        return f"{team.left} to pocket; winning now would score {team.worth}"


def _score(detections: Detections[DetectedCoin], calibration: CarromCalibration, options: Options) -> CarromScore:
    rules = PRESETS[_plain(options.rules)]
    counts = Counter(coin.kind for coin in detections.pieces)
    warnings = [PhotoWarning.of(doubt, calibration.camera) for doubt in detections.doubts]
    warnings += [
        PhotoWarning("count", f"{counts[kind]} {PLURALS[kind]} are in view, and a game has at most {most}.")
        for kind, most in MOST_ON_A_BOARD.items()
        if counts[kind] > most
    ]
    if counts[Kind.QUEEN] and options.covered_by:
        warnings.append(PhotoWarning("queen", "The queen is on the board, so nobody has covered her."))
    queen = "on_board" if counts[Kind.QUEEN] else options.covered_by or "pocketed"

    def team(colour: Kind, other: Kind) -> PhotoTeam:
        worth = rules.board_points(min(counts[other], COINS_EACH), queen == colour)
        has_won = not counts[colour] and counts[other] and not counts[Kind.QUEEN]
        rgb = next((coin.rgb for coin in detections.pieces if coin.kind == colour), None)
        return PhotoTeam(colour.value, rgb, counts[colour], worth, worth if has_won else 0)

    return CarromScore(
        game=GAME.name,
        calibration=calibration,
        warnings=tuple(warnings),
        teams=(team(*COLOURS), team(*COLOURS[::-1])),
        discs=detections.pieces,
        queen=queen,
        rules=rules,
    )


def _describe(calibration: CarromCalibration) -> str:
    inner, outer = (calibration.half_mm - line_mm for line_mm in calibration.base_lines_mm)
    return f"Base lines {outer:.0f} and {inner:.0f} mm from the frame of a {2 * calibration.half_mm:.0f} mm square."


def _stored_board() -> type[StoredBoard]:
    from calibration.carrom.profile import StoredCarromBoard

    return StoredCarromBoard


GAME: PhotoGame[CarromCalibration] = PhotoGame(
    name="carrom",
    calibrate=calibrate,
    refit=refit,
    fits=fits,
    reader=Reader,
    options=Options,
    score=_score,
    describe=_describe,
    stored_board=_stored_board,
)
