from crokicam.sources.cameras.backlog import Backlog


def taken_after(keys, count):
    """Each item that a backlog with room for five still holds, and how many were lost before it."""
    backlog = Backlog(most_bytes=5)
    for number in range(count):
        backlog.put(number, 1, is_key=number in keys)
    return [(each.item, each.lost_before) for each in iter(lambda: backlog.take(0), None)]


def test_full_backlog_gives_up_as_far_as_the_latest_key_frame():
    assert taken_after(keys={0, 2, 4}, count=7) == [(4, 4), (5, 0), (6, 0)]


def test_full_backlog_with_no_later_key_frame_waits_for_one():
    assert taken_after(keys={0, 8}, count=10) == [(8, 8), (9, 0)]
