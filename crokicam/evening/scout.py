"""Says where the match that is being refereed really began, and where it ended, live or in a recording.

One referee rules on the play. When the likeliest division of its flicks into rounds and warm-ups disagrees with that
being one match, the scout calls a restart, and a new referee takes over from there on the observations that it holds.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from crokicam.evening.costs import COSTS, PRACTICE_COSTS
from crokicam.evening.flicks import FlickReader, Interval, SeenFlick, in_play
from crokicam.evening.other_pieces import OtherPieces
from crokicam.evening.refereeing import Refereeing
from crokicam.evening.spells import Divider, Kind, Spell
from crokicam.match import Match, MatchState
from crokicam.match.events import RoundTotals
from crokicam.match.rounds import Round
from crokicam.match.state import Status
from crokicam.referee import RefereeGame
from crokicam.referee.memory import Memory
from vision.observation import Observation

# How many shots in turn it takes to move a match's start, and to end a match that the rules have not ended.
SHOTS_TO_MOVE_A_START, SHOTS_TO_END_A_MATCH = 4, 10
# A spell is settled at the latest when this many have followed it.
MOST_SPELLS_IN_DOUBT = 3
# Few players take longer over a shot.
SLOW_TURN_S = 15.0


@dataclass(frozen=True)
class Restart:
    """Where a new referee must take over. Times are those of readings of the board."""

    start_s: float
    end_s: float | None = None  # where the match so far ends; None if it has only been given the wrong start
    shots: int = 0  # in turn since the start, once both sides have shot
    follows_break: bool = False
    has_other_pieces: bool = False
    last_round: Kind | None = None  # whether the match that ends had finished its last round or given it up, if known

    @property
    def is_a_move(self) -> bool:
        """Whether it is the same match, with another start."""
        return self.end_s is None and not self.has_other_pieces


class Scout:
    """Watches one match for a restart.

    `note` each observation once it has been ruled on. Then, while there is a `restart`, `follow` it.
    `played_length` is that of an earlier scout of the same play.
    """

    def __init__(self, game: RefereeGame, match: Match, most_held: int, played_length: int | None = None) -> None:
        self._game = game
        self.held = deque[Observation](maxlen=most_held)  # those that may yet be ruled on again
        self._is_practice = match.state.status is Status.PRACTICE
        self._is_untrimmed = False  # there has been something besides one match
        self._has_gone_back = False
        self._passed_over: list[SeenFlick] = []  # the warm-up before the match's start
        self._begin(match, -math.inf, Interval(unseen=0 if self._is_practice else math.inf), played_length)

    def _begin(self, match: Match, start_s: float, first: Interval, played_length: int | None) -> None:
        game, rules = self._game, match.state.rules
        presets = (game.round_length(preset.changed(players=rules.players)) for preset in match.game.presets.values())
        costs = PRACTICE_COSTS if self._is_practice else COSTS
        self._divider = Divider(costs, game.round_length(rules), frozenset(filter(None, presets)), played_length)
        self._reader, self._other_pieces = FlickReader(game, match, first), OtherPieces(game)
        self._start_s = start_s
        self._unruled_s = math.inf  # the match was closed before the play from this time
        self.settled_s = -math.inf  # the play before this is certain to be part of the match
        self._flicks: tuple[SeenFlick, ...] = ()  # the play since then
        self._spells: tuple[Spell, ...] = ()

    @property
    def has_a_match(self) -> bool:
        """Whether the play since the last restart is more than a warm-up or the first few shots of a round."""
        return self._is_begun or self._is_real(self._spells)

    @property
    def played_length(self) -> int | None:
        """How many shots the last round that is certain had."""
        return self._divider.played_length

    @property
    def _is_begun(self) -> bool:
        return self.settled_s > -math.inf

    def note(self, observation: Observation, match: Match, memory: Memory) -> None:
        while self.held and self.held[0].before.time_s < self.settled_s:
            self.held.popleft()
        self.held.append(observation)
        self._note(self.held, match, memory)

    def restart(self, match: Match, is_final: bool = False) -> Restart | None:
        """Return the restart that the play calls for, if any. `is_final` says that there will be no more of it."""
        is_final |= _is_closed(match)
        self._divide(match, is_final)
        if (bare_s := self._other_pieces.since_s) is not None and bare_s > self._start_s:
            return self._for_other_pieces(match.state, max(bare_s, self.settled_s))
        if self._is_practice:
            last = self._spells[-1] if self._spells else None
            if last and last.kind is Kind.ROUND and last.flicks[0].is_fresh:
                return self._from(match.state, last)
            return None
        if not self._is_begun and self._spells:
            first = next((spell for spell in self._spells if spell.kind is not Kind.WARM_UP), None)
            own = next((flick for flick in self._flicks if flick.start_s >= self._start_s), None)
            if first is None or first.flicks[0] != own:  # nothing can end or be settled until the start is right
                return first and self._moved_to(match.state, first, is_final)
        return self._end_or_settle(match, is_final)

    def follow(self, restart: Restart, successor: Refereeing) -> None:
        """Have a new referee rule on the play since a restart, and watch its match from now on."""
        is_a_move = restart.is_a_move
        # Rulings differ with the start, so a start that could go back twice might never come to rest.
        self._has_gone_back = is_a_move and (self._has_gone_back or restart.start_s < self._start_s)
        may_go_back = is_a_move and not self._has_gone_back
        self._passed_over = [flick for flick in self._flicks if may_go_back and flick.start_s < restart.start_s]
        later = (flick.interval for flick in self._flicks if is_a_move and flick.start_s >= restart.start_s)
        first = next(later, Interval())
        self._is_untrimmed |= not is_a_move
        self._is_practice = successor.match.state.status is Status.PRACTICE
        if restart.end_s is not None:
            self._learn_length([spell for spell in self._spells if spell.flicks[-1].end_s <= restart.end_s])
        self._begin(successor.match, restart.start_s, first, self.played_length)
        seen: list[Observation] = []
        for observation in self.held:
            if _is_closed(successor.match):
                self._unruled_s = observation.before.time_s
                break
            if observation.before.time_s >= restart.start_s:
                seen.append(observation)
                successor.see(observation)
                self._note(seen, successor.match, successor.referee.memory)

    def _note(self, observations: Sequence[Observation], match: Match, memory: Memory) -> None:
        self._reader.note(observations, match, memory.idle_flicks)
        self._other_pieces.note(observations[-1], match.state, memory.palette)

    def _divide(self, match: Match, is_final: bool) -> None:
        """Divide the flicks that are still in doubt into spells, if they have changed."""
        state = match.state
        rounds = list(takewhile(lambda played: self._is_in_doubt(match, played), reversed(state.rounds)))[::-1]
        own = self._reader.flicks_of(rounds)
        if len(rounds) < len(state.rounds) and (own or state.play.shots or not self._is_begun):
            self.settled_s = max(self.settled_s, own[0].start_s if own else self.held[-1].after.time_s)
        from_s = max(self.settled_s, self.held[0].before.time_s if self.held else 0)
        flicks = tuple(flick for flick in (*self._passed_over, *own) if flick.start_s >= from_s)
        if flicks != self._flicks:
            self._flicks, self._spells = flicks, self._divider.divide(flicks, self._is_begun)
        if is_final and self._spells and (self._is_over(state.shown) or self._divider.is_whole(self._spells[-1])):
            self._spells = self._divider.divide(flicks, self._is_begun, is_cleared=True)

    def _is_over(self, played: Round) -> bool:
        """Whether the referee has finished a round, other than by counting shots from both sides of a clearing."""
        is_mixed = any(flick.interval.is_marked for flick in self._reader.flicks_of([played])[1:])
        return played.complete and not (played.is_played_out and is_mixed)

    def _is_in_doubt(self, match: Match, played: Round) -> bool:
        """Whether a round may be a warm-up. One that was scored by hand, or begun before the scout came, is not."""
        if self._is_practice:
            return True
        is_filmed = bool(played.shots) and all(map(self._reader.has_seen, played.shots))
        is_typed = bool(match.ledger.sheets[played.id].events(RoundTotals))
        return is_filmed and not is_typed and (played.shots[-1].time_s or 0) >= self.settled_s

    def _end_or_settle(self, match: Match, is_final: bool) -> Restart | None:
        """Return the restart at the match's end, if other play has followed it. Otherwise settle what is certain."""
        state = match.state
        own_spells, later = self._parted(self._spells)
        decided_s = self._played_on_from_s(state)
        if later and (is_final or decided_s < math.inf or self._is_real(later)):
            ending = self._ending(state, own_spells, min(later[0].flicks[0].start_s, decided_s))
            return replace(ending, shots=_shots_in_rounds(later))
        if decided_s < math.inf and self._is_another_match(state, decided_s, is_final):
            return self._ending(state, own_spells, decided_s)
        if self._unruled_s < math.inf or (is_final and self._ends_unfinished(match, own_spells)):
            return self._ending(state, own_spells, self._unruled_s)
        self._settle(own_spells, decided_s)
        return None

    def _ends_unfinished(self, match: Match, own: Sequence[Spell]) -> bool:
        """Whether the rules have ended a match on a round that was given up.

        A recording of nothing but one match is left as it was ruled.
        """
        is_all_there_is = match.header.play_on and not (self._is_untrimmed or self._passed_over)
        return match.state.is_over and bool(own) and own[-1].kind is Kind.GIVEN_UP and not is_all_there_is

    def _for_other_pieces(self, state: MatchState, bare_s: float) -> Restart:
        bare_s = self._first_of_other_pieces_s(bare_s)
        earlier = tuple(flick for flick in self._flicks if flick.end_s <= bare_s)
        spells = self._divider.divide(earlier, self._is_begun, is_cleared=True)
        own, later = self._parted(spells)
        next_s = later[0].flicks[0].start_s if later else bare_s
        if self._is_practice or not (self._is_begun or own):
            return Restart(bare_s, has_other_pieces=True)
        ending = self._ending(state, own, min(next_s, self._played_on_from_s(state)))
        between = [spell for spell in spells if spell.flicks[0].start_s >= ending.start_s]
        if self._is_real(between):  # another match was played with the old pieces, and its referee will see the new
            return replace(ending, shots=_shots_in_rounds(between))
        return replace(ending, start_s=bare_s, has_other_pieces=True)

    def _first_of_other_pieces_s(self, bare_s: float) -> float:
        """Return where other pieces came in. The first few may have passed for the old ones, before this time."""
        for spell in self._spells:
            before = [flick for flick in spell.flicks if flick.end_s <= bare_s]
            if 0 < len(before) < len(spell.flicks):
                marked = [each for each in before if each.interval.is_marked]
                starts = marked if spell.kind is Kind.WARM_UP else before[:1]
                if starts and starts[-1] in before[-SHOTS_TO_MOVE_A_START:] and starts[-1].start_s > self._start_s:
                    return starts[-1].start_s
        return bare_s

    def _from(self, state: MatchState, spell: Spell) -> Restart:
        """Return the restart that makes a spell its match's first."""
        start_s = spell.flicks[0].start_s
        passed = (flick for flick in self._flicks if self._start_s < flick.start_s <= start_s)
        has_paused = any(flick.interval.is_a_break for flick in passed)
        if before := [flick for flick in self._flicks if flick.start_s < start_s]:
            # The referee may have missed the spell's first shot, as it expected another.
            start_s = self._first_empty_s(state, max(before[-1].end_s, start_s - SLOW_TURN_S), start_s)
        return Restart(start_s, shots=_shots_in_turn(spell), follows_break=has_paused)

    def _moved_to(self, state: MatchState, first: Spell, is_final: bool) -> Restart | None:
        """Return the restart at a match's first spell, once enough of that has been played."""
        restart, later = self._from(state, first), self._spells[self._spells.index(first) + 1 :]
        if first.flicks[0].start_s > self._start_s:
            # While a round runs past its count, each further shot would move its start again.
            is_full = len(first.flicks) == self._divider.length
            is_due = bool(later) or (restart.shots >= SHOTS_TO_MOVE_A_START and not is_full)
        else:
            is_due = self._bear_out(later)
        return restart if is_due or is_final else None

    def _parted(self, spells: Sequence[Spell]) -> tuple[Sequence[Spell], Sequence[Spell]]:
        """Return the match's own spells, and those after it. A warm-up ends it, as does giving up for a break."""
        if not self._is_begun:
            spells = [spell for spell in spells if spell.flicks[0].start_s >= self._start_s]
        for at, spell in enumerate(spells):
            has_left = at > 0 and spells[at - 1].kind is Kind.GIVEN_UP and spell.flicks[0].interval.is_a_break
            if spell.kind is Kind.WARM_UP or has_left:
                return spells[:at], spells[at:]
        return spells, ()

    def _is_real(self, spells: Sequence[Spell]) -> bool:
        """Whether any of the latest spells is a round that is over, or has had many shots in turn."""
        return any(
            spell is not spells[-1] or self._divider.is_whole(spell) or _shots_in_turn(spell) >= SHOTS_TO_END_A_MATCH
            for spell in spells
            if spell.kind is not Kind.WARM_UP
        )

    def _ending(self, state: MatchState, own: Sequence[Spell], next_s: float) -> Restart:
        """Return the restart where a match ends, given when the next counted flick was.

        That is where the board was first empty, as the referee counts no flick with other pieces.
        The clearing of a round that was given up is left out, so that the round stays open.
        """
        earlier = [(spell.kind, flick) for spell in own for flick in spell.flicks if flick.start_s < next_s]
        if not earlier:
            return Restart(next_s, next_s)
        kind, last = earlier[-1]
        if kind is Kind.GIVEN_UP:
            return Restart(last.end_s, last.end_s, last_round=kind)
        end_s = self._first_empty_s(state, last.end_s, next_s)
        return Restart(end_s, end_s, last_round=kind)

    def _first_empty_s(self, state: MatchState, from_s: float, next_s: float) -> float:
        """Return when the board was first empty between these times, or else the later of them."""
        between = (each for each in self.held if from_s <= each.before.time_s < next_s)
        empty = (each.after for each in between if not in_play(self._game, each.after, each.layout, state))
        return next((board.time_s for board in empty), next_s)

    def _played_on_from_s(self, state: MatchState) -> float:
        """Return the start of the first shot after the rules ended the match, or infinity if there is none."""
        last_game = _deciding_game(state)
        later = [played for played in state.rounds if last_game and played.game > last_game]
        return next((flick.start_s for flick in self._reader.flicks_of(later[:1])), math.inf)

    def _is_another_match(self, state: MatchState, from_s: float, is_final: bool) -> bool:
        """Whether the play after a match's end is apart from it.

        In a recording that has been one match so far, the players may just be playing to other rules than it was given.
        """
        # Until a round is settled, the next whole spell may yet show that the rules counted a warm-up.
        spells = self._spells if self._is_begun else self._spells[:-1]
        if not (is_final or any(spell.flicks[0].start_s >= from_s for spell in spells)):
            return False
        later = tuple(flick for flick in self._flicks if flick.start_s >= from_s)
        return (
            self._is_untrimmed
            or bool(self._passed_over)
            or any(flick.interval.is_a_break for flick in later)
            or sum(game.complete for game in state.games) > (_deciding_game(state) or 0)
            or any(spell.kind is not Kind.ROUND for spell in self._divider.divide(later, follows_a_round=False))
            or len(self.held) == self.held.maxlen  # it is about to be forgotten
        )

    def _settle(self, own: Sequence[Spell], until_s: float) -> None:
        """Settle the match's rounds as far as later play has borne them out."""
        for at, spell in enumerate(own[:-1]):
            later = own[at + 1 :]
            is_certain = (self._divider.is_whole(spell) and self._bear_out(later)) or len(later) >= MOST_SPELLS_IN_DOUBT
            if is_certain and later[0].flicks[0].start_s <= until_s:
                self.settled_s = later[0].flicks[0].start_s
                self._learn_length([spell])

    def _learn_length(self, spells: Sequence[Spell]) -> None:
        """Expect later rounds to be as long as any of these that is certain."""
        for spell in spells:
            if spell.kind is Kind.ROUND and len(spell.flicks) == spell.length:
                self._divider = replace(self._divider, played_length=spell.length)

    @staticmethod
    def _bear_out(later: Sequence[Spell]) -> bool:
        """Whether the spells after a round are too long to be the end of it. If unmarked, one must be over."""
        is_long = sum(len(spell.flicks) for spell in later) >= SHOTS_TO_END_A_MATCH
        return is_long and (later[0].flicks[0].interval.is_marked or len(later) > 1)


def _shots_in_turn(spell: Spell) -> int:
    """Count a spell's shots in turn, or none until both sides have shot."""
    has_both_sides = {0, 1} <= {flick.team for flick in spell.flicks}
    return has_both_sides * (1 + sum(not flick.is_out_of_turn for flick in spell.flicks[1:]))


def _shots_in_rounds(spells: Sequence[Spell]) -> int:
    return sum(_shots_in_turn(spell) for spell in spells if spell.kind is not Kind.WARM_UP)


def _is_closed(match: Match) -> bool:
    """Whether a match takes no more shots."""
    return match.state.is_over and not match.header.play_on


def _deciding_game(state: MatchState) -> int | None:
    """Return the number of the game with which the rules ended the match, if they have."""
    won = [0, 0]
    for game in takewhile(lambda game: game.complete, state.games):
        if game.winner is not None:
            won[game.winner] += 1
        if max(won) > state.rules.best_of // 2 or game.number >= state.rules.best_of:
            return game.number
    return None
