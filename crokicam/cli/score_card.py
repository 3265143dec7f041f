"""A match in words, for the terminal."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from crokicam.cli.output import console, printable
from rules.series import added

if TYPE_CHECKING:
    from rich.table import Table

    from crokicam.match import MatchState

_ENDINGS = {"time_up": " on time", "conceded": ", as the other side conceded"}


def print_score_card(state: MatchState, shots: bool = False) -> None:
    """Print each round, the result, each side's figures and what needs checking. `shots` adds every shot."""
    out, word = console(), state.game.round_word.capitalize()
    form = "doubles" if state.rules.players == 4 else "singles"
    out.print(printable(f"{state.name_of(0)} v {state.name_of(1)}"), style="bold", soft_wrap=True)
    particulars = (f"{state.game.name.capitalize()}, {state.rules.preset} {form}", local_time(state), state.board)
    out.print(printable(" | ".join(filter(None, particulars))), soft_wrap=True)
    for played in state.rounds if shots else ():
        if played.shots:
            out.print(f"\n{state.label_of(played)}", style="bold")
        for shot in played.shots:
            out.print(shot_line(state, shot.id), soft_wrap=True)
    out.print()
    if state.rounds:
        out.print(_rounds_table(state, word), "")
        if (figures := _stats_table(state)).rows:
            out.print(figures, "")
    out.print(result_line(state), style="bold", soft_wrap=True)
    for asked in state.questions:
        question, about = asked.question, f", shot {asked.shot}" if asked.shot else ""
        taken = question.choices[min(question.applied, len(question.choices) - 1)].label
        label = state.label_of(state.round(asked.round) or state.play)
        about += f", {state.name_of(asked.team)}" if asked.team is not None else ""
        out.print(printable(f"? {label}{about}: {question.text} Scored as: {taken}"), soft_wrap=True)
    for warning in state.warnings:
        out.print(printable(f"! {warning.message}"), soft_wrap=True)


def shot_line(state: MatchState, shot_id: int) -> str:
    shot = state.shot(shot_id)
    if shot is None:
        return f"Shot {shot_id} was removed."
    time = ""
    if shot.time_s is not None:
        minutes, tenths = divmod(round(shot.time_s * 10), 600)
        time = f"{minutes}:{tenths / 10:04.1f}"
    notes = "".join(f" [{flag.replace('_', ' ')}]" for flag in shot.flags)
    width = max(len(state.name_of(team)) for team in (0, 1))
    name = state.name_of(shot.team)
    return printable(f"{shot.id:>3} {time:>7}  {name:<{width}}  {shot.outcome:>7}  {shot.reason}{notes}")


def result_line(state: MatchState) -> str:
    is_series = state.rules.best_of > 1 or any(played.game > 1 for played in state.rounds)
    in_games = is_series and state.is_over and any(state.games_won)
    score, unit = (state.games_won, " in games") if in_games else (state.score, "")
    if state.winner is not None:
        how, figures = _ENDINGS.get(state.ended or "", ""), _dashed(score[:: -1 if state.winner else 1])
        # A match that was conceded or declared is not won by its score, which may favour the loser.
        by_score = f": {figures}{unit}" if score[state.winner] > score[1 - state.winner] else ""
        return printable(f"{state.name_of(state.winner)} won{how}{by_score}.")
    lead = {"finished": "Drawn", "abandoned": "Abandoned", "practice": "Practice"}.get(state.status, "Unfinished")
    games = f", and {_dashed(state.games_won)} in games" if is_series and not unit else ""
    return f"{lead}: {_dashed(score)}{unit}{games}."


def local_time(state: MatchState) -> str:
    from datetime import datetime

    try:
        return datetime.fromisoformat(state.started).astimezone().strftime("%Y-%m-%d %H:%M")
    except (ValueError, OverflowError, OSError):
        return state.started


def plain_table(*headings: str) -> Table:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in headings:
        table.add_column(printable(heading), overflow="fold")
    return table


def _dashed(pair: tuple[int, ...]) -> str:
    return "-".join(map(str, pair))


def _heading(state: MatchState, key: str) -> str:
    return state.game.headings.get(key, key.replace("_", " ").capitalize())


def _rounds_table(state: MatchState, word: str) -> Table:
    has_games = state.rules.best_of > 1 or state.rounds[-1].game > 1
    tallies = state.play.tallies()
    table = plain_table(*["Game"] * has_games, word, *(_heading(state, key) for key in tallies), "Score", "")
    results = {game.number: game for game in state.games if game.complete and has_games}
    for number, rounds in groupby(state.rounds, key=lambda played: played.game):
        score = (0, 0)
        for played in rounds:
            score = added(score, played.awarded)
            note = played.why_not_counted or ("" if played.complete else "unfinished")
            figures = (_dashed(pair) if pair else "?" for pair in played.tallies().values())
            table.add_row(*[str(number)] * has_games, str(played.number), *figures, _dashed(score), note)
        if game := results.get(number):
            result = "Drawn" if game.winner is None else printable(f"Won by {state.name_of(game.winner)}")
            table.add_row(str(number), "Total", *[""] * len(tallies), _dashed(game.score), result, style="bold")
        table.add_section()
    return table


def _stats_table(state: MatchState) -> Table:
    first, second = state.stats()
    table = plain_table("", state.name_of(0), state.name_of(1))
    for key in first:
        if first[key] or second[key]:
            table.add_row(_heading(state, key), str(first[key] or 0), str(second[key] or 0))
    return table
