from itertools import groupby

from crokicam.live.shedding import SHED_MESSAGE, Shedder


def messages(behind_s_at, seconds):
    shedder, seen = Shedder(), []
    for frame in range(30 * seconds):
        shedder.note(frame / 30, behind_s_at(frame / 30))
        seen.append(shedder.message)
    return [message for message, _ in groupby(seen)]


def test_a_computer_that_falls_a_little_behind_at_each_ruling_sheds_nothing():
    assert messages(lambda time_s: max(0.0, 0.8 - time_s % 5), 60) == [None]


def test_work_stays_shed_between_shots_and_is_taken_up_after_a_long_calm():
    assert messages(lambda time_s: 2.0 * (5 < time_s < 60 and time_s % 8 < 1), 100) == [None, SHED_MESSAGE, None]


def test_players_are_told_how_far_behind_the_referee_is():
    [message] = messages(lambda _: 7.2, 1)
    assert "7 seconds behind" in message


def test_the_lag_from_a_search_for_the_board_sheds_nothing():
    shedder = Shedder()
    for second in range(10):
        shedder.note(second, behind_s=max(0.0, 2.5 - second / 2), is_searching=second == 0)
        assert not shedder.is_shedding
