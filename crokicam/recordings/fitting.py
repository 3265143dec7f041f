"""Suggests the rules that a recording's play fits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from crokicam.english import counted
from crokicam.evening.finder import Finder
from crokicam.evening.flicks import quarter_of
from crokicam.games import game_named
from crokicam.match import Match, MatchState
from crokicam.match.rounds import Flag
from crokicam.match.settings import rules_for, settings_of
from crokicam.recordings.evenings import Evening, Suggestion, observations_path
from crokicam.recordings.observations import read_observations
from rules.settings import BaseRules

# The first match is tried as far as this many observations, which is three or four rounds.
TRIED_OBSERVATIONS = 160
# A round that ends where the rules do not end it counts as this many shots that went against them.
ROUND_MISFIT = 3
# Other rules must explain this many more.
LEAST_GAIN = 2
# A seat is taken if this share of the shots come from it.
SEAT_SHARE = 0.15


def suggestion_for(home: Path, evening: Evening, matches: Iterable[Match]) -> Suggestion | None:
    """Return rules that fit a recording's matches better than those in use, if any do."""
    states = [match.state for match in matches if not match.state.can_bring_back]
    return _better_preset(home, evening) or _shorter_games(states)


def _shorter_games(states: Sequence[MatchState]) -> Suggestion | None:
    """Suggest a limit on rounds, if several matches all stopped unfinished after the same number of whole ones."""
    counts = {len(state.rounds) for state in states}
    stop_short = all(state.winner is None and state.shown.complete and state.shown.game == 1 for state in states)
    if len(states) < 2 or len(counts) > 1 or not stop_short:
        return None
    (count,), rules, word = counts, settings_of(states[0].rules), states[0].game.round_word
    limit = f"{word}s"  # the setting's name, in a game that has one
    if rules.get(limit, count) == count:
        return None
    return Suggestion(rules=rules | {limit: count}, reason=f"Each match had {counted(count, word)}.")


def _better_preset(home: Path, evening: Evening) -> Suggestion | None:
    """Referee the start of the first match under each preset, and return the one that fits clearly best."""
    part = next((part for part in evening.now.parts if not part.is_warm_up), None)
    if part is None:
        return None
    game = game_named(evening.game)
    every = (each.observation for each in read_observations(observations_path(home, evening.id)))
    tried = list(islice((each for each in every if each.before.time_s >= part.spans[0][0]), TRIED_OBSERVATIONS))

    def played_under(rules: BaseRules) -> MatchState:
        """Return the first match. Rules that fit may show that it began with a warm-up."""
        finder = Finder(game.referee, lambda _: Match.start(game.match, rules, play_on=True))
        return next(stretch.match.state for stretch in finder.all_in(tried) if not stretch.is_warm_up)

    used = rules_for(game.match, evening.now.rules)
    state = played_under(used)
    players = _players_in(state)
    best, least = used.changed(players=players), _misfit(state) - LEAST_GAIN + 1
    reasons = [f"Shots came from {'four' if players == 4 else 'two'} sides of the board."] * (players != used.players)
    if reasons:
        least = _misfit(played_under(best)) - LEAST_GAIN + 1
    for preset in game.match.presets.values():
        rules = preset.changed(players=players)
        if least > 0 and rules != best and (misfit := _misfit(fitted := played_under(rules))) < least:
            best, least = rules, misfit
            reasons.append(_reason(state, fitted))
    return Suggestion(rules=settings_of(best), reason=" ".join(reasons)) if reasons else None


def _players_in(state: MatchState) -> int:
    """Count the seats of the first round. With too few shots to tell, the rules are believed."""
    quarters = Counter(quarter_of(shot) for played in state.rounds[:1] for shot in played.shots if shot.start_mm)
    seats = sum(count >= SEAT_SHARE * quarters.total() for count in quarters.values())
    return seats if seats in (2, 4) and quarters.total() * SEAT_SHARE > 1 else state.rules.players


def _misfit(state: MatchState) -> int:
    """Count the times that the players did otherwise than the rules say."""
    shots = state.all_shots()
    against = sum(Flag.OUT_OF_TURN in shot.flags or Flag.OVERRULED in shot.flags for shot in shots)
    cut_short = sum(played.complete and not played.is_played_out for played in state.rounds)
    return against + ROUND_MISFIT * (cut_short + any(warning.kind == "after_round" for warning in state.warnings))


def _reason(used: MatchState, fitted: MatchState) -> str:
    whole = [[len(played.shots) for played in state.rounds if played.is_played_out] for state in (used, fitted)]
    if len(set(whole[1])) == 1 and whole[0][:1] != whole[1][:1] and len(used.rounds) > 1:
        return f"Each {used.game.round_word} had {whole[1][0]} shots."
    return "The players took their turns, and took pieces off, as those rules say."
