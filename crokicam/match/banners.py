"""The words that go on air for a match's announcements, live and in a published video."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from crokicam.match.announcements import Announcement
from crokicam.match.calls import call_of
from crokicam.match.rounds import Played, Round
from crokicam.match.scoreboard import BroadcastGame, Look
from crokicam.match.state import MatchState
from crokicam.match.views import View

BannerKind = Literal["cheer", "foul", "round", "game", "match", "correction"]


class Banner(View):
    kind: BannerKind
    headline: str
    detail: str = ""
    look: Look | None = None
    shot: int | None = None  # the id of the shot that it calls

    @property
    def is_result(self) -> bool:
        return self.kind not in ("cheer", "foul")


def banners_for(news: Sequence[Announcement], state: MatchState, game: BroadcastGame) -> list[Banner]:
    """Returns the banners for `news`, which one change brought. `state` is the match after that change."""
    banners: list[Banner] = []
    for shot, group in groupby(news, lambda each: each.shot):
        if shot is None:
            banners += filter(None, (_result(each, state, game) for each in group))
        else:
            banners += _of_shot(shot, list(group), state, game)
    return banners


def _of_shot(id: int, news: Sequence[Announcement], state: MatchState, game: BroadcastGame) -> Iterator[Banner]:
    """Yields the shot's call if it stands out, and the news has more of it than that it was played."""
    played, shot = state.round_of(id), state.shot(id)
    if played is None or shot is None or all(each.name == "shot" for each in news):
        return
    call = call_of(state, game, played, shot)
    if call.kind != "plain":
        detail = call.detail + _which_shot(state, game, played, shot)
        yield Banner(kind=call.kind, headline=call.headline, detail=detail, look=call.look, shot=id)


def _which_shot(state: MatchState, game: BroadcastGame, played: Round, shot: Played) -> str:
    """Names the shot of a call that was settled after play had moved on."""
    is_on_show = played.id == state.shown.id
    if is_on_show and shot is played.shots[-1]:
        return ""
    numbered = f"{game.shot_word} {played.shots.index(shot) + 1}"
    return f" ({numbered})" if is_on_show else f" ({state.label_of(played).lower()}, {numbered})"


def _result(news: Announcement, state: MatchState, game: BroadcastGame) -> Banner | None:
    points = news.points or (0, 0)
    score = "{}\N{EN DASH}{}".format(*(points[::-1] if news.team else points))
    this_round = f"{state.game.round_word.capitalize()} {news.round_number}"
    is_conceded = state.ended == "conceded"
    won = f"{news.side} won" if is_conceded else f"{news.side} won {score}"
    conceded = f"{state.name_of(0 if news.team else 1)} conceded" if is_conceded else ""
    wording: dict[str, tuple[BannerKind, str, str]] = {
        "round_won": ("round", f"{this_round} to {news.side}", f"+{max(news.awarded or (0, 0))}"),
        "round_tied": ("round", f"{this_round} tied", score),
        "game_won": ("game", f"Game {news.game} to {news.side}", score),
        "game_drawn": ("game", f"Game {news.game} drawn", score),
        "match_won": ("match", won, conceded),
        "match_drawn": ("match", f"Drawn, {score}", ""),
    }
    if news.name not in wording:
        return None
    kind, headline, detail = wording[news.name]
    if news.corrected:
        kind, detail = "correction", " · ".join(filter(None, ["Corrected", detail]))
    return Banner(kind=kind, headline=headline, detail=detail, look=_look(news, state, game))


def _look(news: Announcement, state: MatchState, game: BroadcastGame) -> Look | None:
    played = state.round(news.round or 0) or state.shown
    return None if news.team is None else game.look(state, played, news.team)
