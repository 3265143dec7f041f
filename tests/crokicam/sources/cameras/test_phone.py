from dataclasses import replace
from itertools import islice, pairwise
from threading import Event

import pytest

from crokicam.errors import CrokicamError
from crokicam.sources.cameras import feed_for, phone
from crokicam.sources.cameras.phone import PhoneFeed
from crokicam.sources.cameras.phone_video import Take, chunks_in
from tests.crokicam.sources.cameras.phones import FPS, body_of, filmed, numbers_seen

TAKE = Take("first phone", "1", "h264")
OTHER = Take("second phone", "1", "h264")


@pytest.fixture
def feed(monkeypatch):
    monkeypatch.setattr(phone, "SILENCE_S", 1000)
    return PhoneFeed()


def messages(feed):
    return " ".join(advice.message for advice in feed.advice())


@pytest.mark.parametrize("codec", ["h264", "vp8"])
def test_frames_keep_their_capture_times_however_late_they_come(feed, codec):
    feed.receive(replace(TAKE, codec=codec), chunks_in(body_of(filmed(12, codec))))
    frames = list(islice(feed.frames(Event()), 12))
    assert [after.time_s - before.time_s for before, after in pairwise(frames)] == pytest.approx([1 / FPS] * 11, 1e-3)
    assert not any(frame.dropped for frame in frames)


def test_video_that_is_sent_twice_counts_once(feed):
    chunks = filmed(8)
    feed.receive(TAKE, chunks[:5])
    feed.receive(TAKE, chunks[2:])
    assert numbers_seen(feed.frames(Event()), 8) == [(number, False) for number in range(8)]


@pytest.mark.parametrize("fault", ["missing", "damaged"])
def test_after_a_bad_chunk_nothing_is_shown_until_a_key_frame_and_the_gap_is_marked(feed, fault):
    chunks = filmed(12)
    chunks[2:3] = [replace(chunks[2], data=b"not video")] * (fault == "damaged")
    feed.receive(TAKE, chunks)
    assert numbers_seen(feed.frames(Event()), 4) == [(0, False), (1, False), (10, True), (11, False)]


def test_a_restarted_server_joins_a_take_at_its_next_key_frame(feed):
    feed.receive(TAKE, filmed(12)[4:])
    assert numbers_seen(feed.frames(Event()), 2) == [(10, True), (11, False)]


def test_a_turned_phone_is_named_and_goes_on_at_its_new_size(feed):
    feed.receive(TAKE, filmed(2))
    feed.receive(replace(TAKE, id="2", angle_degrees=90), filmed(2, size_px=(96, 128)))
    frames = list(islice(feed.frames(Event()), 4))
    assert [(frame.size_px[0], frame.dropped) for frame in frames] == [(128, 0), (128, 0), (96, 1), (96, 0)]
    assert frames[1].time_s < frames[2].time_s
    assert "turned" in messages(feed)


def test_a_clock_that_runs_backwards_or_leaps_does_not_upset_the_order(feed):
    times_s = 5.0, 4.0, 1e300, -1e300
    feed.receive(TAKE, [replace(chunk, time_s=time_s) for chunk, time_s in zip(filmed(4), times_s, strict=True)])
    assert all(before.time_s < after.time_s < 4000 for before, after in pairwise(islice(feed.frames(Event()), 4)))


@pytest.mark.parametrize(("state", "words"), [("hidden", "locked"), ("interrupted", "A call"), ("stopped", "Scan")])
def test_what_stops_a_phone_is_named_until_it_films_again(feed, state, words):
    feed.receive(TAKE, filmed(1))
    feed.report(TAKE.phone, state)
    assert words in feed.trouble().message
    feed.report(TAKE.phone, "filming")
    assert feed.trouble() is None


def test_a_silent_phone_is_out_of_reach(feed, monkeypatch):
    feed.receive(TAKE, filmed(1))
    monkeypatch.setattr(phone, "SILENCE_S", -1)
    assert feed.trouble().kind == "lost"


def test_a_second_phone_is_named_and_films_only_if_it_takes_over(feed):
    feed.receive(TAKE, filmed(1))
    with pytest.raises(CrokicamError, match="Another phone"):
        feed.receive(OTHER, filmed(1))
    feed.report(OTHER.phone, "hidden")
    assert feed.trouble() is None
    assert "second phone" in messages(feed)
    feed.report(OTHER.phone, "filming", takes_over=True)
    assert "taken over" in messages(feed)
    with pytest.raises(CrokicamError, match="Another phone"):
        feed.receive(TAKE, filmed(2))


def test_a_phone_that_has_stopped_gives_up_its_place(feed):
    feed.receive(TAKE, filmed(1))
    feed.report(TAKE.phone, "stopped")
    feed.receive(OTHER, filmed(1))
    assert (feed.trouble(), feed.advice()) == (None, [])


def test_a_picture_past_the_limit_is_not_decoded(feed):
    feed.receive(TAKE, filmed(1, size_px=(2560, 1920)))
    stop = Event()
    stop.is_set = lambda: feed.trouble() is not None
    assert not list(feed.frames(stop))
    assert "cannot be decoded" in feed.trouble().message


@pytest.mark.parametrize("end", [3, -1])
def test_a_body_that_is_cut_off_is_refused(end):
    with pytest.raises(CrokicamError, match="cut off"):
        chunks_in(body_of(filmed(2))[:end])


def test_only_a_server_can_use_a_phone():
    with pytest.raises(CrokicamError, match="crokicam serve phone"):
        feed_for("phone")
