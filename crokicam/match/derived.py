"""Works out a match's state from its records, using again whatever a new record leaves alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from crokicam.match.events import EndMatch, Play, RoundEvent, Warn
from crokicam.match.game import MatchGame
from crokicam.match.header import Header
from crokicam.match.lag import Lag, lag_of
from crokicam.match.ledger import Ledger, entries_of
from crokicam.match.records import Record, Redoable, in_force, redoable_in
from crokicam.match.rounds import Round
from crokicam.match.scoring import MatchScorer, Scored
from crokicam.match.state import MatchState, Status, Team
from crokicam.match.upgrade import needs_upgrade, upgraded
from crokicam.match.views import GameView
from crokicam.match.wording import colour_question, worded
from rules.series import Series, leader

# An undo of one of this many latest events starts from a saved ledger, rather than from the match's first event.
SAVED_LEDGERS = 32


@dataclass(frozen=True)
class Counters:
    """What is counted over all of a log's records, those that were undone too, so that no id is ever used twice."""

    version: int = 0
    next_shot_id: int = 1
    next_piece_id: int = 1
    redoable: Redoable | None = None

    def after(self, records: Sequence[Record], game: MatchGame) -> Counters:
        """Count on through those of the log's records that have not been counted yet."""
        shot, piece = self.next_shot_id, self.next_piece_id
        for record in records[self.version :]:
            if isinstance(record.event, RoundEvent):
                for entry in entries_of(record.seq, record.event, game):
                    if isinstance(entry.event, Play):
                        shot = max(shot, (entry.event.id or 0) + 1)
                    piece = max(piece, max(game.pieces_in(entry.event), default=0) + 1)
        return Counters(len(records), shot, piece, redoable_in(records))


@dataclass(frozen=True)
class Derived:
    """All that is worked out from a log's records, as of the last of them."""

    header: Header
    scorer: MatchScorer
    ledgers: tuple[tuple[int, Ledger], ...]  # after each of the latest records in force, with its number
    scored: Scored
    counters: Counters
    state: MatchState
    filmed_before: int | None = None  # the first record made since a late camera's present picture was filmed

    @classmethod
    def of(
        cls,
        header: Header,
        scorer: MatchScorer,
        records: Sequence[Record],
        earlier: Derived | None = None,
        first_changed: int = 0,
    ) -> Derived:
        """Derive a match. What `earlier` holds is used again, as far as the record before `first_changed`."""
        ledgers = [each for each in earlier.ledgers if each[0] < first_changed] if earlier else []
        ledgers = ledgers or [(0, Ledger.of(header, (), scorer.game))]
        done, ledger = ledgers[-1]
        is_old = needs_upgrade(records) and done < len(records) and records[done].version == 1
        for record in in_force((upgraded(records, header, scorer) if is_old else records)[done:]):
            ledger = ledger.after(record, scorer.game)
            ledgers = [*ledgers[-SAVED_LEDGERS:], (record.seq, ledger)]
        scored = scorer.score(ledger, earlier.scored if earlier else ())
        counters = (earlier.counters if earlier else Counters()).after(records, scorer.game)
        state = _state_of(scorer, header, ledger, scored, counters)
        return cls(header, scorer, tuple(ledgers), scored, counters, state)

    @property
    def ledger(self) -> Ledger:
        return self.ledgers[-1][1]

    @cached_property
    def lag(self) -> Lag | None:
        return lag_of(self.scorer, self.ledger, self.scored, self.state.play.id, self.filmed_before)

    @property
    def camera_state(self) -> MatchState:
        if self.lag is None:
            return self.state
        state = self.state_with(self.lag.ledger)
        # The camera's next shot will take the first tap's id.
        return replace(state, next_shot_id=self.lag.taps[0][1].id or 0) if self.lag.taps else state

    def state_with(self, ledger: Ledger, until_shot: int | None = None) -> MatchState:
        """Return the state that part of this match's ledger gives, with its last round played only to `until_shot`."""
        scored = self.scorer.score(ledger, self.scored, until_shot)
        return _state_of(self.scorer, self.header, ledger, scored, self.counters)


def _state_of(scorer: MatchScorer, header: Header, ledger: Ledger, scored: Scored, counters: Counters) -> MatchState:
    current = max((each for each in scored if not each.round.complete), key=lambda each: each.round.id)
    play = current.round
    played = [each for each in scored if each is not current or play.shots]
    series = played[-1].series if played else Series(scorer.rules.format)
    status, winner, series = _outcome(series, ledger.ended)
    is_playing_on = play.is_extra and play.counted and ledger.ended is None
    if is_playing_on:
        status, winner = Status.PLAYING, None
    remarks = [Warn(kind="round", message=remark) for each in played for remark in each.remarks]
    rounds = tuple(each.round for each in played)
    teams = tuple(
        Team(players, colour.name if colour else None, colour.rgb if colour else None)
        for players, colour in zip(ledger.players, ledger.colours, strict=True)
    )
    names = teams[0].name(0), teams[1].name(1)
    about_rounds = (worded(asked, names) for each in scored for asked in each.questions)
    return MatchState(
        id=header.id,
        game=scorer.game,
        rules=scorer.rules,
        started=header.started,
        board=ledger.board,
        title=ledger.title,
        teams=teams,
        particulars=ledger.particulars,
        status=Status.PRACTICE if ledger.is_practice else status,
        is_solo=ledger.is_solo,
        can_bring_back=ledger.set_aside is not None,
        ended=ledger.ended.reason if ledger.ended else None,
        paused=ledger.paused,
        score=current.series.score if is_playing_on and play.is_begun else series.score,
        games_won=series.games_won,
        games=_games(rounds, series, play.game if is_playing_on else None),
        open_games=tuple(game.game for game in played[-1].open_games) if played else (),
        winner=winner,
        rounds=rounds,
        play=play,
        questions=(*colour_question(ledger, (rounds[-1] if rounds else play).id), *about_rounds),
        warnings=(*ledger.warnings, *remarks),
        last_act=ledger.undoable,
        **vars(counters),
    )


def _games(rounds: tuple[Round, ...], series: Series, reopened: int | None) -> tuple[GameView, ...]:
    games = []
    for number, own in groupby((each for each in rounds if each.counted), key=lambda each: each.game):
        first, second = map(sum, zip(*(each.awarded for each in own), strict=True))
        complete = (number < series.game or series.is_game_over) and number != reopened
        winner = leader((first, second)) if complete else None
        games.append(GameView(number=number, score=(first, second), complete=complete, winner=winner))
    return tuple(games)


def _outcome(series: Series, ended: EndMatch | None) -> tuple[Status, int | None, Series]:
    if ended is None:
        return Status.FINISHED if series.is_decided else Status.PLAYING, series.winner, series
    if ended.reason == "abandoned":
        return Status.ABANDONED, None, series
    if ended.reason == "time_up":
        return Status.FINISHED, leader(series.stopped().games_won), series.stopped()
    return Status.FINISHED, int(not ended.team) if ended.reason == "conceded" else ended.team, series
