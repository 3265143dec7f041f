"""What watching takes: the same rulings on any number of cores, and few frames in memory."""

from weakref import WeakSet

from crokicam.games import CROKINOLE
from crokicam.match import Match
from crokicam.photo.boards import NO_HINTS
from crokicam.recordings.playback import Playback
from crokicam.recordings.sample import SAMPLE_CLIP
from crokicam.sources import recording
from tests.crokicam.watch.refereeing import BLUE, BOARD, SOUTH, TO_THE_FIFTEEN, Watch, told
from tests.scenes.play import Table

PI_FPS = 56


def test_observations_and_rulings_are_the_same_on_any_number_of_cores(monkeypatch):
    results = []
    for cores in 1, 2:
        monkeypatch.setattr(recording, "usable_cores", lambda cores=cores: cores)
        playback = Playback(SAMPLE_CLIP, Match.start(CROKINOLE.match, "tournament"), None, NO_HINTS, 30, end_s=12)
        observations = []
        playback.on_observation = lambda observation, _, seen=observations: seen.append(observation)
        (found,) = [stretch for step in playback.steps() for stretch in step.found]
        results.append((observations, told(found.match.state)))
    assert len(results[0][1]) >= 2
    assert results[0] == results[1]


def test_a_fast_camera_has_few_whole_frames_held_and_fewer_while_the_board_is_read():
    table, watch = Table(BOARD, PI_FPS), Watch()
    table.wait(1.0)
    table.flick(BLUE, SOUTH, speed_mm_s=TO_THE_FIFTEEN)
    alive, held, held_at_readings = WeakSet(), [], []
    for frame in watch.frames(table):
        alive.add(frame)
        watch.show([frame])
        (held_at_readings if watch.referee.observed else held).append(len(alive))
    assert told(watch.match.state) == [(0, None, (15, 0))]
    assert max(held) <= 12
    assert max(held_at_readings) <= 5
