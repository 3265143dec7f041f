"""Whatever two phones and a camera send, in any order and through restarts, the score is the one on paper."""

import json
from contextlib import ExitStack
from copy import deepcopy

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from crokicam.live import round_photo, session
from tests.crokicam.photos import GREEN, RED, carrom_photo, crokinole_photo
from tests.crokicam.web.boards import disc, serving
from tests.crokicam.web.paper import CarromBoard, CrokinoleRound, Paper

SIDE = st.integers(0, 1)
IN_PLAY = st.sampled_from([5, 10, 15])
TOTALS = st.tuples(*[st.integers(0, 10).map(lambda fives: 5 * fives)] * 2)
ANY = st.integers(0, 99)
SHOTS_IN_A_ROUND = 4
EXAMPLES = 12


class Server:
    def __init__(self, home):
        self._home, self._running = home, ExitStack()
        self.restart()

    def restart(self):
        self.stop()
        self.board = self._running.enter_context(serving(self._home))

    def stop(self):
        self._running.close()


def one_of(things, number):
    return things[number % len(things)] if things else None


class PlayedMatch(RuleBasedStateMachine):
    server: Server
    done: set  # the kinds of thing that were accepted or refused in any run, so that a run of nothing cannot pass

    def __init__(self, game, rules, **more):
        super().__init__()
        self.paper = Paper(rules["target"], ["Ann", "Bob"])
        self.past, self.future, self.has_restarted = [], [], False
        self.state = self.server.board.post("/match", game=game, players=[["Ann"], ["Bob"]], rules=rules, **more)

    @property
    def next_game(self):
        return self.paper.tally()[3]

    def send(self, what, body, path="/match/events", may_be_refused=False, **query):
        """True if it was taken. The caller then writes it on the paper."""
        answer = self.server.board.api.post(path, json=body, params=query)
        self.done.add((what, answer.is_success))
        if answer.is_error:
            assert may_be_refused and answer.is_client_error and answer.json()["error"]["message"], answer.text
            return False
        before, self.state = self.state, answer.json()
        if self.state["play"]["undo"] != before["play"]["undo"]:
            self.past.append(deepcopy(self.paper))
            self.future = []
        return True

    def round_to_play(self, make):
        if not self.paper.open_round:
            self.paper.rounds.append(make(self.next_game))
        return self.paper.rounds[-1]

    @precondition(lambda self: self.past)
    @rule()
    def undo(self):
        self.state = self.server.board.post("/match/undo")
        self.future.append(self.paper)
        self.paper = self.past.pop()

    @precondition(lambda self: self.future)
    @rule()
    def redo(self):
        self.state = self.server.board.post("/match/redo")
        self.done.add(("redo", True))
        self.past.append(self.paper)
        self.paper = self.future.pop()

    @rule(side=SIDE, name=st.sampled_from(["Cy", "選手"]))
    def rename(self, side, name):
        names = [name if each == side else old for each, old in enumerate(self.paper.names)]
        are_two, body = names[0] != names[1], {"type": "names", "players": [[each] for each in names]}
        assert self.send("rename", body, may_be_refused=not are_two) == are_two
        self.paper.names = names if are_two else self.paper.names

    @precondition(lambda self: len(self.past) > 5 and not self.has_restarted)
    @rule()
    def restart(self):
        self.server.restart()
        self.done.add(("restart", True))
        self.state, self.has_restarted = self.server.board.state(), True

    def count_on_two_phones(self, points, other_points):
        seen = f"{self.state['match']['id']}:{self.state['play']['version']}"
        is_taken = self.send("count", {"type": "totals", "points": points}, may_be_refused=True, seen=seen)
        assert is_taken == bool(self.next_game or self.paper.open_round)
        if is_taken and other_points != points:
            assert not self.send(
                "late count", {"type": "totals", "points": other_points}, may_be_refused=True, seen=seen
            )
        return is_taken

    @invariant()
    def the_screens_show_what_the_paper_does(self):
        match, paper = self.state["match"], self.paper
        won, score, counted, next_game = paper.tally()
        shown = [(each["game"], each["points"], each["complete"]) for each in match["rounds"]]
        assert shown == [(each.game, each.points(paper.colours), each.is_done) for each in paper.by_game]
        assert [each["why_not_counted"] is None for each in match["rounds"]] == counted
        assert (match["games_won"], match["score"], match["status"] == "playing") == (won, score, bool(next_game))
        assert match["names"] == paper.names
        self.done.add(("all counted", all(counted)))


