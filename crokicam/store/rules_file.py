"""House rules from a TOML file."""

from __future__ import annotations

import configparser
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from crokicam.errors import CrokicamError
from crokicam.games import GAMES
from crokicam.keys import plain_key
from crokicam.match.game import MatchGame
from crokicam.match.settings import rules_for, understood
from crokicam.text import read_text

FILE_VERSION = 1
FILE_LIMIT_BYTES = 64 * 1024
# No setting is this long, and the parser's memory grows with the square of a dotted key's length.
LINE_LIMIT = 300
_QUOTES = " \"'\u2018\u2019\u201c\u201d"
_TOP = "above any heading"


def read_settings(game: MatchGame, path: Path) -> dict[str, Any]:
    """Return the settings that a rules file gives, checked."""
    text = read_text(path, FILE_LIMIT_BYTES, "rules file")
    try:
        settings = understood(game, _settings_in(text, game.name))
        rules_for(game, settings)
    except CrokicamError as error:
        raise CrokicamError(error.kind, f"{path}: {error.message}") from None
    return settings


def _settings_in(text: str, game: str) -> dict[str, Any]:
    """Return a file's settings for one game: those at the top, then those under the game's own heading."""
    table = _table_in(text)
    if not text.strip():
        raise CrokicamError("bad_rules", "It is empty. `crokicam rules` prints a file to start from.")
    settings = {key: value for key, value in table.items() if plain_key(key) not in (*GAMES, "version", "game")}
    for key, value in table.items():
        if plain_key(key) == "version" and str(value).strip() not in (f"{FILE_VERSION}", f"{FILE_VERSION}.0"):
            raise CrokicamError("bad_rules", f"Its version is {value!s:.20}; this crokicam reads {FILE_VERSION}.")
        if plain_key(key) == "game" and plain_key(str(value)) != game:
            raise CrokicamError("bad_rules", f"These rules are for {value!s:.20}, not {game}. Check --game.")
        if plain_key(key) in GAMES and not isinstance(value, dict):
            raise CrokicamError("bad_rules", f"{key} must be a heading, written [{plain_key(key)}].")
        if plain_key(key) == game:
            own = set(map(plain_key, value))
            settings = {name: each for name, each in settings.items() if plain_key(name) not in own} | value
    headings = [plain_key(key) for key in table if plain_key(key) in GAMES]
    if headings and game not in headings and not settings:
        raise CrokicamError("bad_rules", f"These rules are for {headings[0]}, not {game}. Check --game.")
    return settings


def _table_in(text: str) -> dict[str, Any]:
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > LINE_LIMIT and not line.lstrip().startswith("#"):
            raise CrokicamError("bad_rules", f"Line {number} is too long. The limit is {LINE_LIMIT} characters.")
    text = text.replace("\u00a0", " ")  # an error could not show a no-break space
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        with suppress(configparser.Error):
            return _unquoted_table_in(text)
        advice = 'Write one setting a line: preset = "tournament", best_of = 3.'
        raise CrokicamError("bad_rules", f"This is not TOML: {error}. {advice}") from None


def _unquoted_table_in(text: str) -> dict[str, Any]:
    """Read a file whose words are bare or in curly quotes, as version 1 allows. Such a file is INI, and not TOML."""
    parser = configparser.ConfigParser(delimiters="=", interpolation=None, default_section="")
    parser.read_file([f"[{_TOP}]", *(line.partition("#")[0].strip() for line in text.splitlines())])
    tables = {
        heading.strip(_QUOTES): {key.strip(_QUOTES): value.strip(_QUOTES) for key, value in parser.items(heading)}
        for heading in parser.sections()
    }
    return tables.pop(_TOP) | tables
