"""Matches whose shots are simulated and written straight into the log, with tracks as a camera would give them."""

import math
import sys

import numpy as np

from crokicam.games import CROKINOLE
from crokicam.games.crokinole.match.events import Disc, Shot
from crokicam.match import Match
from crokicam.match.values import Trail
from crokicam.physics import Constants, Happening, Slider, Whereabouts, simulate
from rules.crokinole import disc_value
from rules.crokinole.layout import REGULATION

# The coach's worker at the usual priority, since on a loaded machine a low one would starve.
EAGERLY = "from crokicam import workers; from crokicam.coach import worker; workers.NICENESS = 0; worker.main()"
EAGER_WORKER = (sys.executable, "-c", EAGERLY)


class LoggedPlay:
    def __init__(self, constants=None, noise_mm=0.0, players=((), ()), **rules):
        self.match = Match.start(CROKINOLE.match, {"preset": "tournament", **rules}, players, play_on=True)
        self.constants, self.noise_mm, self.rng = constants or Constants(), noise_mm, np.random.default_rng(0)

    def shoot(self, aim_mm=(0, 0), speed_mm_s=750, left_degrees=0.0, along_mm=0.0):
        """The side that is due shoots: the first from the south, and the second from the north."""
        state = self.match.state
        team, lying = state.play.turn, state.play.discs
        start = REGULATION.launch_lines[3 - 2 * team].point(along_mm)
        heading = math.atan2(aim_mm[1] - start[1], aim_mm[0] - start[0]) + math.radians(left_degrees)
        shot = Slider(start, (speed_mm_s * math.cos(heading), speed_mm_s * math.sin(heading)))
        motion = simulate(REGULATION, [shot, *(Slider(disc.mm) for disc in lying)], self.constants)
        moved = sorted({event.piece for event in motion.events})
        owners = [(state.next_piece_id, team), *((disc.id, disc.team) for disc in lying)]
        discs = []
        for index, ((id, owner), end) in enumerate(zip(owners, motion.end, strict=True)):
            value = disc_value(math.hypot(*end.mm), in_hole=end.place is Whereabouts.SUNK)
            has_left = end.place is Whereabouts.DITCH
            discs.append(Disc.valued(id, owner, end.mm, value, moved=index in moved, left_surface=has_left))
        time_s = 10.0 * state.next_shot_id
        trails = tuple(self._trail(motion, index, owners[index][0], time_s) for index in moved)
        facts = {"time_s": time_s, "start_mm": start, "stop_mm": motion.end[0].mm, "trails": trails}
        self.match.add(Shot(team=team, shooter=discs[0].id, discs=tuple(discs), **facts))

    def _trail(self, motion, index, id, time_s):
        ends = (Happening.STOPPED, Happening.SANK, Happening.LEFT)
        own = [event for event in motion.events if event.piece == index and event.what in ends]
        end_s = next((event.time_s for event in own if event.what is Happening.LEFT), own[-1].time_s)
        hits = (event.time_s for event in motion.events if index in (event.piece, event.other))
        times_s = np.arange(1 / 30, end_s, 1 / 30)
        running = [
            (time_s + each, *(motion.mm_at(index, each) + self.rng.normal(0, self.noise_mm, 2)))
            for each in times_s[times_s > (next(hits) if index else 0)]
        ]
        first, last = (time_s, *motion.mm_at(index, 0)), (time_s + end_s, *motion.mm_at(index, end_s))
        return Trail(piece=id, points=(first, *running, last))


def short_round(players=((), ()), **last_shot):
    """Two discs each. Three go in, and the last must too, to tie."""
    play = LoggedPlay(players=players, discs_singles=2)
    for _ in range(3):
        play.shoot()
    play.shoot(**last_shot)
    return play


def play_onto(board, play, players=(("Ann",), ("Bo",)), shots=None):
    """Starts the same match on a served board, and sends it the shots. Returns its id."""
    id = board.post("/match", game="crokinole", players=players, rules=play.match.header.rules)["match"]["id"]
    events = [record.event for record in play.match.records if isinstance(record.event, Shot)]
    seen = {"team", "shooter", "discs", "time_s", "start_mm", "stop_mm", "trails"}
    for event in events[:shots]:
        board.record("shot", **event.model_dump(mode="json", include=seen))
    return id
