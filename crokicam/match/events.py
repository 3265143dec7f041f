"""The events that all games share. Each game adds its own beside these."""

from __future__ import annotations

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from crokicam.match.values import (
    Colour,
    Id,
    Name,
    Occasion,
    Picture,
    Place,
    Players,
    Points,
    Question,
    Seconds,
    Sentence,
    Side,
    Speed,
    Trails,
    Value,
)


class Event(Value):
    type: ClassVar[str]
    # A bare undo passes over the camera's notes, to the last thing that a player would think of as having happened.
    IS_NOTE: ClassVar[bool] = False
    # What to call it in "Took back ...". `{round}` stands for the label of its round.
    WHAT: ClassVar[str] = "the last change"

    def as_json(self) -> dict[str, Any]:
        return {"type": self.type, **super().as_json()}


class Claim(Value):
    """Something that was entered for a side with no name and no colour, as a question that a colour answers."""

    team: Side
    text: Sentence


class Colours(Event):
    """What the sides' pieces look like. None leaves a side as it was."""

    type = "colours"
    IS_NOTE = True
    SIDED = ("colours",)
    colours: tuple[Colour | None, Colour | None]
    guessed: bool = False  # they were seen on the board, where nothing shows whose is which
    claim: Claim | None = None  # what to ask if the sides have no names. The match fills it in


class SwapColours(Event):
    """Each side plays the colour that the other was given. What was seen on the board follows its colour."""

    type = "swap_colours"
    WHAT = "who plays which colour"
    swap: bool = True  # False confirms the colours as they are


class Particulars(Event):
    """What an imported match says of itself, kept for its export."""

    type = "particulars"
    IS_NOTE = True
    occasion: Occasion | None = None
    player_ids: Annotated[tuple[tuple[Name, Name], ...], Field(max_length=4)] = ()  # (name, id in a federation's list)


class Names(Event):
    type = "names"
    WHAT = "the change of names"
    SIDED = ("players",)
    players: tuple[Players, Players] | None = None
    board: Name | None = None


class Title(Event):
    """What the match is called on air and in its videos."""

    type = "title"
    IS_NOTE = True
    event: Name = ""
    stage: Name = ""


class RenamePlayer(Event):
    """A player has been renamed, merged into another, or with no `new` name deleted."""

    type = "rename_player"
    IS_NOTE = True
    old: Name
    new: Name = ""


class Warn(Event):
    type = "warning"
    IS_NOTE = True
    kind: Name
    message: Sentence
    time_s: Seconds | None = None
    until_s: Seconds | None = None  # the end of a span, such as lost frames


class CaughtUp(Event):
    """The camera will not report the play that was entered by hand up to the record numbered `until`."""

    type = "caught_up"
    IS_NOTE = True
    until: Id


class Pause(Event):
    type = "pause"
    IS_NOTE = True
    paused: bool


class Practice(Event):
    """All the play so far was practice."""

    type = "practice"
    WHAT = "calling it practice"
    solo: bool = False  # one player takes every shot from here on, in a round that never ends


class BringBack(Event):
    """Restores a match that was set aside as practice, or reopens one that was abandoned."""

    type = "bring_back"
    WHAT = "bringing the match back"


class Redo(Event):
    """Asks for the last undo to be undone. The log holds it as an `Undo`."""

    type = "redo"


class Undo(Event):
    type = "undo"
    IS_NOTE = True
    event: Id | None = None


class EndMatch(Event):
    type = "end_match"
    WHAT = "the end of the match"
    SIDED = ("team",)
    # "declared" is a result known from elsewhere, such as a score card, which the rounds alone do not give.
    reason: Literal["time_up", "conceded", "abandoned", "declared"]
    team: Side | None = None  # the side that conceded, or was declared the winner

    @model_validator(mode="after")
    def _says_who_conceded(self) -> Self:
        if self.reason == "conceded" and self.team is None:
            raise ValueError("say which team conceded")
        return self


class RoundEvent(Event):
    """An event that belongs to one round. The match fills in which."""

    WHAT: ClassVar[str] = "the change to {round}"
    round: Id | None = None
    game: Id | None = None  # so that no later correction moves the round to another game
    extra: bool = False  # its round was added to an earlier game, which a correction had left unfinished
    colours_in_doubt: bool = False  # it was entered while the match was asking who has which colour

    @property
    def is_seen(self) -> bool:
        """Whether it is the camera's report, rather than something entered by hand or from a photo."""
        return self.IS_NOTE


class Sighted(RoundEvent):
    """Something that the camera saw, and may have doubts about."""

    questions: Annotated[tuple[Question, ...], Field(max_length=100)] = ()
    picture: Picture | None = None
    # For a late report: the number of the first record entered by hand that it precedes. The match fills it in.
    ahead_of: Id | None = None


class LostVideo(Sighted):
    """Carries the question about lost video that no shot followed."""

    type = "lost_video"
    IS_NOTE = True


class Play(Sighted):
    """One flick, and what came of it."""

    SIDED: ClassVar[tuple[str, ...]] = ("team",)
    id: Id | None = None
    team: Side | None = None
    time_s: Seconds | None = None  # of the flick
    speed_mm_s: Speed | None = None  # as it left the finger
    start_mm: Place | None = None
    stop_mm: Place | None = None  # at rest, or where it left the surface
    trails: Trails = ()
    before: Id | None = None  # for a shot that was missed: the shot that followed it
    missed: bool = False  # a player says that the camera missed it, so no late report joins it

    @property
    def is_seen(self) -> bool:
        return self.time_s is not None


class ShotCorrection(RoundEvent):
    shot: Id


class RemoveShot(ShotCorrection):
    type = "remove_shot"
    WHAT = "the removal of a shot"


class ReplayRound(RoundEvent):
    """The round is struck out, to be played again."""

    type = "replay_round"
    WHAT = "striking out {round}"


class EndRound(RoundEvent):
    type = "end_round"
    WHAT = "the end of {round}"
    picture: Picture | None = None
    seen: bool = False  # the camera saw the board cleared. The match fills it in

    @property
    def is_seen(self) -> bool:
        return self.seen


class RoundTotals(RoundEvent):
    """A round's result as on a score card. It completes the round, and later corrections count on from it."""

    SIDED: ClassVar[tuple[str, ...]] = ("points", "seen_points", "starter")
    points: tuple[Points, Points] | None = None
    seen_points: tuple[Points, Points] | None = None  # the log's own count when these were typed. The match fills it in
    starter: Side | None = None
    picture: Picture | None = None

    def standing_alone(self) -> Self:
        """Return these totals as a figure that no change to the round's shots moves."""
        return self.but(**{name: None for name in type(self).model_fields if name.startswith("seen_")})


class Answer(RoundEvent):
    type = "answer"
    WHAT = "the answer about {round}"
    question: Annotated[str, Field(max_length=40)]
    choice: Id
    fix: dict[str, Any] | None = None  # the choice's correction, filled in by the match


SHARED_EVENTS = (
    *(Colours, SwapColours, Names, RenamePlayer, Particulars, Warn, Pause, Practice, BringBack, Undo, Redo, EndMatch),
    *(Title, CaughtUp, RemoveShot, ReplayRound, EndRound, Answer, LostVideo),
)
