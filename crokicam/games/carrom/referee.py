"""Carrom for the referee: how pieces leave the board, and how an explanation becomes a stroke."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from crokicam.games.carrom.match.events import PIECE_LIMIT, Coin, Position, Stroke
from crokicam.games.carrom.match.play import ROSETTE_MM
from crokicam.games.carrom.match.round import Round
from crokicam.match import MatchState
from crokicam.match.events import Event
from crokicam.match.names import mention
from crokicam.match.values import Choice, Question
from crokicam.referee.comparison import Difference, is_credible
from crokicam.referee.explanation import Explanation, Fate, Kind, KindCosts, Logged, Way
from crokicam.referee.game import Call, Physics, RefereeGame
from crokicam.referee.parameters import BELIEFS, COSTS
from rules import carrom
from rules.carrom.board import COINS_EACH
from rules.carrom.layout import COIN_MM, HALF_MM
from rules.layout import Layout
from vision import observation
from vision.observation import Rgb

State = MatchState[carrom.Rules, Round]
WHITE, BLACK, QUEEN, STRIKER = carrom.Piece
COINS = (WHITE, BLACK, QUEEN)
FULL_SET = 2 * COINS_EACH + 1
# A rosette is still known for one with this many coins missed or astray.
ROSETTE_SLACK = 3
# Costs, as in the referee's parameters: the reader takes a piece for another kind; a stroke touches no coin.
# Out of turn the second counts twice, as that is how a striker is passed across.
MISLABELLED, CLEAN_MISS = 5.0, 2.5
# As shares of the surface's own brightness: a darker piece is black, and one this much redder than green is the queen.
BLACK_SHARE, QUEEN_REDNESS = 0.6, 0.25
NAMES = {WHITE: "a white coin", BLACK: "a black coin", QUEEN: "the queen", STRIKER: "the striker"}
# A coin's track ends about this near to the moment at which it falls.
FALL_S = 0.1
# Costs: a track of any colour is the striker's; two coins fell in the other order, at least and at most.
ANY_COLOUR, OTHER_ORDER, PLAINLY_FIRST = 1.0, 1.0, 4.5

Pieces = tuple[carrom.Piece, ...]


class CarromReferee(RefereeGame[carrom.Rules, Round]):
    shot_kinds = (STRIKER, STRIKER)
    physics = Physics(
        aiming_mm=45,
        sinking_mm_s=math.inf,
        sink_reach_mm=25,
        unseen_sink_cost=3.5,
        untracked_sink_mm=100,
        leaving_mm_s=600,
        off_cost=4.5,
        unseen_off_cost=8,
        lifted_in_shot_cost=9,
        seat_cost=12,
        caught_kinds=frozenset([STRIKER]),
    )

    def kinds_of(self, rgb: Rgb, label: str, light: Rgb) -> KindCosts:
        """Trust the reader's label. A track, or a change that it passed over, is judged by colour against the board."""
        if label:
            return {kind: MISLABELLED * (kind != label) for kind in carrom.Piece}
        red, green, _ = (level / (usual + 1) for level, usual in zip(rgb, light, strict=True))
        looks = QUEEN if red - green > QUEEN_REDNESS else BLACK if green < BLACK_SHARE else WHITE
        # A striker may be of any colour.
        return {kind: ANY_COLOUR if kind is STRIKER else MISLABELLED * (kind is not looks) for kind in carrom.Piece}

    def logged(self, shown: Round) -> list[Logged]:
        """Return as many coins as the log counts, in the places where they were last seen."""
        logged = []
        for kind in COINS:
            places = [coin.mm for coin in shown.coins if coin.kind == kind]
            left = shown.board.left(kind)
            logged += [
                Logged(None, kind, mm, is_beyond_doubt=kind is QUEEN and _is_on_red_print(mm))
                for mm in (*places, *[None] * left)[:left]
            ]
        return logged

    def counts(self, piece: observation.RestingPiece, kind: Kind, layout: Layout, state: State) -> bool:
        return kind != STRIKER

    def calls(self, explanation: Explanation, state: State) -> Iterator[Call]:
        """Yield the stroke, and the same with two colours falling in the other order if that settles the sides."""
        fates = sorted(_own_fates(explanation), key=lambda fate: fate.run.times_s[-1] if fate.run else math.inf)
        pocketed, off_board = (
            tuple(carrom.Piece(f.kind) for f in fates if f.way is way) for way in (Way.SUNK, Way.OFF)
        )
        yield self._call(explanation, pocketed, off_board, state)
        if colour := _first_colour(pocketed, state):
            first, other = (
                next(fate for fate in fates if fate.way is Way.SUNK and fate.kind == kind)
                for kind in ((WHITE, BLACK) if colour is WHITE else (BLACK, WHITE))
            )
            lead_s = float(other.run.times_s[-1] - first.run.times_s[-1]) if first.run and other.run else 0.0
            swapped = tuple(sorted(pocketed, key=lambda kind: kind != other.kind))
            call = self._call(explanation, swapped, off_board, state)
            yield replace(call, cost=call.cost + min(OTHER_ORDER + lead_s / FALL_S, PLAINLY_FIRST))

    def _call(self, explanation: Explanation, pocketed: Pieces, off_board: Pieces, state: State) -> Call:
        """Rule on a stroke, and add the costs of what is impossible or seldom done."""
        lying = [(piece.mm, kind) for piece, kind in explanation.lie_after() if is_credible(piece)]
        unread = (fate for fate in _own_fates(explanation) if fate.way in (Way.HIDDEN, Way.STAYED))
        lying += [(fate.stop_mm, fate.kind) for fate in unread if fate.stop_mm]
        moved = [
            fate for fate in explanation.fates if fate.way.is_struck and (fate.run or fate is explanation.fates[0])
        ]
        is_miss = not any(fate.way.is_struck for fate in explanation.fates[1:])
        # A recording may start in mid-board, where its first stroke is no break.
        is_missed_break = is_miss and _is_rosette([mm for mm, _ in lying], explanation.observation.layout)
        stroke = Stroke(
            team=explanation.team,
            pocketed=pocketed,
            off_board=off_board,
            touched=not is_missed_break,
            coins=tuple(Coin(kind=carrom.Piece(kind), mm=mm) for mm, kind in lying)[:PIECE_LIMIT],
        )
        board = state.play.board
        taken = Counter((*pocketed, *off_board))
        impossible = sum(max(count - board.left(kind), 0) for kind, count in taken.items())
        facts = carrom.Stroke(
            explanation.team, *(((), ()) if impossible else (pocketed, off_board)), touched=not is_missed_break
        )
        ruling = carrom.rule_on(facts, board, state.rules)
        # A second striker may lie about, but seldom where a stroke reaches it.
        strikers_hit = sum(fate.kind == STRIKER and fate.way.is_struck for fate in explanation.fates[1:])
        return Call(
            explanation,
            stroke,
            explanation.cost
            + COSTS.foul * (ruling.foul is not None)
            + CLEAN_MISS * is_miss * (1 + (explanation.team != state.play.turn))
            + COSTS.miscount * (impossible + strikers_hit),
            verdict=(
                explanation.team,
                tuple(sorted(pocketed)),
                tuple(sorted(off_board)),
                _first_colour(pocketed, state),
            ),
            leaves=+Counter[Kind]({kind: ruling.board.left(kind) for kind in COINS}),
            next_team=explanation.team if ruling.turn_goes_on else 1 - explanation.team,
            movers=[(fate, None) for fate in moved],
            turns_on_a_hit=True,
        )

    def question(self, best: Call, other: Call) -> Question:
        stroke, rival = best.event, other.event
        assert isinstance(stroke, Stroke) and isinstance(rival, Stroke)
        if sorted(stroke.pocketed) == sorted(rival.pocketed) and stroke.off_board == rival.off_board:
            first, second = (_colours_in(each.pocketed)[0] for each in (stroke, rival))
            choices = Choice(first.capitalize()), Choice(second.capitalize(), fix=_correction_to(rival))
            text = f"The shooter plays {first}, which seemed to fall first. Which did?"
            return Question(kind="side", text=text, choices=choices)
        recorded, *others = self.outcomes(best)
        likely = Choice(_outcome(rival), fix=_correction_to(rival))
        text = f"It was hard to see what fell. Recorded: {recorded.label.lower()}. What did?"
        rest = [choice for choice in others if choice.label != likely.label]
        return Question(kind="lost_piece", text=text, choices=(recorded, likely, *rest[:3]))

    def outcomes(self, call: Call) -> tuple[Choice, ...]:
        assert isinstance(call.event, Stroke)
        recorded = _outcome(call.event)
        usual = [Stroke(pocketed=pocketed) for pocketed in ((), (WHITE,), (BLACK,), (QUEEN,))]
        others = (Choice(_outcome(each), fix=_correction_to(each)) for each in usual if _outcome(each) != recorded)
        return Choice(recorded), *others

    def for_side(self, team: int) -> Choice:
        return Choice(f"{mention(team)}'s", fix={"type": "correct_stroke", "team": team})

    def unseen_shot(self, team: int, before: int | None) -> Stroke:
        return Stroke(team=team, before=before)

    def position(self, difference: Difference, shown: Round, state: State, queried: frozenset[int]) -> Iterator[Event]:
        """Log the coins on the board if their counts differ, and ask unless a penalty explains that."""
        paired = [(piece.mm, each.kind) for each, (piece, _) in (*difference.same, *difference.shifted)]
        paired += [(each.mm or (0, 0), each.kind) for each in difference.unseen]
        gone = [(each.mm or (0, 0), each.kind) for each in difference.missing]
        extra: list[tuple[observation.Point, Kind]] = []
        for piece, kind in sorted(difference.extra, key=lambda each: -each[0].logit):
            has_room = sum(other == kind for _, other in (*paired, *extra)) < carrom.Board().left(kind)
            extra += [(piece.mm, kind)] if has_room and piece.logit > BELIEFS.sure_logit else []
        if not shown.shots and _is_rosette([mm for mm, _ in (*paired, *extra)], difference.layout):
            return
        # Players who leave a coin in the pocket have overruled the penalty, which is their right.
        is_unexpected = Counter(kind for _, kind in gone) - Counter(shown.to_return) or extra
        questions = []
        if shown.shots and is_unexpected and not state.is_solo:
            changes = [
                f"{NAMES[carrom.Piece(kind)]} {word}"
                for word, coins in (("fewer", gone), ("more", extra))
                for _, kind in coins
            ]
            text = f"The score now follows the board, which has {', '.join(changes)}. Is that right?"
            keep = Choice("No, as it was", fix=Position(coins=_coins([*paired, *gone])).as_json())
            questions.append(Question(kind="board_differs", text=text, choices=(Choice("Yes"), keep)))
        if gone or extra or shown.to_return:
            yield Position(round=shown.id, coins=_coins([*paired, *extra]), questions=tuple(questions))

    def would_end_round(self, call: Call, state: State) -> bool:
        return not (call.leaves[WHITE] and call.leaves[BLACK])

    def is_new_round(
        self,
        pieces: Sequence[observation.RestingPiece],
        earlier: Sequence[observation.RestingPiece],
        layout: Layout,
        state: State,
    ) -> bool:
        """Whether the coins are set up again after some have been played."""
        is_broken = not _is_rosette([coin.mm for coin in state.play.coins], layout)
        is_played = is_broken and sum(state.play.board.left(kind) for kind in COINS) < FULL_SET
        return is_played and self.is_set_up(pieces, layout, state)

    def is_set_up(self, pieces: Sequence[observation.RestingPiece], layout: Layout, state: State) -> bool:
        return sum(piece.logit > 0 for piece in pieces) >= FULL_SET - ROSETTE_SLACK and (
            state.shown.complete or _is_rosette([piece.mm for piece in pieces if piece.logit > 0], layout)
        )

    def awaits_returns(self, state: State) -> bool:
        return bool(state.play.to_return)


