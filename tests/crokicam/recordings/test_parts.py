"""A long video is watched in parts, with the same rulings as whole, on any number of cores."""

from dataclasses import replace
from itertools import pairwise

import pytest

from crokicam.games import CROKINOLE
from crokicam.match import Match
from crokicam.photo.boards import NO_HINTS
from crokicam.recordings import joining, part, parts
from crokicam.recordings.playback import Playback
from crokicam.recordings.sample import SAMPLE_CLIP
from crokicam.sources.chapters import chapters_of
from crokicam.sources.recording import Video
from tests.crokicam.sources.test_skimming import video
from tests.crokicam.watch.refereeing import told

END_S = 32


def playback_of_sample():
    return Playback(SAMPLE_CLIP, Match.start(CROKINOLE.match, "tournament"), None, NO_HINTS, 30, end_s=END_S)


def watched():
    """The sample's observations, its rulings and its steps."""
    playback, observations = playback_of_sample(), []
    playback.on_observation = lambda observation, _: observations.append(observation)
    steps = [replace(step, frame=step.frame is not None) for step in playback.steps()]
    (found,) = [stretch for step in steps for stretch in step.found]
    return observations, told(found.match.state), steps


def in_four_parts(monkeypatch, cores):
    """Returns the list to which each worker's process is added."""
    monkeypatch.setattr(parts, "SHORTEST_PART_S", 1)
    monkeypatch.setattr(parts, "LONGEST_PART_S", END_S / 4)
    monkeypatch.setattr(parts, "usable_cores", lambda: cores)
    monkeypatch.setattr(parts, "memory_bytes", lambda: 8e9)
    processes, start = [], part.start_worker

    def start_worker(command):
        processes.append(start(command))
        return processes[-1]

    monkeypatch.setattr(part, "start_worker", start_worker)
    return processes


@pytest.fixture(scope="module")
def whole():
    return watched()


@pytest.fixture(scope="module")
def on_one_core():
    with pytest.MonkeyPatch.context() as monkeypatch:
        in_four_parts(monkeypatch, cores=1)
        return watched()


def test_parts_give_the_rulings_of_the_whole_and_leave_no_time_out(whole, on_one_core):
    observations, rulings, _ = on_one_core
    assert len(rulings) >= 4
    assert rulings == whole[1]
    assert observations != whole[0]
    assert all(earlier.after.time_s == later.before.time_s for earlier, later in pairwise(observations))
    assert not any(observation.gaps for observation in observations)


def test_other_processes_see_exactly_what_this_one_would(monkeypatch, on_one_core):
    processes = in_four_parts(monkeypatch, cores=2)
    observations, rulings, steps = watched()
    assert (observations, rulings) == on_one_core[:2]
    assert len(processes) == 2
    assert not all(step.frame for step in steps)
    shares = [step.share_done for step in steps]
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_a_part_whose_process_is_killed_is_watched_again(monkeypatch, on_one_core):
    processes = in_four_parts(monkeypatch, cores=2)
    playback, observations = playback_of_sample(), []
    playback.on_observation = lambda observation, _: observations.append(observation)
    for step in playback.steps():
        if step.frame is None or step.time_s > END_S / 2:
            processes[-1].kill()
    assert observations == on_one_core[0]


def test_a_watcher_that_no_other_agrees_with_goes_on_alone(monkeypatch, whole):
    in_four_parts(monkeypatch, cores=1)
    monkeypatch.setattr(parts, "LONGEST_JOIN_S", 1)
    monkeypatch.setattr(joining, "SAME_PLACE_MM", 0)
    assert watched()[0] == whole[0]


def test_stopping_early_leaves_no_process_behind(monkeypatch):
    processes = in_four_parts(monkeypatch, cores=4)
    steps = playback_of_sample().steps()
    next(step for step in steps if step.time_s > 0.5)
    steps.close()
    assert [process.returncode is not None for process in processes] == [True] * 3


def test_a_computer_with_little_memory_starts_no_process(monkeypatch):
    processes = in_four_parts(monkeypatch, cores=4)
    monkeypatch.setattr(parts, "memory_bytes", lambda: 2**30)
    next(step for step in playback_of_sample().steps() if step.time_s > 0.5)
    assert not processes


@pytest.mark.parametrize(
    ("length_s", "picked", "starts_s"),
    [
        (190, (0, None), [0]),
        (320, (0, None), [0, 148.8]),
        (1000, (0, None), [0, 232.5, 500, 732.5]),
        (1000, (100, 500), [100, 286]),
        (None, (0, 500), [0]),
    ],
)
def test_parts_are_a_power_of_two_and_a_few_minutes_long(length_s, picked, starts_s):
    chapters = [replace(chapter, length_s=length_s) for chapter in chapters_of([SAMPLE_CLIP])]
    assert parts.part_starts_s(Video(chapters, *picked)) == pytest.approx(starts_s)


def test_a_video_with_one_key_frame_is_watched_whole(tmp_path):
    (chapter,) = chapters_of([video(tmp_path / "a.mp4", 30, "keyint=infinite")])
    assert parts.part_starts_s(Video([replace(chapter, length_s=1000)])) == [0]


def test_a_file_that_states_an_absurd_length_has_no_absurd_number_of_parts():
    chapters = [replace(chapter, length_s=1e8) for chapter in chapters_of([SAMPLE_CLIP])]
    assert len(parts.part_starts_s(Video(chapters))) == parts.MOST_PARTS
