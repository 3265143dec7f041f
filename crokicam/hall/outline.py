"""The formats that an organiser can choose, and what each will cost in games and time."""

from __future__ import annotations

from pydantic import JsonValue

from crokicam.english import counted
from crokicam.games import game_named
from crokicam.hall.decisions import Alternative
from crokicam.hall.settings import ROTATION_LIMIT, StagePlan
from crokicam.hall.tournament import Tournament
from crokicam.hall.views import GameChoices, LengthView
from rules.standings import Criterion

# To hand in cards and change boards.
MINUTES_BETWEEN_GAMES = 2
MOST_ALTERNATIVES = 3
EXPORTS = {"results.html": "One web page", "standings.csv": "Standings, as CSV", "games.csv": "Every game, as CSV"}


def choices_for(name: str) -> GameChoices:
    """List what an organiser can choose for an event of this game."""
    game = game_named(name).hall
    usual_rules = game.rules("tournament", next(iter(game.lengths)), players=2, needs_winner=False)
    lengths = (
        LengthView(id=id, label=each.label, minutes=each.minutes, is_for_knockouts=each.is_for_knockouts)
        for id, each in game.lengths.items()
    )
    left_out = {game.ranked_by, Criterion.SHOOT_OUT, *(() if game.tally_label else [Criterion.TALLY])}
    return GameChoices(
        label=name.capitalize(),
        lengths=tuple(lengths),
        knockout_length=game.knockout_length,
        ranked_by=game.label_of(game.ranked_by),
        tie_breaks=game.tie_breaks,
        criteria={each: game.label_of(each) for each in Criterion if each not in left_out},
        is_usually_swiss=game.is_usually_swiss,
        can_share_rounds=game.unplayed_points(usual_rules, rounds_played=0) > 0,
        exports=EXPORTS | {file_name: notation.label for file_name, notation in game.notations.items()},
    )


def lasting(rotations: int, plan: StagePlan) -> str:
    """Say how long so many rotations take, such as "about 2 h 20 min". Empty if they have no time limit."""
    if not plan.minutes:
        return ""
    hours, minutes = divmod(5 * max(round(rotations * (plan.minutes + MINUTES_BETWEEN_GAMES) / 5), 1), 60)
    return " ".join(["about", *(f"{amount} {unit}" for amount, unit in ((hours, "h"), (minutes, "min")) if amount)])


def outline(tournament: Tournament) -> list[str]:
    """Describe a tournament that has just been drawn."""
    settings, stage, plan = tournament.settings, tournament.stage, tournament.plan
    field, seats = len(tournament.entrants), _seats(tournament)
    noun = "pair" if settings.teams == "doubles" else "player"
    seating = f"{counted(field, noun)} on {counted(len(tournament.sitting.fixtures), 'board')}"
    is_anyone_waiting = field > seats and not plan.is_knockout
    notes = [seating + (f", with {field - seats} sitting out at a time." if is_anyone_waiting else ".")]
    if not plan.is_knockout:
        rotations = plan.rounds if plan.kind == "swiss" else len(stage.sittings)
        taken = rotations * seats
        shares = [len(group) - 1 for group in stage.groups] if plan.has_pools else [taken // field, -(-taken // field)]
        each, time = " or ".join(map(str, sorted(set(shares)))), lasting(rotations, plan)
        games = f"Each plays {each} game{'s' * (each != '1')}" if min(shares) else f"{field - taken} get no game at all"
        notes.append(f"{games}, in {time}." if time else f"{games}.")
    if _is_short_of_boards(tournament):
        notes.append(f"For all to play at once, it takes {field // settings.entrants_per_game} boards.")
    return notes + [_later_stage(settings.stage_name(at), later) for at, later in enumerate(settings.stages) if at]


def longer_formats(tournament: Tournament) -> list[Alternative]:
    """Offer more rotations, where so few play at a time that the number chosen gives each hardly a game."""
    if not _is_short_of_boards(tournament):
        return []
    settings, plan = tournament.settings, tournament.plan
    field, seats = len(tournament.entrants), _seats(tournament)
    alternatives = []
    for games in range(plan.rounds * seats // field + 1, plan.rounds + 1):
        rotations = -(-games * field // seats)
        if rotations <= ROTATION_LIMIT:
            parts = f"{counted(games, 'game')} each", f"{rotations} rotations", lasting(rotations, plan)
            longer = settings.but(stages=(plan.but(rounds=rotations), *settings.stages[1:]))
            fields: dict[str, JsonValue] = {"settings": longer.model_dump(mode="json")}
            alternatives.append(Alternative(label=", ".join(filter(None, parts)), fields=fields))
    return alternatives[:MOST_ALTERNATIVES]


def _seats(tournament: Tournament) -> int:
    return len(tournament.sitting.fixtures) * tournament.settings.entrants_per_game


def _is_short_of_boards(tournament: Tournament) -> bool:
    """Whether most of a Swiss field waits at any time, or some never play for want of a board."""
    plan, field, seats = tournament.plan, len(tournament.entrants), _seats(tournament)
    could_seat_more = field - seats >= tournament.settings.entrants_per_game
    return plan.kind == "swiss" and could_seat_more and (2 * seats < field or plan.rounds * seats < field)


def _later_stage(name: str, plan: StagePlan) -> str:
    who = f"the top {plan.top}" if plan.top else "everyone"
    return f"Then: {name}, for {who}{' of each pool' * (plan.kind == 'knockout' and plan.each_pool)}."
