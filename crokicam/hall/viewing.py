"""Makes the views of one moment of a tournament, each at most once."""

from __future__ import annotations

from functools import cached_property

from crokicam.english import ordinal
from crokicam.hall import drawing, views, words
from crokicam.hall.events import CAMERA, Fixture
from crokicam.hall.placings import final_places, ties_at_the_cut
from crokicam.hall.ranking import Tie, brackets_of, round_name, tables_of
from crokicam.hall.stage import Stage
from crokicam.hall.tournament import Tournament
from crokicam.stats.nights import player_at
from rules.standings import Standing


class Viewer:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament

    @cached_property
    def whole(self) -> views.TournamentView:
        tournament, undoable = self.tournament, self.tournament.undoable
        champion, coming = drawing.champion(tournament), drawing.upcoming(tournament)
        awaited = drawing.awaited(tournament)
        is_over = drawing.is_over(tournament)
        places = final_places(tournament) if is_over else {}
        entrants = map(self._entrant, tournament.entrants)
        return views.TournamentView(
            id=tournament.id,
            revision=tournament.revision,
            day=tournament.day,
            settings=tournament.settings,
            tie_breaks=tournament.settings.criteria[1:-1],
            entrants=tuple(sorted(entrants, key=lambda entrant: entrant.name.casefold())),
            stages=tuple(map(self._stage, tournament.stages)),
            next=views.NextView(
                label=self._next_label(coming),
                after=tournament.sitting_key,
                awaited=len(awaited),
                must_wait=bool(awaited) and coming != "sitting",
                ties=tuple(
                    views.CutTieView(text=tie.text(tournament), entrants=(*tie.through, *tie.out))
                    for tie in ties_at_the_cut(tournament)
                ),
            ),
            undo=undoable and views.HallUndoView(entry=undoable[0], label=words.change_name(tournament, undoable[1])),
            is_over=is_over,
            champion=tournament.name_of(champion) if champion else None,
            placings=tuple(
                views.PlacingView(place=place, entrant=id, name=tournament.name_of([id]))
                for id, place in places.items()
            ),
        )

    @cached_property
    def text(self) -> str:
        return self.whole.model_dump_json()

    @cached_property
    def clock(self) -> views.ClockView | None:
        clock, settings, minutes = self.tournament.clock, self.tournament.settings, self.tournament.plan.minutes
        if not minutes or not any(self.tournament.unfinished(self.tournament.stage, [self.tournament.sitting])):
            return None
        return views.ClockView(
            ends_at=clock.ends_at if clock else None,
            left_s=60 * minutes if clock is None or clock.left_s is None else clock.left_s,
            is_started=clock is not None,
            rule=settings.hall_game.time_rule(settings.shares_unplayed),
        )

    @cached_property
    def heading(self) -> views.Heading:
        stage = self.whole.stages[-1]
        return views.Heading(
            event=self.tournament.settings.name,
            stage=stage.name,
            sitting=stage.sittings[stage.current].title,
            clock=self.clock,
            champion=self.whole.champion,
        )

    def table(self, board: int, camera: views.BoardCameraView | None) -> views.TableView:
        now, later = ([each for each in fixtures if each.board == board] for fixtures in self._now_and_later)
        return views.TableView(
            heading=self.heading,
            board=board,
            scoring=self.whole.stages[-1].scoring,
            fixture=next(iter(now), None),
            next=next(iter(later), None),
            camera=camera,
        )

    def player(self, entrant: int) -> views.PlayerView:
        name = " & ".join(self.tournament.entrant(entrant).players)
        now, later = ([each for each in fixtures if _has(each, entrant)] for fixtures in self._now_and_later)
        playing = next((each for each in now if each.result is None), None)
        fixtures = (each for stage in self.whole.stages for sitting in stage.sittings for each in sitting.fixtures)
        return views.PlayerView(
            heading=self.heading,
            tournament=self.tournament.id,
            entrant=entrant,
            name=name,
            now=playing,
            next=next(iter(later), None),
            message=None if playing else self._why_not_playing(entrant, has_played=bool(now), has_later=bool(later)),
            place=self._place_of(entrant),
            games=tuple(each for each in fixtures if _has(each, entrant) and each.status != "struck_out"),
        )

    @cached_property
    def _now_and_later(self) -> tuple[list[views.FixtureView], list[views.FixtureView]]:
        """The games of the current sitting and of those to come, less any that are forfeited or struck out."""
        stage = self.whole.stages[-1]
        now = [
            each for each in stage.sittings[stage.current].fixtures if each.status not in ("forfeited", "struck_out")
        ]
        return now, [each for sitting in stage.sittings for each in sitting.fixtures if each.status == "later"]

    def _why_not_playing(self, entrant: int, has_played: bool, has_later: bool) -> str:
        tournament, stage = self.tournament, self.tournament.stage
        if self.whole.is_over:
            return "You are the champion!" if entrant in (drawing.champion(tournament) or ()) else "The event is over."
        if tournament.has_withdrawn([entrant]):
            return "You have withdrawn."
        is_knocked_out = tournament.plan.is_knockout and not drawing.is_in_knockout(tournament, entrant)
        if entrant not in stage.entrants or is_knocked_out:
            return "You have no more games."
        if has_later:
            return "Your result is in." if has_played else "You sit this one out."
        if entrant in tournament.sitting.byes:
            return "You sit this one out. Then wait for the next draw."
        return "Wait for the next draw." if self.whole.next.label else "You have no more games."

    def _place_of(self, entrant: int) -> str | None:
        for stage in reversed(self.whole.stages):
            for group in stage.groups:
                for each in group.standings:
                    if each.entrant == entrant and each.games:
                        return f"{group.name or stage.name}: {ordinal(each.rank)} of {len(group.standings)}"
        return None

    def _entrant(self, id: int) -> views.EntrantView:
        entrant = self.tournament.entrants[id]
        listed = (player_at(self.tournament.roster, reference) for reference in entrant.references)
        players = (
            views.EntrantPlayer(id=player.id if player else None, name=name)
            for player, name in zip(listed, entrant.players, strict=True)
        )
        name = self.tournament.name_of([id])
        return views.EntrantView(id=id, name=name, players=tuple(players), has_withdrawn=entrant.has_withdrawn)

    def _next_label(self, coming: drawing.Upcoming) -> str | None:
        tournament, stage = self.tournament, self.tournament.stage
        if coming == "stage":
            is_swiss = tournament.settings.stages[stage.index + 1].kind == "swiss"
            return f"Draw the {'next stage' if is_swiss else tournament.settings.stage_name(stage.index + 1).lower()}"
        if coming == "round" and tournament.plan.is_knockout:
            rounds = (ties for rounds in brackets_of(tournament, stage) for ties in rounds)
            undrawn = (ties for ties in rounds if any(tie.is_undrawn for tie in ties))
            return f"Draw the {round_name(len(next(undrawn))).lower()}"
        if coming == "round":
            return f"Draw {words.ROTATION.lower()} {stage.current + 2}"
        sitting = drawing.next_sitting(tournament)
        if sitting is None:
            return None
        title = words.sitting_title(tournament, stage, sitting).partition(" of ")[0]
        return f"Call {title}" if tournament.plan.has_pools else "Call the next games"

    def _stage(self, stage: Stage) -> views.StageView:
        tournament, settings = self.tournament, self.tournament.settings
        plan, scoring = settings.stages[stage.index], tournament.scoring(stage)
        format = scoring.rules.format
        titled = [(at, title) for at, title in enumerate(words.sitting_titles(tournament, stage)) if title]
        has_fixed_rounds = scoring.game.round_fault(scoring.rules, (1, 1), (0, 0)) is None
        is_fixed = has_fixed_rounds and not format.extra_rounds and (scoring.shares_unplayed or not plan.minutes)
        return views.StageView(
            name=settings.stage_name(stage.index),
            kind=plan.kind,
            scoring=views.ScoringView(
                length=scoring.game.lengths[plan.length].label,
                round_word=scoring.game.round_word,
                has_twenties=bool(scoring.game.tally_label),
                tally_label=scoring.game.tally_label,
                counts_games=scoring.counts_games,
                shared_points=scoring.game.forfeit_points(scoring.rules) if is_fixed and format.rounds else None,
                most_for_round=scoring.game.most_for_round(scoring.rules),
                has_fixed_rounds=has_fixed_rounds,
                needs_winner=scoring.needs_winner,
                shoot_out=scoring.game.shoot_out,
                minutes=plan.minutes,
            ),
            columns=tuple(map(scoring.game.label_of, settings.columns)),
            groups=self._brackets(stage) if plan.is_knockout else self._tables(stage),
            sittings=tuple(self._sitting(stage, at, title) for at, title in titled),
            current=max(sum(at <= stage.current for at, _ in titled) - 1, 0),
        )

    def _sitting(self, stage: Stage, at: int, title: str) -> views.SittingView:
        tournament, sitting = self.tournament, stage.sittings[at]
        fixtures = tuple(
            self._fixture(stage, fixture, title, is_called=at <= stage.current) for fixture in sitting.fixtures
        )
        seated = (each.entrants for each in sitting.fixtures if tournament.is_contested(stage, each))
        has_pools = tournament.plan_of(stage).has_pools
        resting = stage.entrants.difference(*seated) if has_pools else sitting.byes
        names = (tournament.name_of([each]) for each in tournament.still_in(resting))
        credited = () if any(tournament.unfinished(stage, [sitting])) else sitting.byes
        return views.SittingView(
            title=title,
            fixtures=fixtures,
            resting=tuple(sorted(names, key=str.casefold)),
            byes=tuple(tournament.name_of([each]) for each in credited),
        )

    def _fixture(self, stage: Stage, fixture: Fixture, title: str, is_called: bool) -> views.FixtureView:
        tournament, scoring = self.tournament, self.tournament.scoring(stage)
        progress, result = tournament.progress_of(fixture), tournament.result_of(stage, fixture)
        status: views.FixtureStatus
        if tournament.is_void(stage, fixture):
            status = "struck_out"
        elif progress.is_disputed:
            status = "disputed"
        elif result:
            status = "forfeited" if any(result.forfeit) else "done"
        else:
            status = "called" if is_called else "later"
        series = scoring.series(progress.rounds) if progress.rounds else None
        reports = (
            views.ReportView(source="camera" if source == CAMERA else "phone", result=each.result, is_sure=each.is_sure)
            for source, each in progress.reports.items()
        )
        return views.FixtureView(
            id=fixture.id,
            board=fixture.board,
            sitting=title,
            label=" · ".join(filter(None, (words.group_name(stage, fixture.group), words.tie_name(stage, fixture)))),
            sides=fixture.sides,
            names=(tournament.name_of(fixture.sides[0]), tournament.name_of(fixture.sides[1])),
            status=status,
            result=result,
            is_settled=progress.ruling is not None,
            rounds=progress.rounds,
            score=result.points if result else series.score if series else None,
            is_decided=bool(series and series.is_decided),
            needs_shoot_out=bool(series and scoring.needs_shoot_out(scoring.from_rounds(progress.rounds))),
            unsent=tournament.unsent_result(stage, fixture) if status == "called" else None,
            reports=tuple(reports),
            tally_label=scoring.game.tally_label,
        )

    def _tables(self, stage: Stage) -> tuple[views.GroupView, ...]:
        tables = tables_of(self.tournament, stage)
        plans = self.tournament.settings.stages
        is_cut = stage.index + 1 < len(plans) and plans[stage.index + 1].top > 0
        through = drawing.going_through(self.tournament, stage) if is_cut else set()
        return tuple(
            views.GroupView(
                name=words.group_name(stage, group),
                standings=tuple(self._standing(each, each.entrant in through) for each in table),
            )
            for group, table in enumerate(tables)
        )

    def _standing(self, standing: Standing, goes_through: bool) -> views.StandingView:
        settings, has_played = self.tournament.settings, standing.games > 0
        return views.StandingView(
            entrant=standing.entrant,
            name=self.tournament.name_of([standing.entrant]),
            rank=standing.rank,
            games=standing.games,
            byes=standing.byes,
            figures=tuple(round(float(standing.totals[each]), 1) for each in settings.columns),
            decided_by=settings.hall_game.label_of(standing.decided_by) if standing.decided_by and has_played else None,
            is_level=standing.is_level and has_played,
            has_withdrawn=self.tournament.has_withdrawn([standing.entrant]),
            goes_through=goes_through and has_played,
        )

    def _brackets(self, stage: Stage) -> tuple[views.GroupView, ...]:
        return tuple(
            views.GroupView(
                name=words.group_name(stage, group),
                bracket=tuple(
                    views.BracketRound(name=round_name(len(ties)), ties=tuple(self._tie(stage, tie) for tie in ties))
                    for ties in rounds
                ),
            )
            for group, rounds in enumerate(brackets_of(self.tournament, stage))
        )

    def _tie(self, stage: Stage, tie: Tie) -> views.TieView:
        first, second = (None if side is None else self.tournament.name_of(side) for side in tie.sides)
        result = tie.fixture and self.tournament.result_of(stage, tie.fixture)
        in_play = (
            tie.fixture if tie.fixture and stage.sitting_of[tie.fixture.id] == stage.current and not result else None
        )
        return views.TieView(
            names=(first, second),
            score=result.points if result else None,
            winner=tie.sides.index(tie.winner) if tie.winner else None,
            is_by_shoot_out=bool(result and result.shoot_out is not None),
            board=in_play.board if in_play else None,
        )


def _has(fixture: views.FixtureView, entrant: int) -> bool:
    return entrant in fixture.sides[0] or entrant in fixture.sides[1]
