"""The words that go on air for a match's announcements, live and in a published video."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from crokicam.match.announcements import Announcement
from crokicam.match.scoreboard import BroadcastGame, Look
from crokicam.match.state import MatchState
from crokicam.match.views import View

BannerKind = Literal["cheer", "foul", "round", "game", "match", "correction"]
MULTIPLES = {2: "Double", 3: "Triple", 4: "Quadruple"}


class Banner(View):
    kind: BannerKind
    headline: str
    detail: str = ""
    look: Look | None = None

    @property
    def is_result(self) -> bool:
        return self.kind not in ("cheer", "foul")


def banners_for(news: Sequence[Announcement], state: MatchState, game: BroadcastGame) -> list[Banner]:
    """`news` is what one change brought, and `state` the match after it."""
    banners: list[Banner] = []
    for shot, group in groupby(news, lambda each: each.shot):
        if shot is None:
            banners += filter(None, (_result(each, state, game) for each in group))
        else:
            banners += _of_shot(list(group), state, game)
    return banners


def takeout_title(takeouts: int, with_twenty: bool) -> str:
    words = "Takeout" if takeouts == 1 else f"{MULTIPLES.get(takeouts, 'Multiple')} takeout"
    return f"{words} 20" if with_twenty else words


def _of_shot(news: Sequence[Announcement], state: MatchState, game: BroadcastGame) -> Iterator[Banner]:
    takeout = next((each for each in news if each.name == "takeout"), None)
    for each in news:
        takeouts = takeout.count or 0 if takeout and takeout.team == each.team else 0
        has_twenty = any(other.name == "twenty" and other.team == each.team for other in news)
        if each.name == "foul":
            kind: BannerKind = "foul"
            headline, reasons = "Foul", [game.fouls.get(each.foul or "", "")]
        elif each.name == "twenty" or (each.name == "takeout" and takeouts > 1 and not has_twenty):
            kind, headline, reasons = "cheer", f"{takeout_title(takeouts, has_twenty) if takeouts else 'Twenty'}!", []
        elif each.name == "queen":
            kind, headline, reasons = "cheer", "Queen!", []
        else:
            continue
        detail = " · ".join(filter(None, [each.side, *reasons, _which_shot(each, state, game)]))
        yield Banner(kind=kind, headline=headline, detail=detail, look=_look(each, state, game))


def _which_shot(news: Announcement, state: MatchState, game: BroadcastGame) -> str:
    """Names the shot of a call that was settled after play had moved on."""
    played = state.round(news.round or 0)
    ids = [shot.id for shot in played.shots] if played else []
    if played is None or news.shot not in ids or (played.id == state.shown.id and news.shot == ids[-1]):
        return ""
    shot = f"{game.shot_word} {ids.index(news.shot) + 1}"
    return shot.capitalize() if played.id == state.shown.id else f"{state.label_of(played)}, {shot}"


def _result(news: Announcement, state: MatchState, game: BroadcastGame) -> Banner | None:
    points = news.points or (0, 0)
    score = "{}\N{EN DASH}{}".format(*(points[::-1] if news.team else points))
    this_round = f"{state.game.round_word.capitalize()} {news.round_number}"
    won = "won by concession" if state.ended == "conceded" else f"won {score}"
    wording: dict[str, tuple[BannerKind, str, str]] = {
        "round_won": ("round", f"{this_round} to {news.side}", f"+{max(news.awarded or (0, 0))}"),
        "round_tied": ("round", f"{this_round} tied", score),
        "game_won": ("game", f"Game {news.game} to {news.side}", score),
        "game_drawn": ("game", f"Game {news.game} drawn", score),
        "match_won": ("match", f"{news.side} {won}", ""),
        "match_drawn": ("match", f"Drawn, {score}", ""),
    }
    if news.name not in wording:
        return None
    kind, headline, detail = wording[news.name]
    if news.corrected:
        kind, detail = "correction", " · ".join(filter(None, ["Corrected", detail]))
    return Banner(kind=kind, headline=headline, detail=detail, look=_look(news, state, game))


def _look(news: Announcement, state: MatchState, game: BroadcastGame) -> Look | None:
    return None if news.team is None else game.side(state, news.round or state.shown.id, news.team).look
