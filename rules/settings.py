"""A rule set is a frozen dataclass whose fields describe and check themselves."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from typing import Any, Self, TypeVar

from rules.series import Format

ValueT = TypeVar("ValueT")


class RulesError(ValueError):
    """A setting, or the facts of a shot, that cannot be."""


@dataclass(frozen=True)
class Setting:
    """What a player needs to know to choose a setting."""

    kind: type
    label: str
    help: str = ""
    choices: Mapping[Any, str] | None = None  # value -> its label
    low: float = 0
    high: float = 0
    disputed: bool = False  # households disagree on it, so it is worth asking

    @property
    def allowed(self) -> str:
        if self.choices:
            return " or ".join(map(str, self.choices))
        if self.kind is bool:
            return "true or false"
        return f"{'a whole number' if self.kind is int else 'a number'} from {self.low:g} to {self.high:g}"

    def allows(self, value: Any) -> bool:
        if type(value) is not self.kind and (self.kind, type(value)) != (float, int):
            return False
        if self.choices:
            return value in self.choices
        return self.kind is bool or self.low <= value <= self.high


def setting(default: ValueT, label: str, help: str = "", **limits: Any) -> ValueT:
    return field(default=default, metadata={"setting": Setting(type(default), label, help, **limits)})


@dataclass(frozen=True, kw_only=True)
class BaseRules:
    """The settings that every game has."""

    preset: str = setting(
        "casual",
        "Rules",
        "The rule set that the other settings start from.",
        choices={"casual": "Casual", "tournament": "Tournament"},
    )
    players: int = setting(2, "Players", "Partners sit opposite each other.", choices={2: "Singles", 4: "Doubles"})
    best_of: int = setting(
        1,
        "Games in a match",
        choices={1: "One game", 3: "Best of three", 5: "Best of five", 7: "Best of seven"},
    )

    def __post_init__(self) -> None:
        for name, described in self.settings().items():
            if not described.allows(value := getattr(self, name)):
                raise RulesError(f"{name} must be {described.allowed}, not {value!r:.40}.")

    @property
    def format(self) -> Format:
        raise NotImplementedError

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return {each.name: each.metadata["setting"] for each in fields(cls)}

    @classmethod
    def setting(cls, name: str) -> Setting:
        known = cls.settings()
        if name not in known:
            near = get_close_matches(name[:40], known, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"The settings are {', '.join(known)}."
            raise RulesError(f"There is no setting called {name!r:.40}. {hint}")
        return known[name]

    def changed(self, **changes: Any) -> Self:
        """Return these rules with some settings changed, along with any that follow from those and are not given."""
        for name in changes:
            self.setting(name)
        return replace(self, **(self._implied_by(changes) | changes))

    def _implied_by(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        return {}
