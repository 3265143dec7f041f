"""The checked values that events are made of."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from crokicam.errors import CrokicamError
from crokicam.match.names import mention, with_names

ModelT = TypeVar("ModelT", bound=BaseModel)

NAME_LIMIT = 100
# Several times any board, and small enough to draw.
REACH_MM = 10_000
# Enough to draw a shot's path, and few enough that a shot stays a few kilobytes.
TRAIL_POINTS = 200
TRAILS = 32


def _on_one_line(text: str) -> str:
    letters = (" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    return unicodedata.normalize("NFC", " ".join("".join(letters).split()))


def _encodable(text: Any) -> Any:
    """Spell out any bytes that are not Unicode, as a message may quote a file's name."""
    return text.encode(errors="backslashreplace").decode() if isinstance(text, str) else text


def utc_text(moment: datetime) -> str:
    return moment.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def utc_now() -> str:
    return utc_text(datetime.now(UTC))


def _in_utc(text: str) -> str:
    """Convert any ISO 8601 date or time to UTC. One with no zone is taken as UTC."""
    try:
        moment = datetime.fromisoformat(text.upper())
        return utc_text(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    except (ValueError, OverflowError):
        raise ValueError("write it like 2026-03-01T14:00:00Z") from None


def _thinned(points: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(points) <= TRAIL_POINTS:
        return points
    return tuple(points[round(index * (len(points) - 1) / (TRAIL_POINTS - 1))] for index in range(TRAIL_POINTS))


Id = Annotated[int, Field(ge=0, le=10**9)]
Side = Annotated[int, Field(ge=0, le=1)]
Points = Annotated[int, Field(ge=0, le=10_000)]
Speed = Annotated[float, Field(ge=0, le=100_000), AfterValidator(round)]
Seconds = Annotated[float, Field(ge=-1e12, le=1e12), AfterValidator(lambda value: round(value, 3))]
Mm = Annotated[float, Field(ge=-REACH_MM, le=REACH_MM), AfterValidator(lambda value: round(value, 2))]
Place = tuple[Mm, Mm]
Name = Annotated[str, Field(max_length=NAME_LIMIT), AfterValidator(_on_one_line)]
Moment = Annotated[Name, AfterValidator(_in_utc)]
Text = Annotated[str, BeforeValidator(_encodable)]
Sentence = Annotated[str, Field(max_length=2000), BeforeValidator(_encodable)]
Picture = Annotated[str, Field(max_length=200)]
Players = Annotated[tuple[Name, ...], AfterValidator(lambda names: tuple(filter(None, names))), Field(max_length=2)]
Level = Annotated[int, Field(ge=0, le=255)]


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    # The fields that hold a team's number, or a pair by team.
    SIDED: ClassVar[tuple[str, ...]] = ()
    # The fields whose text may mention a side.
    WORDED: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def own_fields(cls, data: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in data.items() if name in cls.model_fields}

    def but(self, **changes: Any) -> Self:
        """Return a copy with some fields changed, unchecked."""
        return self.model_copy(update=changes)

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def swapped(self, parse: Callable[[Mapping[str, Any]], Value]) -> Self:
        """Return a copy with the teams' numbers exchanged. `parse` reads the corrections that questions hold."""
        changes: dict[str, Any] = {}
        for name, value in self:
            if name in self.SIDED and value is not None:
                changes[name] = value[::-1] if isinstance(value, tuple) else 1 - value
            elif name in self.WORDED:
                changes[name] = with_names(value, (mention(1), mention(0)))
            elif isinstance(value, dict):
                changes[name] = parse(value).swapped(parse).as_json()
            elif isinstance(value, Value):
                changes[name] = value.swapped(parse)
            elif isinstance(value, tuple):
                changes[name] = tuple(each.swapped(parse) if isinstance(each, Value) else each for each in value)
        return self.but(**changes)


class Loose(BaseModel):
    """Part of a file from elsewhere, in which keys that we do not know are passed over."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True, coerce_numbers_to_str=True)


class RoundSummary(Loose):
    """A round as a match's JSON tells it."""

    game: Id | None = None
    complete: bool = True
    shots: Annotated[list[dict[str, Any]], Field(max_length=500)] = []


class Colour(Value):
    name: Name
    rgb: tuple[Level, Level, Level] | None = None


class Occasion(Value):
    """The tournament or evening that a match was part of."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    name: Sentence | None = None
    type: Name | None = None
    round: Id | Name | None = None
    venue: Sentence | None = None
    location: Sentence | None = None


class Trail(Value):
    """The path of one piece during a shot, as (time_s, x_mm, y_mm)."""

    piece: Id | None = None
    points: Annotated[tuple[tuple[Seconds, Mm, Mm], ...], AfterValidator(_thinned)]


Trails = Annotated[tuple[Trail, ...], AfterValidator(lambda trails: trails[:TRAILS])]


class Choice(Value):
    WORDED = ("label",)
    label: Sentence
    fix: dict[str, Any] | None = None  # the correction that this answer makes, as JSON

    def __init__(self, /, label: str | None = None, **fields: Any) -> None:
        super().__init__(**fields, **({} if label is None else {"label": label}))


class Question(Value):
    """A doubt. The likelier answer is already in the facts of the event that carries it."""

    WORDED = ("text",)
    kind: Name
    text: Sentence
    choices: Annotated[tuple[Choice, ...], Field(min_length=1, max_length=12)]
    applied: Id = 0
    disc: Id | None = None
    mm: Place | None = None
    margin_mm: Mm | None = None
    time_s: Seconds | None = None  # of the frame that shows what is asked about

    @model_validator(mode="after")
    def _has_its_applied_answer(self) -> Self:
        if self.applied >= len(self.choices):
            raise ValueError("the applied answer must be one of the choices")
        return self

    def offers(self, correction: Value) -> bool:
        """Whether one of the choices makes this correction."""
        return any(choice.fix and choice.fix.items() <= correction.as_json().items() for choice in self.choices)


class KeptResult(Value):
    """A finished round's result as it was first worked out, so that a later change to the rules' code leaves it."""

    round: Id
    basis: Annotated[int, Field(ge=0, lt=2**32)]  # a checksum of all that it was worked out from
    points: tuple[Id, Id]
    awarded: tuple[Id, Id]
    winner: Side | None = None


def checked(model: type[ModelT], data: object, what: str, kind: str = "bad_event") -> ModelT:
    """Validate `data` as a `model`. The error names the first field at fault."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
        field = ".".join(f"{part!s:.40}" for part in fault["loc"])
        cause = fault["msg"].removeprefix("Value error, ").rstrip(".")
        if fault["type"] != "extra_forbidden" and isinstance(fault["input"], str | int | float):
            cause += f" (it is {fault['input']!r:.40})"
        message = f"{what}: {field}: {cause}." if field else f"{what}: {cause}."
        raise CrokicamError(kind, _encodable(message)) from None
