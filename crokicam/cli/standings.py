"""`crokicam standings`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crokicam.cli.flags import AsJson, Game
from crokicam.cli.output import complain, console, print_json, printable
from crokicam.games import DEFAULT_GAME, GAMES, game_named

if TYPE_CHECKING:
    from crokicam.games.hall import HallGame
    from crokicam.hall.cards_file import Pool
    from rules.standings import Criterion, Standing

TIE_BREAK_HELP = (
    "In order, from twenties, head-to-head, wins, points, match-points, buchholz and net-score. "
    "Each game has its usual ones."
)


def standings(
    cards: Annotated[
        Path,
        typer.Argument(
            metavar="CARDS.csv",
            help="A row for each game: player, opponent, points, opponent_points, twenties, opponent_twenties.",
        ),
    ],
    tie_break: Annotated[str | None, typer.Option(metavar="LIST", help=TIE_BREAK_HELP)] = None,
    game: Game = DEFAULT_GAME,
    rounds: Annotated[int, typer.Option(metavar="N", min=1, max=50, help="Rounds in a game, if that is fixed.")] = 4,
    meetings: Annotated[int, typer.Option(metavar="N", min=1, help="How often two entrants may meet.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Rank a pool from its score cards, or each pool of a hall's games.csv."""
    from crokicam.hall.cards_file import read_cards
    from rules import standings as ranking

    tie_breaks = None if tie_break is None else _criteria_in(tie_break)
    file = read_cards(cards, game, rounds, meetings)
    played = game_named(file.game).hall
    criteria = [played.ranked_by, *(played.tie_breaks if tie_breaks is None else tie_breaks)]
    rows = []
    for pool in file.pools:
        by_name = sorted(range(len(pool.names)), key=[name.casefold() for name in pool.names].__getitem__)
        table = ranking.standings(by_name, pool.cards, criteria, pool.byes)
        rows += [_as_json(pool, standing, criteria) for standing in table]
        if not as_json:
            _print_table(pool, table, criteria, played, file.has_tally)
        fewest, most = min(table, key=lambda each: each.games), max(table, key=lambda each: each.games)
        if fewest.games != most.games and not pool.stage:
            played_by = (f"{pool.names[each.entrant]} has played {each.games}" for each in (most, fewest))
            complain(f"Check for a missing card or a misspelt name: {' and '.join(played_by)}.")
    if as_json:
        print_json(rows)


def _criteria_in(text: str) -> list[Criterion]:
    from rules.standings import Criterion

    known = {re.sub(r"\W", "", each): each for each in Criterion if each is not Criterion.SHOOT_OUT}
    known |= {label.lower(): Criterion.TALLY for game in GAMES if (label := game_named(game).hall.tally_label)}
    names = [re.sub(r"[\W_]", "", name) for name in text.lower().split(",") if name.strip()]
    if unknown := [name for name in names if name not in known]:
        choices = ", ".join(dict.fromkeys(known.values()))
        raise typer.BadParameter(f"there is no {unknown[0]!r:.30}. Choose from {choices}.", param_hint="--tie-break")
    return [known[name] for name in names]


def _totals_shown(standing: Standing, criteria: list[Criterion]) -> dict[Criterion, float]:
    from rules.standings import Criterion

    wanted = (criteria[0], Criterion.POINTS, Criterion.TALLY, *criteria)
    totals = {criterion: standing.totals[criterion] for criterion in wanted if criterion in standing.totals}
    # A game sat out counts as an average game, which need not be whole.
    return {name: int(total) if total.denominator == 1 else round(float(total), 1) for name, total in totals.items()}


def _as_json(pool: Pool, standing: Standing, criteria: list[Criterion]) -> dict[str, str | float | None]:
    totals = {name.replace("-", "_"): total for name, total in _totals_shown(standing, criteria).items()}
    place = {"stage": pool.stage, "pool": pool.name} if pool.stage else {}
    ranked: dict[str, str | int] = {"rank": standing.rank, "name": pool.names[standing.entrant]}
    return {**place, **ranked, **totals, "games": standing.games, "decided_by": standing.decided_by}


def _print_table(pool: Pool, table: list[Standing], criteria: list[Criterion], game: HallGame, has_tally: bool) -> None:
    from rich.table import Column, Table

    from rules.standings import Criterion

    shown = [each for each in _totals_shown(table[0], criteria) if has_tally or each is not Criterion.TALLY]
    figures = (Column(heading, justify="right") for heading in ("Games", *map(game.label_of, shown)))
    out = Table(Column("Rank", justify="right"), "Name", *figures, "Decided by", box=None, pad_edge=False)
    for each in table:
        decided_by = game.label_of(each.decided_by) if each.decided_by else "Level: shoot out" * each.is_level
        totals = (str(_totals_shown(each, criteria)[criterion]) for criterion in shown)
        out.add_row(str(each.rank), printable(pool.names[each.entrant]), str(each.games), *totals, decided_by)
    if pool.stage:
        console().print(printable(", ".join(filter(None, (pool.stage, pool.name)))))
    console().print(out)
