"""A stored match as the review page shows it: all of it, and the board at one moment."""

from __future__ import annotations

from pathlib import Path

from pydantic import Field

from crokicam.games import game_named
from crokicam.live.state import EitherMatchView, EitherPlayView
from crokicam.match import Match, MatchState
from crokicam.match.calls import ShotCall, calls_in
from crokicam.match.scoreboard import Scoreboard, scoreboard_of
from crokicam.match.views import View
from crokicam.recordings.footage import Footage
from crokicam.recordings.shot_clips import MatchClips
from crokicam.review.pictures import MomentPictures, PictureView
from crokicam.review.uploads import is_uploaded
from crokicam.store.pictures import PictureStore


class Moment(View):
    round: int
    shot: int | None = Field(description="The board is as this shot left it. Null for the round's end.")


class VideoView(View):
    name: str
    size_bytes: int
    is_at_hand: bool
    is_uploaded: bool = Field(description="It is the board's own copy, which can be deleted.")
    evening: str | None = Field(default=None, description="The id under which all the video's matches are listed.")


class MomentState(View):
    match: EitherMatchView
    moment: Moment
    play: EitherPlayView = Field(description="The board at that moment. `version`, `undo` and `redo` are the match's.")
    scoreboard: Scoreboard = Field(description="At that moment.")
    calls: dict[int, ShotCall] = Field(description="The words for every shot, by its id.")
    picture: PictureView | None
    pictures: tuple[int, ...] = Field(description="The places in `match.rounds` whose final picture is kept.")
    video: VideoView | None


def nearest_moment(state: MatchState, round_id: int | None, shot_id: int | None) -> Moment:
    """Return the moment asked for. If it has been removed, return its round's end, or the match's."""
    if shot_id is not None and (played := state.round_of(shot_id)):
        return Moment(round=played.id, shot=shot_id)
    is_played = any(played.id == round_id for played in state.rounds)
    return Moment(round=round_id if round_id is not None and is_played else state.shown.id, shot=None)


def pictures_at(home: Path, state: MatchState, moment: Moment) -> MomentPictures:
    return MomentPictures(home, state, Footage.load(home, state.id), moment.round, moment.shot)


def state_at(home: Path, match: Match, moment: Moment, with_pictures: bool) -> MomentState:
    state, pictures = match.state, pictures_at(home, match.state, moment)
    now = state.play_view()
    is_now = moment == Moment(round=state.shown.id, shot=None)
    state_then = state if is_now else match.state_at(moment.round, moment.shot)
    then = now if is_now else state_then.play_view()
    game = game_named(state.game.name).broadcast
    of_the_match = {name: getattr(now, name) for name in ("version", "undo", "redo", "can_bring_back", "names")}
    kept = PictureStore(home / "pictures")
    return MomentState.model_validate(
        {
            "match": state.match_view(),
            "moment": moment,
            "play": then.model_copy(update=of_the_match),
            "scoreboard": scoreboard_of(state_then, game),
            "calls": calls_in(state, game, state.rounds),
            "picture": pictures.view() if with_pictures else None,
            "pictures": [place for place, played in enumerate(state.rounds) if kept.has(played.picture)],
            "video": _video_view(home, state.id, pictures.footage) if with_pictures else None,
        }
    )


def _video_view(home: Path, match_id: str, footage: Footage | None) -> VideoView | None:
    if footage is None:
        size_bytes = MatchClips(home, match_id).size_bytes
        live = VideoView(name="A clip of each shot", size_bytes=size_bytes, is_at_hand=True, is_uploaded=True)
        return live if size_bytes else None
    return VideoView(
        name=footage.name.encode(errors="replace").decode(),  # a file's name need not be Unicode
        size_bytes=sum(file.size_bytes or 0 for file in footage.files),
        is_at_hand=footage.is_at_hand(home),
        is_uploaded=is_uploaded(footage),
        evening=footage.evening,
    )
