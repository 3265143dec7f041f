"""A stored match and its recording, made into a finished video and files for editors."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from PIL import Image

from calibration.camera import Camera
from crokicam.broadcast import editors
from crokicam.broadcast.chances import with_chances
from crokicam.broadcast.compositor import Compositor
from crokicam.broadcast.cuts import Cut, cuts_for
from crokicam.broadcast.encoding import Encoder, check_name, encoding
from crokicam.broadcast.fonts import runs_of
from crokicam.broadcast.live_video import FPS as LIVE_FPS
from crokicam.broadcast.live_video import LiveVideo
from crokicam.broadcast.locating import Locator
from crokicam.broadcast.options import Edit, EditorFile, Quality, Timing
from crokicam.broadcast.planes import PictureFormat, Planes
from crokicam.broadcast.sound import CutSound, sound_format
from crokicam.broadcast.source import VideoSource
from crokicam.broadcast.timeline import Cue, Timeline, cues_of, schedule, shifts_to
from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.match import Match
from crokicam.match.overlay import OverlayLook
from crokicam.sources.chapters import chapters_of
from crokicam.sources.pictures import PlanarFrame
from crokicam.sources.recording import ROUNDING_S, Video, clock

# Even a recording that lost frames has one in its last second.
LAST_FRAME_WITHIN_S = 1.0


class Publication:
    """The plan of one video. Making it refuses a recording that does not show the match."""

    def __init__(self, match: Match, source: VideoSource, edit: Edit, look: OverlayLook, timing: Timing) -> None:
        self._names, self._board, self._look = match.state.names, match.state.board, look
        self._game = game_named(match.game.name)
        self.notes: list[str] = []  # what the user should know about the result
        self._live = LiveVideo(source.clips, match.state, look.position) if source.clips else None
        self._chapters = chapters_of(source.paths, is_measured=True)
        if self._live:
            self._fps, self._length_s = LIVE_FPS, self._live.length_s
            self._timeline = self._live_timeline(match, self._live, timing)
            edit = Edit.TIGHT if edit is Edit.WHOLE else edit  # the waiting was never kept
        else:
            self._fps, self._length_s = self._chapters[0].fps, self._chapters[-1].end_s or 0.0
            picked = Video(self._chapters, timing.start_s, timing.end_s)
            cues = self._cues(match, shifts_to(timing.first_shot_s, match.state), source.ruled_s)
            self._timeline = Timeline(picked.start_s, min(picked.end_s, self._length_s), cues)
        schedule(self._timeline.cues, self._timeline.end_s, look.banners, look.cards, is_brisk=edit is not Edit.WHOLE)
        filmed = source.filmed if timing.first_shot_s is None else {}
        self._locator = self._live or Locator(self._game, self._chapters, filmed)
        self._camera = self._check() if timing.is_checked else None
        if not self._timeline.shots:
            span = f"{clock(self._timeline.start_s)} and {clock(self._timeline.end_s)}"
            name = self._chapters[0].path.name
            raise CrokicamError("wrong_video", f"None of this match's shots lies between {span} in {name}.")
        self._cuts = cuts_for(edit, self._timeline, self._fps)
        if asked := len(match.state.questions):
            calls = "1 call is" if asked == 1 else f"{asked} calls are"
            self.notes.append(f"{calls} still in doubt, so the likelier answer is shown. Review the match to be sure.")

    @property
    def length_s(self) -> float:
        return self._cuts[-1].output_end_s

    def text_of(self, kind: EditorFile) -> str:
        """Return the text of a file for editors, with the finished video's times."""
        if kind is EditorFile.MARKERS:
            return editors.markers(self._timeline, self._cuts, self._fps, " v ".join(self._names))
        if kind is EditorFile.CAPTIONS:
            return editors.captions(self._timeline, self._cuts)
        chapters = editors.chapters(self._timeline, self._cuts)
        if chapters.count("\n") < editors.FEWEST_CHAPTERS and editors.TOO_FEW_CHAPTERS not in self.notes:
            self.notes.append(editors.TOO_FEW_CHAPTERS)
        return chapters

    def write(
        self, path: Path, quality: Quality, logo: Image.Image | None, on_progress: Callable[[float], object]
    ) -> None:
        """Encode the video. `on_progress` is called with the share that is done, and may raise to stop the work."""
        check_name(path)
        for text in *self._names, self._board, self._look.event, self._look.stage:
            runs_of(text)  # a missing font is better found now than in an hour
        with self._opened(0.0, None) as frames:
            format = PictureFormat.of(next(frames))
        sound = sound_format(self._chapters)
        shapes = self._game.broadcast.empty_board
        compositor = Compositor(self._timeline, format, self._look, logo, shapes, self._camera)
        time_s = 0.0
        with encoding(path, format, self._fps, sound, quality) as encoder:
            for cut in self._cuts:
                for time_s in self._write_cut(cut, encoder, compositor):
                    on_progress(min(time_s / self.length_s, 1.0))
        # A file that was cut off states more than it holds.
        if (missing_s := self.length_s - time_s - 1 / self._fps) > LAST_FRAME_WITHIN_S:
            last = self._cuts[-1]
            self._cuts[-1] = replace(last, end_s=last.end_s - missing_s / last.slower_by)

    def _cues(self, match: Match, shifts_s: Mapping[int, float], ruled_s: Mapping[int, float]) -> list[Cue]:
        cues = cues_of(match, self._game.broadcast, shifts_s, self._length_s, ruled_s)
        first, *later = with_chances(cues, match.state, self._look.chance)
        return [first, *(replace(cue, at_s=cue.at_s + self._look.delay_s) for cue in later)]

    def _live_timeline(self, match: Match, live: LiveVideo, timing: Timing) -> Timeline:
        if timing.start_s or timing.end_s is not None or timing.first_shot_s is not None:
            cause = "--start, --end and --first-shot are times in a recording, and this match has a clip of each shot."
            raise CrokicamError("bad_option", f"{cause} Name a recording, or leave them out.")
        if live.missing:
            shots = "1 shot has" if live.missing == 1 else f"{live.missing} shots have"
            self.notes.append(f"{shots} no footage, and cannot be shown.")
        return Timeline(0.0, live.length_s, self._cues(match, live.shifts_s, live.ruled_s), live.starts_s)

    @contextmanager
    def _opened(self, start_s: float, end_s: float | None) -> Iterator[Iterator[PlanarFrame]]:
        """Give the frames of a stretch, and note what was wrong with them."""
        if self._live:
            yield self._live.frames(start_s, self._length_s if end_s is None else end_s)
            faults = self._live.faults
        else:
            with closing(Video(self._chapters, start_s, end_s)) as video:
                yield video.planar_frames()
            faults = video.faults
        self.notes += [
            message for message in dict.fromkeys(each.message for each in faults) if message not in self.notes
        ]

    def _check(self) -> Camera | None:
        """Refuse a recording that is too short or shows another match. Return the match's view in it."""
        last_s = max(cue.shot.flick_s for cue in self._timeline.cues if cue.shot)
        if last_s >= self._length_s and self._timeline.end_s >= self._length_s:
            name, ends = self._chapters[-1].path.name, clock(self._length_s)
            message = f"{name} ends at {ends}, and this match's last shot is at {clock(last_s)}."
            raise CrokicamError("wrong_video", f"{message} Give its own recording, with every chapter file in order.")
        return self._locator.confirm(self._timeline.shots)

    def _write_cut(self, cut: Cut, encoder: Encoder, compositor: Compositor) -> Iterator[float]:
        """Encode one cut's pictures and sound. Yield the finished video's time after each frame."""
        # A file's last frames may lie a little past its stated end.
        is_to_the_end = min(cut.end_s, self._timeline.end_s) >= self._length_s
        start_s = min(cut.start_s, max(self._timeline.end_s - LAST_FRAME_WITHIN_S, 0.0))
        end_s = None if is_to_the_end else min(cut.end_s, self._timeline.end_s)
        with (
            self._opened(start_s, end_s) as opened,
            closing(CutSound(self._chapters, cut, encoder.sound, fades=len(self._cuts) > 1)) as sound,
        ):
            draw = self._replayed if cut.replays else self._played
            time_s, frames = cut.output_s, self._within(cut, opened)
            for number, (time_s, picture) in enumerate(draw(cut, frames, encoder.picture, compositor)):
                # A cut can begin between two frames, and the picture must not be missing until the next.
                encoder.add_picture(time_s if number else cut.output_s, picture)
                encoder.add_sound(sound.until(time_s))
                yield time_s
            encoder.add_sound(sound.until(time_s + 1 / self._fps if cut is self._cuts[-1] else cut.output_end_s))

    def _within(self, cut: Cut, frames: Iterator[PlanarFrame]) -> Iterator[PlanarFrame]:
        """Yield the cut's frames. The recording's last one is held if the cut runs on past it."""
        frame = None
        for frame in frames:
            if frame.time_s >= cut.start_s - ROUNDING_S:
                yield frame
        if frame and cut.end_s > self._timeline.end_s:
            first_s = max(frame.time_s + 1 / self._fps, cut.start_s)
            for number in range(round((cut.end_s - first_s) * self._fps)):
                yield replace(frame, time_s=first_s + number / self._fps)

    def _played(
        self, cut: Cut, frames: Iterator[PlanarFrame], format: PictureFormat, compositor: Compositor
    ) -> Iterator[tuple[float, Planes]]:
        for frame in frames:
            picture = Planes.of(frame, format)
            compositor.draw(picture, frame.time_s, cut.start_s)
            yield cut.output_s + frame.time_s - cut.start_s, picture

    def _replayed(
        self, cut: Cut, frames: Iterator[PlanarFrame], format: PictureFormat, compositor: Compositor
    ) -> Iterator[tuple[float, Planes]]:
        """Yield a slow replay's pictures and times. The frame rate stays the recording's, so each frame is repeated."""
        assert cut.replays
        camera = self._locator.view_of(cut.replays)
        shown, following = next(frames), next(frames, None)
        clean = Planes.of(shown, format)
        for number in range(math.floor((cut.output_end_s - cut.output_s) * self._fps + 0.5)):
            time_s = cut.start_s + number / self._fps / cut.slower_by
            while following and following.time_s <= time_s + ROUNDING_S:
                shown, following = following, next(frames, None)
                clean = Planes.of(shown, format)
            picture = clean.copy()
            compositor.draw_replay(picture, cut.replays, shown.time_s, camera)
            yield cut.output_s + number / self._fps, picture