def _own_fates(explanation: Explanation) -> list[Fate]:
    """Return the fates of the coins and the striker that was shot, without any second striker that lies about."""
    return [fate for index, fate in enumerate(explanation.fates) if not index or fate.kind != STRIKER]


def _colours_in(pocketed: Pieces) -> list[carrom.Piece]:
    return [kind for kind in pocketed if kind in (WHITE, BLACK)]


def _first_colour(pocketed: Pieces, state: State) -> carrom.Piece | None:
    """Return which of two colours fell first, if that settles who plays which."""
    colours = _colours_in(pocketed)
    return colours[0] if len(set(colours)) == 2 and state.play.board.colour_of(0) is None else None


def _is_on_red_print(mm: observation.Point | None) -> bool:
    """Whether a place is on the red circle at the centre, where the queen may look just like it."""
    return mm is not None and math.hypot(*mm) < COIN_MM


def _is_rosette(places_mm: Iterable[observation.Point], layout: Layout) -> bool:
    within_mm = ROSETTE_MM * layout.outline.half_mm / HALF_MM
    return sum(math.hypot(*mm) < within_mm for mm in places_mm) >= FULL_SET - ROSETTE_SLACK


def _coins(coins: Iterable[tuple[observation.Point, Kind]]) -> tuple[Coin, ...]:
    return tuple(Coin(kind=carrom.Piece(kind), mm=mm) for mm, kind in coins)[:PIECE_LIMIT]


def _correction_to(stroke: Stroke) -> dict[str, object]:
    """Return the correction that makes what left the board as in this stroke."""
    pocketed, off_board = [*map(str, stroke.pocketed)], [*map(str, stroke.off_board)]
    return {"type": "correct_stroke", "pocketed": pocketed, "off_board": off_board}


def _outcome(stroke: Stroke) -> str:
    """Say in a few words what left the board."""
    ways = (stroke.pocketed, "pocketed"), (stroke.off_board, "jumped off")
    words = [f"{' and '.join(NAMES[kind] for kind in sorted(kinds))} {way}" for kinds, way in ways if kinds]
    return (", ".join(words) or "nothing pocketed").capitalize()


GAME = CarromReferee()
