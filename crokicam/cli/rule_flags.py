"""The flags that choose the rules, the players and the data folder, for every command that scores a match."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from crokicam.errors import CrokicamError
from crokicam.games import game_named


def _two_or_four(players: int | None) -> int | None:
    if players not in (None, 2, 4):
        raise typer.BadParameter("choose 2 for singles or 4 for doubles.")
    return players


RulesFlag = Annotated[
    str | None,
    typer.Option("--rules", metavar="casual|tournament|FILE", help="A preset, or a TOML file of house rules."),
]
PlayersFlag = Annotated[
    int | None, typer.Option("--players", metavar="2|4", callback=_two_or_four, help="Singles or doubles.")
]
HouseRules = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A house rule, such as target=50. `crokicam rules` lists them."),
]
NamesFlag = Annotated[
    list[str] | None,
    typer.Option("--side", metavar="NAME", help="A side's name, or 'NAME & NAME'. Give the side that starts first."),
]
HomeFlag = Annotated[
    Path | None,
    typer.Option("--home", metavar="DIR", help="The data folder, in place of CROKICAM_HOME or the usual one."),
]


def given_settings(game: str, rules: str | None, players: int | None, house: list[str] | None) -> dict[str, Any]:
    """Return only the settings that the flags give, checked. Flags overrule a rules file."""
    from crokicam.match.settings import presets_of, rules_for, understood
    from crokicam.store.rules_file import read_settings

    part = game_named(game).match
    settings: dict[str, Any] = {}
    if rules is not None and rules.strip().lower() in presets_of(part):
        settings["preset"] = rules.strip().lower()
    elif rules is not None:
        path = Path(rules).expanduser()
        if not path.suffix and len(path.parts) <= 1 and not path.is_file():
            raise typer.BadParameter(f"choose {', '.join(presets_of(part))} or a TOML file.", param_hint="--rules")
        settings = read_settings(part, path)
    try:
        for rule in house or ():
            key, equals, value = rule.partition("=")
            if not equals:
                raise CrokicamError("bad_rules", f"write it as KEY=VALUE, such as target=50, not {rule!r:.40}.")
            settings |= understood(part, {key: value})
        settings |= {"players": players} if players else {}
        rules_for(part, settings)
    except CrokicamError as error:
        raise typer.BadParameter(error.message, param_hint="--set") from None
    return settings


def chosen_rules(game: str, rules: str | None, players: int | None, house: list[str] | None) -> Any:
    from crokicam.match.settings import rules_for

    return rules_for(game_named(game).match, given_settings(game, rules, players, house))


def chosen_names(sides: list[str] | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    names = [tuple(filter(None, map(str.strip, side.split("&")))) for side in sides or ()]
    if len(names) > 2 or any(len(players) > 2 for players in names):
        raise typer.BadParameter("there are two sides, of one or two players each.", param_hint="--side")
    first, second, *_ = (*names, (), ())
    return first, second
