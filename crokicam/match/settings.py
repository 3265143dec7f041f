"""A game's rules from a preset or a mapping, however people spell them."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from crokicam.errors import CrokicamError
from crokicam.keys import plain_key
from crokicam.match.game import MatchGame, RulesT
from rules.settings import BaseRules, RulesError, Setting

_YES_OR_NO = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_TYPE_NAMES = {bool: "bool", int: "int", float: "float"}

RulesGiven = BaseRules | Mapping[str, Any] | str | None


def rules_for(game: MatchGame[RulesT], given: RulesGiven = None, over: RulesT | None = None) -> RulesT:
    """Build the game's `Rules` from a preset's name, or from settings laid over their `preset` or else `over`."""
    presets = game.presets
    default = next(iter(presets.values()))
    if isinstance(given, type(default)):
        return given
    if not isinstance(given, Mapping | str | None):
        raise CrokicamError(
            "bad_rules", f"The rules of {game.name} are given as a preset's name or a table of settings."
        )
    settings = understood(game, {"preset": given} if isinstance(given, str) else given or {})
    try:
        base = presets[default.changed(preset=settings["preset"]).preset] if "preset" in settings else over or default
        return base.changed(**settings)
    except RulesError as error:
        raise CrokicamError("bad_rules", str(error)) from None


def understood(game: MatchGame, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return settings under their proper names, with numbers and yes or no read out of text."""
    rules, plain = next(iter(game.presets.values())), {}
    for key, value in settings.items():
        if (name := plain_key(str(key))) in plain:
            raise CrokicamError("bad_rules", f"{name} is given twice.")
        try:
            plain[name] = _meant(value, rules.setting(name))
        except RulesError as error:
            raise CrokicamError("bad_rules", str(error)) from None
    return plain


def settings_of(rules: BaseRules) -> dict[str, Any]:
    return asdict(rules)


def presets_of(game: MatchGame) -> dict[str, dict[str, Any]]:
    return {name: settings_of(rules) for name, rules in game.presets.items()}


def describe(game: MatchGame) -> list[dict[str, Any]]:
    """Return each setting in plain words, for a form."""
    return [
        {
            "key": name,
            "label": setting.label,
            "help": setting.help,
            "type": "choice" if setting.choices else _TYPE_NAMES[setting.kind],
            "choices": [{"value": value, "label": label} for value, label in (setting.choices or {}).items()],
            "low": setting.low if setting.high else None,
            "high": setting.high or None,
            "disputed": setting.disputed,
        }
        for name, setting in rules_for(game).settings().items()
    ]


def _meant(value: Any, setting: Setting) -> Any:
    """Convert a typed value to its setting's type. One that makes no sense is left for the rules to refuse by name."""
    if setting.kind is bool:
        return _YES_OR_NO.get(str(value).strip().lower(), value)
    if setting.kind is str:
        return plain_key(value) if isinstance(value, str) else value
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return value
    with suppress(ValueError, OverflowError):
        # A comma is a decimal sign in a length, but could be either in a count.
        number = float(value.replace(",", ".") if isinstance(value, str) and setting.kind is float else value)
        return int(number) if setting.kind is int and number.is_integer() else number
    return value
