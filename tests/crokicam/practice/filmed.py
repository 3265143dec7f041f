"""Drills that are played out, saved as video, and counted by a live table from that file alone."""

import threading

import numpy as np

from crokicam.games.crokinole.practice import TARGETS
from crokicam.live import Setup, Table
from crokicam.practice.bests import DRILLS
from crokicam.sources.cameras.feed import Feed
from crokicam.sources.recording import open_recording
from crokicam.store.practice import NOBODY, PracticeStore
from tests.crokicam.watch.refereeing import SOUTH
from tests.scenes import shapes
from tests.waiting import until


class HeldRecording(Feed):
    name = "recording"
    can_wait = True

    def __init__(self, path):
        self.path, self.may_start = path, threading.Event()

    def frames(self, stop):
        self.may_start.wait()
        with open_recording(self.path) as recording:
            yield from recording


def counted(video, drill, home, wait=until):
    """The score of each shot that was counted, the sets that were saved, and the table's last state."""
    drill = DRILLS.get(drill, drill)  # given by its key, or itself
    feed, scores = HeldRecording(video), {}

    def note(snapshot):
        if practice := snapshot.state.practice:
            scores[practice.number] = [attempt.score for attempt in practice.attempts]

    with Table(Setup(home=home, game=drill.game), feed) as table:
        table.subscribe(note)
        table.drills.start(drill, None)
        feed.may_start.set()
        wait(lambda: table.snapshot.state.camera.state == "ended")
        state = table.snapshot.state
    return [score for own in scores.values() for score in own], PracticeStore(home).sets_of([NOBODY]), state


def open_shot(table, speed_mm_s, team=0, seat=SOUTH, towards_mm=(0, 0), clears=True):
    """Returns 1 for a 20. The disc is then taken away, unless it missed and is to be left."""
    disc = table.flick(team, seat, towards_mm, speed_mm_s)
    is_twenty = disc.place == "hole"
    if is_twenty or clears:
        table.take(disc, seat, to_ditch=False)
        table.wait(0.3)
    return int(is_twenty)


def put(table, mm, team, seat=SOUTH):
    """Places a disc where the seat sees `mm`. Returns it, and its place on the board."""
    mark = shapes.heading(seat + 90) * mm[0] - shapes.heading(seat) * mm[1]
    disc, hand = table.place(team, seat)
    table.move(table.move(hand, disc.mm, mark, 0.3, disc), mark, shapes.heading(seat) * 520, 0.3)
    table.wait(0.7)
    return disc, mark


def takeout(table, number, speed_mm_s, teams=(0, 1), seat=SOUTH, off_mm=(0, 0), wide_mm=(0, 0)):
    """Places that target, shoots at it, and clears the board. Returns 1 if the target went out."""
    target, mark = put(table, np.add(TARGETS[number % len(TARGETS)][0], off_mm), teams[1], seat)
    table.flick(teams[0], seat, mark + wide_mm, speed_mm_s)
    is_out = target.has_left or np.hypot(*target.mm) > table.board.rings_mm[2] - table.board.disc_radius_mm
    for disc in list(table.bodies):
        table.take(disc, seat, to_ditch=False)
    table.wait(0.3)
    return int(is_out)
