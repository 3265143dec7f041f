from itertools import groupby

from crokicam.live.shedding import Shed, Shedder
from crokicam.watch import Effort


def levels(backlog_at, seconds):
    shedder, seen = Shedder(), []
    for frame in range(30 * seconds):
        shedder.note(frame / 30, backlog_at(frame / 30))
        seen.append(shedder.level)
    return [level for level, _ in groupby(seen)]


def test_work_is_shed_in_order_and_what_costs_accuracy_goes_last():
    assert levels(lambda _: 1.0, 10) == list(Shed)
    assert [level.effort for level in Shed] == [Effort.FULL] * 3 + [Effort.LESS, Effort.LEAST]
    assert Shed.MOST_FRAMES.message.endswith(Effort.LEAST.description)


def test_a_queue_that_fills_at_each_ruling_and_empties_again_sheds_nothing():
    assert levels(lambda time_s: max(0.0, 1 - (time_s + 2) % 5 / 2), 60) == [Shed.NOTHING]


def test_work_is_taken_up_again_after_a_long_calm():
    assert levels(lambda time_s: float(time_s < 3.5), 300) == [0, 1, 2, 1, 0]
