"""Files for video editors and sites: YouTube chapters, markers as an EDL, and WebVTT captions."""

from __future__ import annotations

import html
from collections.abc import Iterator, Sequence

from crokicam.broadcast.cuts import Cut, output_time_s
from crokicam.broadcast.timeline import Timeline

# YouTube's rules. It shows no chapters at all if one is broken.
SHORTEST_CHAPTER_S, FEWEST_CHAPTERS = 10, 3
TOO_FEW_CHAPTERS = "YouTube will show no chapters: it needs three of 10 seconds each, and this video has too few."
CHAPTER_LEAD_IN_S = 2.0
CAPTION_S = 4.0
# DaVinci Resolve's timelines start here.
TIMELINE_START_S = 3600
# Timecode is counted at one of these, never at a file's own uneven rate.
TIMECODE_RATES = (24, 25, 30, 48, 50, 60, 90, 100, 120, *(rate / 1.001 for rate in (24, 30, 48, 60, 120)))


def chapters(timeline: Timeline, cuts: Sequence[Cut]) -> str:
    """Return a chapter for each round. Where those are too few, highlights and then other shots start chapters too."""
    rounds: dict[str, float] = {}
    others = []
    for shot in timeline.shots:
        if (time_s := output_time_s(cuts, shot.flick_s)) is not None:
            rounds.setdefault(shot.stage, time_s)
            title = f"{shot.rating.title}, {shot.name}" if shot.rating else f"{shot.stage}, {shot.label}"
            others.append((-shot.rating.merit if shot.rating else 0, time_s, title))
    starts = {0: next(iter(rounds), "Start")}

    def add(time_s: float, title: str) -> None:
        second = int(time_s - CHAPTER_LEAD_IN_S)
        is_apart = all(abs(second - other) >= SHORTEST_CHAPTER_S for other in starts)
        if is_apart and second + SHORTEST_CHAPTER_S <= cuts[-1].output_end_s:
            starts[second] = title

    for title, time_s in list(rounds.items())[1:]:
        add(time_s, title)
    for _, time_s, title in sorted(others):
        if len(starts) < FEWEST_CHAPTERS:
            add(time_s, title)
    # YouTube refuses a description that holds angle brackets.
    lines = (f"{_minutes(second)} {title}\n" for second, title in sorted(starts.items()))
    return "".join(lines).replace("<", "(").replace(">", ")")


def markers(timeline: Timeline, cuts: Sequence[Cut], fps: float, title: str) -> str:
    """Return a marker at each flick and each result, in non-drop timecode, as DaVinci Resolve imports them."""
    fps = timeline_rate(fps)
    lines = [f"TITLE: {title}", "FCM: NON-DROP FRAME", ""]
    for number, (time_s, name, colour) in enumerate(_markers(timeline, cuts), 1):
        frame = round(time_s * fps)
        span = f"{_timecode(frame, fps)} {_timecode(frame + 1, fps)}"
        lines += [f"{number:03}  001      V     C        {span} {span}"]
        lines += [f" |C:ResolveColor{colour} |M:{name.replace('|', '/')} |D:1", ""]
    return "\r\n".join(lines)


def timeline_rate(fps: float) -> float:
    """Return the standard frame rate of an editor's timeline for such a video. A slow one's frames are shown twice."""
    shown = fps if fps >= 0.95 * min(TIMECODE_RATES) else 2 * fps
    return min(TIMECODE_RATES, key=lambda rate: abs(rate - shown))


def captions(timeline: Timeline, cuts: Sequence[Cut]) -> str:
    """Return a caption for each call, from when the score shows it until the next."""
    timed = ((output_time_s(cuts, cue.at_s), cue.caption) for cue in timeline.cues if cue.caption)
    calls = [(time_s, caption) for time_s, caption in timed if time_s is not None]
    blocks = ["WEBVTT\n"]
    for (start_s, caption), (next_s, _) in zip(calls, [*calls[1:], (cuts[-1].output_end_s, "")], strict=False):
        end_s = max(min(start_s + CAPTION_S, next_s), start_s + 0.001)
        blocks.append(f"{_vtt_time(start_s)} --> {_vtt_time(end_s)}\n{html.escape(caption, quote=False)}\n")
    return "\n".join(blocks)


def _markers(timeline: Timeline, cuts: Sequence[Cut]) -> Iterator[tuple[float, str, str]]:
    """Yield each marker's time, name and colour."""
    for cue in timeline.cues:
        if (shot := cue.shot) and (time_s := output_time_s(cuts, shot.flick_s)) is not None:
            what = f"{shot.rating.title}." if shot.rating else shot.reason
            colour = "Red" if shot.is_foul else "Yellow" if shot.rating else "Blue"
            yield time_s, f"{shot.stage}, {shot.label}, {shot.name}: {what}", colour
        results = [banner.headline for banner in cue.banners if banner.is_result]
        if results and (time_s := output_time_s(cuts, cue.at_s)) is not None:
            yield time_s, ". ".join(results), "Green"


def _minutes(second: int) -> str:
    hours, minutes, seconds = second // 3600, second // 60 % 60, second % 60
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def _timecode(frame: int, fps: float) -> str:
    second, frames = divmod(frame, max(1, round(fps)))
    return f"{_hours(second + TIMELINE_START_S)}:{frames:02}"


def _vtt_time(time_s: float) -> str:
    second, milliseconds = divmod(round(time_s * 1000), 1000)
    return f"{_hours(second)}.{milliseconds:03}"


def _hours(second: int) -> str:
    return f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}"
