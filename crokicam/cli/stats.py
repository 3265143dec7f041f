"""`crokicam stats`: everyone's results, one player's figures, or their shots."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from crokicam.cli.flags import GAME, AsJson
from crokicam.cli.output import complain, console, print_json, printable
from crokicam.cli.rule_flags import HomeFlag
from crokicam.cli.score_card import plain_table
from crokicam.english import counted

if TYPE_CHECKING:
    from crokicam.stats.views import PlayerFigure, PlayerList, PlayerPage, Rating, Results

# A first run on a long log says what it is doing after this long.
QUIET_S = 2.0


def stats(
    player: Annotated[str | None, typer.Argument(metavar="[PLAYER]", help="A name, or the start of one.")] = None,
    game: Annotated[str | None, GAME] = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, with one row for each shot.")] = False,
    home: HomeFlag = None,
) -> None:
    """Show the players' ratings and results, or one player's figures."""
    from crokicam.hall.nights import StoredNights
    from crokicam.stats.shot_rows import shots_csv
    from crokicam.stats.statistics import Statistics
    from crokicam.store import MatchStore

    if as_json and as_csv:
        raise typer.BadParameter("choose --json or --csv.")
    with MatchStore(home) as store:
        nights = StoredNights(store.path.parent)
        if pending := Statistics(store, QUIET_S, nights).players().pending:
            complain(f"Reading {pending:,} more results. The next run will be quick.")
        statistics = Statistics(store, nights=nights)
        chosen = None if player is None else statistics.find(player)
        if as_csv:
            # As bytes, so that names survive whatever the terminal's encoding.
            sys.stdout.buffer.writelines(shots_csv(statistics.shots(chosen, game)))
        elif chosen and as_json:
            print_json(statistics.profile(chosen.id, game).as_json())
        elif chosen:
            _print_profile(statistics.profile(chosen.id, game))
        else:
            _print_players(statistics.players(), game, as_json)


def _print_players(listed: PlayerList, game: str | None, as_json: bool) -> None:
    players = [each for each in listed.players if game is None or any(own.game == game for own in each.games)]
    if as_json:
        for player in players:
            print_json(player.as_json())
        return
    table = plain_table("Player", "Game", "Rating", "Won-lost-drawn", "Last played")
    for player in players:
        name, day = printable(player.name), (player.last_played or "")[:10]
        for standing in player.games:
            if game in (None, standing.game):
                table.add_row(name, standing.game, _rating(standing.rating), _results(standing), day)
            day = ""  # it is of the game that they played last, which comes first
        if not player.games:
            table.add_row(name)
    if table.rows:
        console().print(table)
    else:
        complain("No players yet. The names in stored matches become players.")


def _print_profile(profile: PlayerPage) -> None:
    out = console()
    standing = next((each for each in profile.games if each.game == profile.game), None)
    if standing is None:
        out.print(f"{printable(profile.name)} has played no {profile.game} matches.")
        return
    out.print(f"{printable(profile.name)}, {profile.game}: {_results(standing)}, rating {_rating(standing.rating)}\n")
    if club := profile.club:
        tally = "" if club.tally is None else f", {profile.tally_label} {club.tally:,}"
        out.print(f"Club nights {club.nights:,}, games {club.games:,}, points {club.points:,}{tally}\n")
    table = plain_table("Figure", "Value", "Out of", "Trend", "Others", "Usual")
    for figure in profile.figures:
        basis = counted(figure.count, figure.basis)
        usual = _value(figure, figure.usual.value) if figure.usual else ""
        others = "" if figure.others is None else _value(figure, figure.others)
        table.add_row(figure.label, _value(figure, figure.value), basis, figure.trend or "", others, usual)
    out.print(table)
    for finding in filter(None, (each.finding for each in profile.maps)):
        out.print(f"\n{finding.sentence} {finding.evidence}")
    if profile.head_to_head:
        table = plain_table("Against", "Won-lost-drawn")
        for opponent in profile.head_to_head:
            table.add_row(printable(opponent.name), _results(opponent))
        out.print("", table)
    for match in profile.waiting:
        complain(f"Match {match.id[:8]} is left out until someone says who played which colour.")


def _value(figure: PlayerFigure, value: float | None) -> str:
    if value is None:
        return "unknown"
    number = format(value, {"rate": ".0%", "mean": ".1f"}.get(figure.kind, ".0f"))
    return f"{number} {figure.unit}".strip()


def _rating(rating: Rating | None) -> str:
    return "none" if rating is None else f"{rating.value}{' (provisional)' if rating.provisional else ''}"


def _results(results: Results) -> str:
    return f"{results.won}-{results.lost}-{results.drawn}"
