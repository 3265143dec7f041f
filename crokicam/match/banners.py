"""The words that go on air for a match's announcements, live and in a published video."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, cast

from crokicam.match.announcements import Announcement
from crokicam.match.calls import call_of
from crokicam.match.rounds import Played, Round
from crokicam.match.scoreboard import BroadcastGame, Look
from crokicam.match.state import MatchState
from crokicam.match.views import View

BannerKind = Literal["cheer", "foul", "round", "game", "match", "correction"]
# The one wording of each result, by its announcement's name. The pages are sent it too, and the caller speaks it.
RESULT_WORDS = {
    "round_won": "{round} to {side}",
    "round_tied": "{round} tied",
    "game_won": "Game {game} to {side}",
    "game_drawn": "Game {game} drawn",
    "match_won": "{side} won",
    "match_drawn": "Drawn",
}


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
    if news.name not in RESULT_WORDS:
        return None
    points = news.points or (0, 0)
    score = "{}\N{EN DASH}{}".format(*(points[::-1] if news.team else points))
    this_round = f"{state.game.round_word.capitalize()} {news.round_number}"
    headline = RESULT_WORDS[news.name].format(round=this_round, game=news.game, side=news.side)
    kind, detail = cast("BannerKind", news.name.partition("_")[0]), score
    if news.name == "round_won":
        detail = f"+{max(news.awarded or (0, 0))}"
    elif kind == "match" and state.ended == "conceded":
        detail = f"{state.name_of(0 if news.team else 1)} conceded"
    elif kind == "match":
        headline, detail = f"{headline}{',' * (news.team is None)} {score}", ""
    if news.corrected:
        kind, detail = "correction", " · ".join(filter(None, ["Corrected", detail]))
    return Banner(kind=kind, headline=headline, detail=detail, look=_look(news, state, game))


def _look(news: Announcement, state: MatchState, game: BroadcastGame) -> Look | None:
    played = state.round(news.round or 0) or state.shown
    return None if news.team is None else game.look(state, played, news.team)
