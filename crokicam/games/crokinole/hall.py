"""Crokinole at a club night or tournament."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from importlib.metadata import version
from typing import ClassVar

from pydantic import JsonValue

from crokicam.games.hall import HallGame, Length, Notation, PlayedGame
from rules import crokinole
from rules.crokinole import card
from rules.crokinole.settings import ROUND_POINTS
from rules.series import Pair, leader
from rules.standings import Criterion

# The most that any rules give a side, in singles or doubles.
MOST_DISCS_EACH = 12


def _batch(event: str, games: Iterable[PlayedGame]) -> JsonValue:
    """Writes an event's games as a Crokinole Match Notation batch."""
    from crokicam.games.crokinole.match import notation

    def match(game: PlayedGame) -> JsonValue:
        assert isinstance(game.rules, crokinole.Rules)
        # The notation has no place for a card's totals, so a game with no rounds has only its winner.
        rounds: list[JsonValue] = []
        for played in game.rounds:
            known = {name: pair for name, pair in (("scores", played.totals), ("twenties", played.twenties)) if pair}
            rounds.append({"winner": leader(played.awarded), **{name: [*pair] for name, pair in known.items()}})
        return {
            "date": game.ended_at,
            "format": "singles" if game.rules.players == 2 else "doubles",
            "teams": [{"players": [{"name": name} for name in side]} for side in game.players],
            **notation.game_format(game.rules),
            "winner": game.winner,
            "games": rounds,
        }

    return {
        "cmn": notation.VERSION,
        "batch": True,
        "event": {"name": event},
        "source": {"app": "crokicam", "version": version("crokicam")},
        "matches": [
            {"id": game.id, "event": {"name": event, "round": game.occasion}, "match": match(game)} for game in games
        ],
    }


class CrokinoleHall(HallGame[crokinole.Rules]):
    round_word = "round"
    has_twenties = True
    ranked_by = Criterion.POINTS
    tie_breaks = (Criterion.TWENTIES, Criterion.HEAD_TO_HEAD)
    is_bye_a_win = False
    lengths: ClassVar[Mapping[str, Length]] = {
        "4-rounds": Length("4 rounds", {"rounds": 4}, (8, 14)),
        "2-rounds": Length("2 rounds", {"rounds": 2}, (4, 7)),
        **{f"race-to-{points}": Length(f"Race to {points}", {"target": points}) for points in (5, 7, 9, 11)},
        "best-of-3": Length("Best of three games", {"rounds": 4, "best_of": 3}),
    }
    knockout_length = "race-to-9"
    shoot_out = "Count each one's 20s from 12 open shots."
    notations: ClassVar[Mapping[str, Notation]] = {"results.cmn.json": Notation("Crokinole Match Notation", _batch)}

    def paper_rules(self, rounds: int) -> crokinole.Rules:
        return crokinole.TOURNAMENT.changed(rounds=rounds, discs_singles=MOST_DISCS_EACH)

    def rules(self, preset: str, length: str, players: int, needs_winner: bool) -> crokinole.Rules:
        usual = crokinole.CASUAL if preset == crokinole.CASUAL.preset else crokinole.TOURNAMENT
        settings = self.lengths[length].settings
        return usual.changed(scoring="round_points", players=players, extra_rounds=needs_winner, **settings)

    def card_fault(
        self, rules: crokinole.Rules, points: Pair, twenties: Pair, may_end_early: bool = False
    ) -> str | None:
        return card.card_fault(rules, points, twenties, may_end_early)

    def round_fault(self, rules: crokinole.Rules, awarded: Pair, twenties: Pair) -> str | None:
        if awarded not in card.ROUND_AWARDS:
            return "A round gives 2 points to its winner, or 1 to each side."
        return f"Each side has {rules.shots_each} shots in a round." if max(twenties) > rules.shots_each else None

    def most_for_round(self, rules: crokinole.Rules) -> int:
        return ROUND_POINTS

    def forfeit_points(self, rules: crokinole.Rules) -> int:
        return rules.target or ROUND_POINTS * rules.rounds

    def unplayed_points(self, rules: crokinole.Rules, rounds_played: int) -> int:
        return max(rules.rounds - rounds_played, 0) * ROUND_POINTS // 2

    def time_rule(self, shares_unplayed: bool) -> str:
        rest = (
            " Each round not started gives both sides 1 point."
            if shares_unplayed
            else " Rounds not started give nothing."
        )
        return "Play one more shot if it evens the count, and score the board as it stands." + rest


GAME = CrokinoleHall()
