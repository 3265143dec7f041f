"""A game's rules from a preset, a mapping or a TOML file, however people spell them."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from crokicam.errors import CrokicamError
from crokicam.games import GAMES
from crokicam.match.game import match_game
from crokicam.store.text import read_text
from rules.settings import BaseRules, RulesError, Setting

FILE_VERSION = 1
FILE_LIMIT_BYTES = 64 * 1024

_YES_OR_NO = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_TYPE_NAMES = {bool: "bool", int: "int", float: "float"}
# A line whose value TOML would refuse, but whose meaning is plain: True, Yes, tournament, 1,5, or curly quotes.
_LOOSE_LINE = re.compile(r"""^(\s*[\w "'-]+?)\s*=\s*[\u2018\u201c]?([\w.,+ -]+?)[\u2019\u201d]?\s*(#.*)?$""")

RulesGiven = BaseRules | Mapping[str, Any] | str | None


def rules_for(game: str, given: RulesGiven = None, over: BaseRules | None = None) -> Any:
    """The game's `Rules`, from a preset's name or from settings laid over their `preset`, or else over `over`."""
    presets = match_game(game).presets
    default = next(iter(presets.values()))
    if isinstance(given, type(default)):
        return given
    if not isinstance(given, Mapping | str | None):
        raise CrokicamError("bad_rules", f"The rules of {game} are given as a preset's name or a table of settings.")
    settings = understood(game, {"preset": given} if isinstance(given, str) else given or {})
    try:
        base = presets[default.changed(preset=settings["preset"]).preset] if "preset" in settings else over or default
        return base.changed(**settings)
    except RulesError as error:
        raise CrokicamError("bad_rules", str(error)) from None


def understood(game: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings under their proper names, with numbers and yes or no read out of text."""
    rules, plain = next(iter(match_game(game).presets.values())), {}
    for key, value in settings.items():
        if (name := _plain(str(key))) in plain:
            raise CrokicamError("bad_rules", f"{name} is given twice.")
        try:
            plain[name] = _meant(value, rules.setting(name))
        except RulesError as error:
            raise CrokicamError("bad_rules", str(error)) from None
    return plain


def read_settings(game: str, path: Path) -> dict[str, Any]:
    """The settings that a rules file gives, checked."""
    text = read_text(path, FILE_LIMIT_BYTES, "rules file")
    try:
        settings = understood(game, _settings_in(text, game))
        rules_for(game, settings)
    except CrokicamError as error:
        raise CrokicamError(error.kind, f"{path}: {error.message}") from None
    return settings


def settings_of(rules: BaseRules) -> dict[str, Any]:
    return asdict(rules)


def presets_of(game: str) -> dict[str, dict[str, Any]]:
    return {name: settings_of(rules) for name, rules in match_game(game).presets.items()}


def describe(game: str) -> list[dict[str, Any]]:
    """Each setting in plain words, for a form."""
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


def _settings_in(text: str, game: str) -> dict[str, Any]:
    """A file's settings for one game: those at the top, then those under the game's own heading."""
    try:
        table = tomllib.loads("\n".join(map(_as_toml, text.splitlines())))
    except (ValueError, RecursionError) as error:
        raise CrokicamError("bad_rules", f"This is not TOML: {error}. Write one `setting = value` a line.") from None
    if not text.strip():
        raise CrokicamError("bad_rules", "It is empty. `crokicam rules` prints a file to start from.")
    settings = {key: value for key, value in table.items() if _plain(key) not in (*GAMES, "version", "game")}
    for key, value in table.items():
        if _plain(key) == "version" and str(value).strip() not in (f"{FILE_VERSION}", f"{FILE_VERSION}.0"):
            raise CrokicamError("bad_rules", f"Its version is {value!s:.20}; this crokicam reads {FILE_VERSION}.")
        if _plain(key) == "game" and _plain(str(value)) != game:
            raise CrokicamError("bad_rules", f"These rules are for {value!s:.20}, not {game}. Check --game.")
        if _plain(key) in GAMES and not isinstance(value, dict):
            raise CrokicamError("bad_rules", f"{key} must be a heading, written [{_plain(key)}].")
        if _plain(key) == game:
            own = set(map(_plain, value))
            settings = {name: each for name, each in settings.items() if _plain(name) not in own} | value
    headings = [_plain(key) for key in table if _plain(key) in GAMES]
    if headings and game not in headings and not settings:
        raise CrokicamError("bad_rules", f"These rules are for {headings[0]}, not {game}. Check --game.")
    return settings


def _as_toml(line: str) -> str:
    line = line.replace("\u00a0", " ")
    with suppress(ValueError):
        tomllib.loads(line)
        return line
    # A long line is no setting, and the pattern would be slow to say so.
    loose = _LOOSE_LINE.match(" ".join(line.partition("#")[0].split())[:200])
    return f'"{loose[1].strip(chr(34) + chr(39))}" = "{loose[2]}"' if loose else line


def _plain(word: str) -> str:
    word = re.sub(r"[\s-]+", "_", word.strip().lower())
    return word.replace("center", "centre").replace("color", "colour").replace("disks", "discs")


def _meant(value: Any, setting: Setting) -> Any:
    """The value that was meant. One that makes no sense is left as it is, for the rules to refuse by name."""
    if setting.kind is bool:
        return _YES_OR_NO.get(str(value).strip().lower(), value)
    if setting.kind is str:
        return _plain(value) if isinstance(value, str) else value
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return value
    with suppress(ValueError, OverflowError):
        # A comma is a decimal sign in a length, but could be either in a count.
        number = float(value.replace(",", ".") if isinstance(value, str) and setting.kind is float else value)
        return int(number) if setting.kind is int and number.is_integer() else number
    return value