class Crokinole(PlayedMatch):
    def __init__(self):
        colours = [{"name": name, "rgb": rgb} for name, rgb in (GREEN, RED)]
        super().__init__("crokinole", {"target": 30, "best_of": 3, "discs_singles": 2}, colours=colours)
        self.next_disc = 1000

    @property
    def turn(self):
        return (self.state["play"]["turn"] or {"team": 0})["team"]

    def may_play(self, kind):
        played = self.paper.open_round
        return played.kind == kind if played else bool(self.next_game)

    @precondition(lambda self: self.may_play("camera"))
    @rule(points=IN_PLAY | st.just(20), struck_to=IN_PLAY | st.just(0))
    def camera_sees_a_shot(self, points, struck_to):
        side, colours = self.turn, self.paper.colours
        lying = self.paper.open_round.discs.items() if self.paper.open_round else ()
        struck = [id for id, (colour, value) in lying if colour != colours[side] and 0 < value < 20]
        id = self.next_disc = self.next_disc + 1000
        discs = [disc(id, side, points, [0, 0]), *(disc(each, 1 - side, struck_to, [0, 99]) for each in struck)]
        self.send("shot", {"type": "shot", "team": side, "time_s": 1, "shooter": id, "discs": discs})
        played = self.round_to_play(lambda game: CrokinoleRound(game, "camera"))
        played.discs |= {id: [colours[side], points]} | {each: [colours[1 - side], struck_to] for each in struck}
        played.taken += 1
        played.is_done = played.taken == SHOTS_IN_A_ROUND

    @precondition(lambda self: self.may_play("taps"))
    @rule(is_twenty=st.booleans())
    def tap_a_shot_in(self, is_twenty):
        side = self.turn
        is_full = bool(self.paper.open_round) and len(self.paper.open_round.shots) == SHOTS_IN_A_ROUND
        twenties = [is_twenty and side == each for each in (0, 1)]
        body = {"type": "shot", "team": side, "twenties": list(map(int, twenties))}
        assert self.send("tap", body, may_be_refused=is_full) != is_full
        if not is_full:
            played = self.round_to_play(lambda game: CrokinoleRound(game, "taps"))
            played.shots.append((self.state["play"]["last"]["id"], side, is_twenty))

    @precondition(lambda self: self.may_play("photo"))
    @rule(green=IN_PLAY, red=IN_PLAY, lifted=SIDE)
    def photograph(self, green, red, lifted):
        self.send("photo", [green, red], "/match/photo", twenties_0=lifted)
        played = self.round_to_play(lambda game: CrokinoleRound(game, "photo", lifted=[lifted, 0], is_done=True))
        ids = [each["id"] for each in self.state["play"]["discs"]]
        played.discs = dict(zip(ids, (["green", green], ["red", red]), strict=True))

    @rule(points=TOTALS, other_points=TOTALS)
    def count(self, points, other_points):
        if self.count_on_two_phones(points, other_points):
            self.round_to_play(lambda game: CrokinoleRound(game, "card")).count(points, self.paper.colours)

    @precondition(lambda self: self.paper.rounds)
    @rule(which=ANY, points=TOTALS)
    def count_again(self, which, points):
        number = which % len(self.paper.rounds)
        self.send("count again", {"type": "totals", "round": number + 1, "points": points})
        self.paper.rounds[number].count(points, self.paper.colours)

    @rule(which=ANY, points=IN_PLAY)
    def fix_a_disc(self, which, points):
        discs = [(at, id) for at, each in enumerate(self.paper.rounds) for id in each.discs if each.discs[id][1] % 20]
        if found := one_of(discs, which):
            at, id = found
            fixed = deepcopy(self.paper.rounds[at])
            fixed.discs[id][1] = points
            self.fix(at, fixed, {"type": "correct_disc", "disc": id, "points": points})

    @rule(which=ANY)
    def fix_a_tap(self, which):
        taps = [(at, place) for at, each in enumerate(self.paper.rounds) for place in range(len(each.shots))]
        if found := one_of(taps, which):
            at, place = found
            fixed = deepcopy(self.paper.rounds[at])
            id, side, was_twenty = fixed.shots[place]
            fixed.shots[place] = id, side, not was_twenty
            twenties = [int(side == each and not was_twenty) for each in (0, 1)]
            self.fix(at, fixed, {"type": "correct_shot", "shot": id, "twenties": twenties})

    def fix(self, at, fixed, event):
        is_possible = min(fixed.points(self.paper.colours)) >= 0
        assert self.send("fix", event, may_be_refused=not is_possible) == is_possible
        if is_possible:
            self.paper.rounds[at] = fixed

    # What a swap makes of a recount of discs has a test of its own.
    @precondition(lambda self: not any(each.discs and any(each.pencilled) for each in self.paper.rounds))
    @rule()
    def swap_colours(self):
        self.send("swap", {"type": "swap_colours"})
        self.paper.colours.reverse()

    @invariant()
    def no_name_changes_colour_unasked(self):
        assert [team["colour"] for team in self.state["match"]["teams"]] == self.paper.colours


