"""What has happened in a match, by name. Pages, clips and other programs go by these, and never compare scores."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from pydantic import Field

from crokicam.match.game import MatchGame
from crokicam.match.rounds import Played, Round
from crokicam.match.scoring import shared_length
from crokicam.match.state import MatchState, Status
from crokicam.match.views import View
from rules.series import Pair

ResultName = Literal["round_won", "round_tied", "game_won", "game_drawn", "match_won", "match_drawn", "match_abandoned"]


def announcement_names(games: Iterable[MatchGame]) -> list[str]:
    """List the name of everything that a match of these games can announce."""
    highlights = dict.fromkeys(name for game in games for name in game.highlights)
    return ["match_started", "shot", *highlights, "foul", *get_args(ResultName)]


class Announcement(View):
    serial: int = Field(default=0, description="Counts up while a server runs.")
    name: str = Field(description="`match_started`, `shot`, `foul`, a game's own highlight, or a result.")
    match: str
    team: int | None = Field(default=None, description="Who shot, scored, fouled or won.")
    side: str | None = Field(default=None, description="That team's name.")
    game: int | None = None
    round: int | None = Field(default=None, description="The round's id.")
    round_number: int | None = Field(default=None, description="Within its game.")
    shot: int | None = None
    time_s: float | None = None
    count: int | None = Field(default=None, description="Of a highlight, such as the pieces taken out.")
    foul: str | None = None
    points: Pair | None = Field(
        default=None, description="A round's totals, a game's score, or a match's score or games."
    )
    awarded: Pair | None = None
    corrected: bool = Field(default=False, description="It takes the place of an earlier result.")

    @property
    def subject(self) -> tuple[object, ...]:
        """What it is about. A later announcement on the same subject corrects it."""
        if self.shot is not None:
            return self.shot, self.name, None if self.name == "shot" else self.team
        return self.round, None if self.round else self.game

    @property
    def verdict(self) -> tuple[object, ...]:
        return self.name, self.team, self.points


def announcements_in(
    state: MatchState, settled_only: bool = False, start: int = 0, first_shot: int = 0
) -> Iterator[Announcement]:
    """List what a match announces, in the order of play, from shot `first_shot` of the round at `start`.

    The result of the round before that is included, as it may have ended a game. With `settled_only`, what an open
    question may change is left out.
    """
    doubts = state.questions if settled_only else ()
    are_sides_sure = all(asked.question.kind != "colours" for asked in doubts)
    unsure_shots = {asked.shot for asked in doubts if asked.question.margin_mm is None}
    unsure_rounds = {asked.round for asked in doubts}
    first = max(start - 1, 0)
    last_of_game = {played.game: played.id for played in state.rounds[first:] if played.counted}
    games = {game.number: game for game in state.games}
    for at, played in enumerate(state.rounds[first:], first):
        for shot in played.shots[first_shot * (at == start) :] if at >= start else ():
            yield from _of_shot(state, played, shot, is_sure=shot.id not in unsure_shots)
        if not played.counted or state.status is Status.PRACTICE or played.id in unsure_rounds or not are_sides_sure:
            continue
        if played.complete:
            name: ResultName = "round_tied" if played.winner is None else "round_won"
            result = _about(state, name, played.winner, played)
            yield result.model_copy(update={"points": played.points, "awarded": played.awarded})
        game = games[played.game]
        # The last game's result is the match's.
        is_last = state.is_over and played.game == max(games)
        if game.complete and played.id == last_of_game[played.game] and not is_last:
            result = _about(state, "game_drawn" if game.winner is None else "game_won", game.winner)
            yield result.model_copy(update={"game": game.number, "points": game.score})
    if state.is_over and are_sides_sure:
        name = "match_drawn" if state.winner is None else "match_won"
        result = _about(state, "match_abandoned" if state.status is Status.ABANDONED else name, state.winner)
        yield result.model_copy(update={"points": state.final_score})


def _of_shot(state: MatchState, played: Round, shot: Played, is_sure: bool) -> Iterator[Announcement]:
    place = {"shot": shot.id, "time_s": shot.time_s}
    yield _about(state, "shot", shot.team, played).model_copy(update=place)
    for highlight in shot.highlights if is_sure else ():
        detail = {"foul": str(shot.foul)} if highlight.name == "foul" else {"count": highlight.count}
        yield _about(state, highlight.name, highlight.team, played).model_copy(update=place | detail)


def _about(state: MatchState, name: str, team: int | None, played: Round | None = None) -> Announcement:
    return Announcement(
        name=name,
        match=state.id,
        team=team,
        side=None if team is None else state.name_of(team),
        game=played.game if played else None,
        round=played.id if played else None,
        round_number=played.number if played else None,
        time_s=played.shots[-1].time_s if played and played.shots else None,
    )


def _first_changed(before: MatchState, now: MatchState) -> tuple[int, int]:
    """Return the indexes of the first round, and of the first shot in it, about which the states may differ."""
    doubts = {(each.id, each.round, each.question.kind) for each in before.questions}
    doubts ^= {(each.id, each.round, each.question.kind) for each in now.questions}
    if (before.id, before.status) != (now.id, now.status) or any(kind == "colours" for *_, kind in doubts):
        return 0, 0
    same, in_doubt = shared_length(before.rounds, now.rounds), {round_id for _, round_id, _ in doubts}
    if in_doubt:
        return next((at for at in range(same) if now.rounds[at].id in in_doubt), same), 0
    is_in_both = same < min(len(before.rounds), len(now.rounds))
    return same, shared_length(before.rounds[same].shots, now.rounds[same].shots) if is_in_both else 0


class Announcer:
    """Gives each announcement once, when it is settled. What the first state holds counts as given."""

    def __init__(self, state: MatchState) -> None:
        self._last = state
        self._serial = 0
        self._said = {each.subject: each for each in announcements_in(state, settled_only=True)}
        self._standing = set(self._said)

    def news(self, state: MatchState, is_undo: bool = False) -> list[Announcement]:
        """Return what has not been said of this state. Old results that an undo brings back are not said again."""
        last, self._last = self._last, state
        start = _first_changed(last, state)
        now = {each.subject: each for each in announcements_in(state, True, *start)}
        news = []
        if state.id != last.id:
            # A match that grew out of the warm-up begins with shots that have been announced there.
            self._said = {subject: each for subject, each in now.items() if each.shot is not None}
            if state.status is not Status.PRACTICE:
                news.append(_about(state, "match_started", None))
        for subject, each in now.items():
            said = self._said.get(subject)
            if said is None:
                news.append(each)
            elif each.shot is None and subject in self._standing and each.verdict != said.verdict:
                news.append(each.model_copy(update={"corrected": True}))
            elif each.shot is None and subject not in self._standing and not (is_undo and each.verdict == said.verdict):
                news.append(each)
        self._said |= now
        self._standing -= {each.subject for each in announcements_in(last, True, *start)}
        self._standing |= now.keys()
        first, self._serial = self._serial + 1, self._serial + len(news)
        return [each.model_copy(update={"serial": serial}) for serial, each in enumerate(news, first)]
