"""Makes the JSON that each open page is sent. A page gets only what it shows, so that a hundred phones cost little."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from functools import lru_cache

from crokicam.errors import CrokicamError
from crokicam.hall import views
from crokicam.hall.hall import Hall
from crokicam.hall.mqtt.cameras import CameraBoard, Cameras, Watched
from crokicam.hall.viewing import Viewer
from crokicam.match.scoreboard import Look, RoundLine, Scoreboard, ShownFigure, SideLine, name_lines
from crokicam.match.views import View
from rules.series import Pair, leader

NOTHING_TO_SHOW = "{}"


class Screens:
    """Makes each page's JSON text, and keeps it until something changes. Use it from one thread."""

    def __init__(self, hall: Hall, cameras: Cameras) -> None:
        self._hall, self._cameras = hall, cameras
        self._viewer: Viewer | None = None
        # By page: the state of the cameras that it was made from, and its text.
        self._texts: dict[tuple[str, int], tuple[object, str]] = {}

    def subscribe(self, callback: Callable[[object], object]) -> Callable[[], None]:
        stops = self._hall.subscribe(callback), self._cameras.subscribers.add(callback)

        def unsubscribe() -> None:
            for stop in stops:
                stop()

        return unsubscribe

    @property
    def viewer(self) -> Viewer:
        tournament = self._hall.current
        if self._viewer is None or self._viewer.tournament is not tournament:
            self._viewer, self._texts = Viewer(tournament), {}
        return self._viewer

    def hall(self) -> str:
        boards = self._cameras.boards
        if self._hall.tournament is None:
            return views.HallState(revision=None, clock=None, cameras={}).model_dump_json()

        def state(viewer: Viewer) -> views.HallState:
            # A name changes on the list of players, with no entry in the event's log.
            names = zlib.crc32(viewer.tournament.name_of(viewer.tournament.entrants).encode())
            revision = f"{viewer.tournament.id}:{viewer.tournament.revision}:{names}"
            cameras = {number: _camera_view(viewer, number, board) for number, board in boards.items()}
            return views.HallState(revision=revision, clock=viewer.clock, cameras=cameras)

        return self._text(("hall", 0), boards, state)

    def table(self, number: int) -> str:
        board = self._cameras.boards.get(number)
        return self._text(
            ("table", number),
            board,
            lambda viewer: viewer.table(number, _camera_view(viewer, number, board) if board else None),
        )

    def player(self, entrant: int) -> str:
        return self._text(("player", entrant), None, lambda viewer: viewer.player(entrant))

    def overlay(self, number: int) -> str:
        board = self._cameras.boards.get(number)
        return self._text(("overlay", number), board, lambda viewer: _overlay_view(viewer, number, board))

    def _text(self, page: tuple[str, int], camera: object, make: Callable[[Viewer], View]) -> str:
        try:
            viewer = self.viewer
            if page not in self._texts or self._texts[page][0] is not camera:
                self._texts[page] = camera, make(viewer).model_dump_json()
        except CrokicamError:  # no event has begun, or that entrant was in an earlier one
            return NOTHING_TO_SHOW
        return self._texts[page][1]


def _watched(viewer: Viewer, number: int, board: CameraBoard | None) -> Watched | None:
    """Return what a camera shows, if that is of the game that is on its board now."""
    watched, fixture = board.watched if board else None, viewer.tournament.on_board(number)
    is_current = watched and fixture and (watched.tournament, watched.fixture) == (viewer.tournament.id, fixture.id)
    return watched if is_current else None


def _camera_view(viewer: Viewer, number: int, board: CameraBoard) -> views.BoardCameraView:
    watched = _watched(viewer, number, board)
    return views.BoardCameraView(is_online=board.is_online, live=_live_score(watched) if watched else None)


@lru_cache(maxsize=512)
def _live_score(watched: Watched) -> views.LiveScore:
    first, second = sides = watched.scoreboard.sides[:: -1 if watched.is_reversed else 1]
    return views.LiveScore(
        stage=watched.scoreboard.stage,
        score=(first.score, second.score),
        figures={one.label: (one.value, other.value) for one, other in zip(first.figures, second.figures, strict=True)},
        in_round=(first.main.value, second.main.value) if watched.scoreboard.is_under_way else None,
        caption=first.main.caption,
        left=(first.left, second.left),
        turn=next((team for team, side in enumerate(sides) if side.is_up), None),
        under_review=watched.scoreboard.under_review,
    )


def _overlay_view(viewer: Viewer, number: int, board: CameraBoard | None) -> views.OverlayView:
    """Show the camera's scoreboard, unless the table or the organiser has entered something for the game."""
    table, watched = viewer.table(number, None), _watched(viewer, number, board)
    if table.fixture is None:
        return views.OverlayView(heading=viewer.heading, scoreboard=None)
    is_camera_alone = not table.fixture.is_settled and all(each.source == "camera" for each in table.fixture.reports)
    if watched and is_camera_alone and not table.fixture.rounds:
        # The board keeps the names that it was given. One may have been changed or deleted since.
        names = table.fixture.names[:: -1 if watched.is_reversed else 1]
        named = zip(watched.scoreboard.sides, names, strict=True)
        sides = tuple(side.model_copy(update={"name": name, "lines": name_lines(name)}) for side, name in named)
        banners = watched.banners if names == tuple(side.name for side in watched.scoreboard.sides) else ()
        scoreboard = watched.scoreboard.model_copy(update={"sides": sides})
        return views.OverlayView(heading=viewer.heading, scoreboard=scoreboard, banners=banners)
    return views.OverlayView(heading=viewer.heading, scoreboard=_scoreboard_of(table.fixture, table.scoring))


def _scoreboard_of(fixture: views.FixtureView, scoring: views.ScoringView) -> Scoreboard:
    result, rounds, score = fixture.result, fixture.rounds, fixture.score or (0, 0)
    entered: list[Pair] = [each.twenties for each in rounds if each.twenties]
    tally = result.twenties if result else tuple(map(sum, zip(*entered, strict=True)))

    def side(team: int) -> SideLine:
        return SideLine(
            look=Look.unseen(team),
            figures=(ShownFigure(label=scoring.tally_label, value=tally[team]),) if tally else (),
            left=0,
            pieces=0,
            badge=None,
            name=fixture.names[team],
            lines=name_lines(fixture.names[team]),
            score=score[team],
            main=ShownFigure(label="Score", value=score[team]),
            games_won=0,
            is_up=False,
            is_winner=result is not None and result.winner == team,
        )

    stage = "Final" if result else f"{scoring.round_word.capitalize()} {len(rounds) + 1}" if rounds else "In play"
    lines = (
        RoundLine(number=at, points=each.awarded, winner=leader(each.awarded)) for at, each in enumerate(rounds, 1)
    )
    return Scoreboard(
        board=f"Board {fixture.board}",
        status="finished" if result else "playing",
        is_playing=result is None,
        stage=stage,
        game=1,
        round=len(rounds) + 1,
        is_round_over=False,
        under_review=fixture.status == "disputed",
        sides=(side(0), side(1)),
        card_title=stage,
        rounds=tuple(lines),
    )