class Carrom(PlayedMatch):
    def __init__(self):
        super().__init__("carrom", {"target": 8, "best_of": 3, "queen_bonus": 0})

    def may_strike(self):
        return bool(self.paper.open_round or self.next_game)

    @precondition(may_strike)
    @rule(side=SIDE, coins=st.integers(1, 9), white=SIDE)
    def strike(self, side, coins, white):
        board = self.paper.open_round or CarromBoard(self.next_game, white)
        colour, left = ["white", "black"][side != board.white], board.left(side)
        # The queen falls with a side's last coin, which is never its first.
        coins = min(coins, 8) if left == 9 else coins
        pocketed = [colour] * coins + ["queen"] * (coins == left)
        body = {"type": "stroke", "team": side, "pocketed": pocketed}
        assert self.send("stroke", body, may_be_refused=coins > left) == (coins <= left)
        if coins <= left:
            board = self.round_to_play(lambda _: board)
            board.strokes[self.state["play"]["last"]["id"]] = [side, coins]
            board.winner = side if coins == left else None

    @precondition(lambda self: self.next_game and not self.paper.open_round)
    @rule(white_won=st.booleans(), left=st.integers(1, 9), white=SIDE)
    def photograph_and_say_who_was_white(self, white_won, left, white):
        self.send("photo", [0, left] if white_won else [left, 0], "/match/photo")
        asked = self.state["match"]["questions"][-1]
        self.round_to_play(lambda game: CarromBoard(game, asked["applied"], photo=(white_won, left)))
        self.send("answer", {"type": "answer", "question": asked["id"], "choice": white})
        self.paper.rounds[-1].white = white

    @rule(side=SIDE, points=st.integers(1, 9), other_points=st.integers(1, 9))
    def count(self, side, points, other_points):
        typed, other = ([each * (side == 0), each * (side == 1)] for each in (points, other_points))
        if self.count_on_two_phones(typed, other):
            self.pencil(self.round_to_play(lambda game: CarromBoard(game, 0)), side, points)

    @precondition(lambda self: self.paper.rounds)
    @rule(which=ANY, side=SIDE, points=st.integers(0, 10))
    def count_again(self, which, side, points):
        number, is_possible = which % len(self.paper.rounds), 1 <= points <= 9
        body = {"type": "totals", "round": number + 1, "points": [points * (side == 0), points * (side == 1)]}
        assert self.send("count again", body, may_be_refused=not is_possible) == is_possible
        if is_possible:
            self.pencil(self.paper.rounds[number], side, points)

    def pencil(self, board, winner, points):
        board.photo, board.winner, board.pencilled = None, winner, points - board.left(1 - winner)

    @rule(which=ANY, change=st.sampled_from([-1, 1]))
    def fix_a_stroke(self, which, change):
        """One of a side that has coins to spare, so that no board is cleared or reopened."""
        strokes = [
            (at, id)
            for at, board in enumerate(self.paper.rounds)
            for id, (side, coins) in board.strokes.items()
            if coins > 1 and board.left(side) > 1
        ]
        if found := one_of(strokes, which):
            at, id = found
            side, coins = self.paper.rounds[at].strokes[id]
            colour = ["white", "black"][side != self.paper.rounds[at].white]
            self.send("fix", {"type": "correct_stroke", "shot": id, "pocketed": [colour] * (coins + change)})
            self.paper.rounds[at].strokes[id][1] += change


