"""`crokicam rules`: every setting, as a rules file."""

from __future__ import annotations

import json

from crokicam.cli.flags import Game
from crokicam.cli.rule_flags import HouseRules, PlayersFlag, RulesFlag, chosen_rules
from crokicam.games import DEFAULT_GAME


def rules(
    game: Game = DEFAULT_GAME, rules: RulesFlag = None, players: PlayersFlag = None, house: HouseRules = None
) -> None:
    """Print every rule setting, explained. Save the output and edit it to make a file for --rules."""
    from crokicam.store.rules_file import FILE_VERSION

    chosen = chosen_rules(game, rules, players, house)
    print("# Each line overrules the preset. Delete a line to follow the preset again.")
    print(f'version = {FILE_VERSION}\ngame = "{game}"')
    for name, setting in chosen.settings().items():
        print(f"\n# {setting.label}")
        choices = [f"{value}: {label}" for value, label in (setting.choices or {}).items()]
        for line in filter(None, (setting.help, *choices)):
            print(f"#   {line}")
        print(f"{name} = {json.dumps(getattr(chosen, name))}")