class ReportedRound(RuleBasedStateMachine):
    """One round of four shots, which a late camera, taps and a photo report in any order.

    Each side first shoots a disc that sinks or goes out, and then one that stays.
    """

    server: Server
    done: set

    @initialize(
        has_names=st.booleans(),
        green=SIDE,
        shots=st.tuples(st.sampled_from([20, 0]), st.sampled_from([0, 20]), IN_PLAY, IN_PLAY),
    )
    def start(self, has_names, green, shots):
        self.has_names, self.green, self.shots = has_names, green, shots
        self.reported, self.tapped, self.is_photographed, self.seen = 0, 0, False, None
        players = [["Ann"], ["Bob"]] if has_names else [[], []]
        self.server.board.post(
            "/match", game="crokinole", players=players, rules={"discs_singles": 2}, colours=[None] * 2
        )

    @property
    def state(self):
        return self.server.board.state()

    def colour_of(self, side):
        return GREEN if side == self.green else RED

    def team_of(self, side):
        """With no names the screens call a side by its colour, once it has one."""
        colours = [team["colour"] for team in self.state["match"]["teams"]]
        return colours.index(self.colour_of(side)[0]) if all(colours) else side

    def answer_truly(self):
        for asked in self.state["match"]["questions"]:
            labels = [choice["label"].lower() for choice in asked["choices"]]
            if self.has_names:
                choice = int(asked["text"] == f"Who is {self.colour_of(1)[0]}?")
            else:
                choice = labels.index(self.colour_of(self.shots[1] == 20)[0])
            self.server.board.record("answer", question=asked["id"], choice=choice)
            self.done.add(("asked", self.has_names))

    @precondition(lambda self: self.reported < 4)
    @rule()
    def camera_reports_its_next_shot(self):
        at, table = self.reported, self.server.board.station.board.table
        session, state = table.session, self.state
        team, id = self.team_of(at % 2), 1000 + at
        if not any(each["colour"] for each in state["match"]["teams"]):
            colours = [{"name": name, "rgb": rgb} for name, rgb in map(self.colour_of, (0, 1))]
            session.observe(session.watched, session.watched.game.parse({"type": "colours", "colours": colours}))
        struck = [disc(id - 1, 1 - team, self.shots[2], [50, 0])] * (at == 3)
        shot = {"type": "shot", "round": 1, "team": team, "time_s": at, "shooter": id}
        self.seen = f"{state['match']['id']}:{self.state['play']['version']}" if at >= self.tapped else None
        self.server.board.record(**shot, discs=[disc(id, team, self.shots[at], [50, 0]), *struck])
        self.answer_truly()
        self.reported += 1
        self.done.add(("late", at < self.tapped, self.is_photographed))

    def tap(self, at, **query):
        team = self.team_of(at % 2)
        twenties = {"twenties": [int(team == 0), int(team == 1)]} if self.shots[at] == 20 else {}
        answer = self.server.board.api.post(
            "/match/events", json={"type": "shot", "team": team, **twenties}, params=query
        )
        assert answer.is_success, answer.text
        self.tapped = at + 1

    @precondition(lambda self: max(self.reported, self.tapped) < 4 and not self.is_photographed)
    @rule()
    def tap_the_next_shot(self):
        self.tap(max(self.reported, self.tapped))

    @precondition(lambda self: self.seen and self.tapped < self.reported and not self.is_photographed)
    @rule()
    def tap_the_shot_that_the_camera_has_just_reported(self):
        self.tap(self.reported - 1, seen=self.seen)
        self.done.add("stale tap")

    @precondition(lambda self: not self.is_photographed)
    @rule()
    def photograph(self):
        lifted = {f"twenties_{self.team_of(side)}": self.shots[side] // 20 for side in (0, 1)}
        discs = [self.shots[2 + self.green], self.shots[3 - self.green]]
        assert self.server.board.api.post("/match/photo", json=discs, params=lifted).is_success
        self.is_photographed = True
        self.answer_truly()
        self.done.add(("photo", self.reported == 4))

    @precondition(lambda self: self.is_photographed and self.reported == 4)
    @rule()
    def nothing_more_happens(self):
        pass

    @invariant()
    def there_is_one_round_and_each_shot_is_in_it_once(self):
        rounds, shots = self.state["match"]["rounds"], max(self.reported, self.tapped)
        assert [len(each["shots"]) for each in rounds] == [shots] * bool(shots or self.is_photographed)
        if self.is_photographed or self.reported == 4:
            points = [rounds[0]["points"][self.team_of(side)] for side in (0, 1)]
            assert (points, rounds[0]["complete"]) == ([sum(self.shots[0::2]), sum(self.shots[1::2])], True)
            assert not self.has_names or self.team_of(0) == 0


@pytest.fixture
def photos_are_their_counts(monkeypatch):
    """Reading a photo is tested elsewhere. Here its bytes say what it shows."""

    def read(self, state, data, **options):
        first, second = json.loads(data)
        is_carrom = state.game.name == "carrom"
        self._score = (
            carrom_photo(first, second, "white") if is_carrom else crokinole_photo((GREEN, first), (RED, second))
        )
        self._game, self.still = state.game, None

    monkeypatch.setattr(round_photo.RoundPhoto, "__init__", read)
    monkeypatch.setattr(session.MatchSession, "illustrate", lambda *_: None)


@pytest.mark.hypothesis
@pytest.mark.usefixtures("photos_are_their_counts")
@pytest.mark.parametrize("played", [Crokinole, Carrom])
def test_the_score_is_the_one_on_paper(played, tmp_path):
    played.server, played.done = Server(tmp_path), set()
    try:
        enough = settings(max_examples=EXAMPLES, stateful_step_count=50, suppress_health_check=list(HealthCheck))
        # Shrinking replays whole matches through a server, for minutes on end.
        enough = settings(enough, phases=[Phase.generate], report_multiple_bugs=False)
        run_state_machine_as_test(played, settings=enough)
    finally:
        played.server.stop()
    taken = {(what, True) for what in ("photo", "count", "count again", "fix", "redo", "restart")}
    assert taken | {("late count", False), ("all counted", False)} <= played.done


@pytest.mark.hypothesis
@pytest.mark.usefixtures("photos_are_their_counts")
def test_a_late_camera_taps_and_a_photo_report_one_round_in_any_order(tmp_path):
    ReportedRound.server, ReportedRound.done = Server(tmp_path), set()
    try:
        enough = settings(max_examples=60, stateful_step_count=9, suppress_health_check=list(HealthCheck))
        run_state_machine_as_test(ReportedRound, settings=settings(enough, phases=[Phase.generate]))
    finally:
        ReportedRound.server.stop()
    late = {("late", True, False), ("late", True, True), ("late", False, True)}
    assert late | {("asked", True), ("asked", False), ("photo", False), "stale tap"} <= ReportedRound.done
