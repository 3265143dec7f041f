"""The best shots of a match as small silent videos, cropped to the board."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from crokicam.broadcast.chances import swing_of
from crokicam.broadcast.highlights import best_first
from crokicam.coach import chances_in
from crokicam.errors import CrokicamError
from crokicam.files import scratch_in
from crokicam.games import game_named
from crokicam.match import MatchState
from crokicam.match.scoreboard import BroadcastGame
from crokicam.match.views import View
from crokicam.photo.stills import jpeg_of
from crokicam.recordings.film import Film, even_size
from crokicam.recordings.footage import Footage
from crokicam.recordings.framing import board_box
from crokicam.review.clips import span_of
from crokicam.review.shot_video import ShotVideo, video_of
from crokicam.sources.cropping import cropped
from crokicam.web.sharing.bundling import data_url

# As wide as a phone shows it, at twice the density.
LONGEST_SIDE_PX = 640
POSTER_QUALITY = 70


class SharedClip(View):
    shot: int
    title: str
    name: str
    place: str  # "Round 2"
    video: str  # as a data URL
    poster: str  # likewise


def best_clips(home: Path, state: MatchState) -> Iterator[SharedClip]:
    """Yield a clip of each filmed shot of note, ranked as for a reel, or else of the last. Each is made on demand."""
    game, footage = game_named(state.game.name).broadcast, Footage.load(home, state.id)
    shots = [(played, shot) for played in state.rounds if played.counted for shot in played.shots]
    ratings, chances = game.ratings(state), chances_in(state, is_fitted=True)
    swings = {shot.id: swing_of(shot.team, *chances[shot.id]) for _, shot in shots if shot.id in chances}
    best = best_first(((played, shot), swings.get(shot.id, 0.0), ratings.get(shot.id)) for played, shot in shots)
    unrated = f"A telling {game.shot_word}" if best else f"The last {game.shot_word}"
    for played, shot in best or shots[-1:]:
        if video := video_of(home, state.id, footage, shot):
            with suppress(CrokicamError):  # a damaged video costs the page a clip, and no more
                mp4, jpeg = _encoded(home, video, game)
                yield SharedClip(
                    shot=shot.id,
                    title=ratings[shot.id].title if shot.id in ratings else unrated,
                    name=state.name_of(shot.team),
                    place=state.label_of(played),
                    video=data_url(mp4, "video/mp4"),
                    poster=data_url(jpeg, "image/jpeg"),
                )


def _encoded(home: Path, video: ShotVideo, game: BroadcastGame) -> tuple[bytes, bytes]:
    """Return the shot as MP4, and its first picture as JPEG."""
    shot, poster, start_s = video.shot, b"", 0.0
    box = board_box(shot.camera, game)
    size_px = even_size(box.size_px, LONGEST_SIDE_PX)
    with scratch_in(home / "cache") as folder:
        with Film(folder / "clip.mp4") as film:
            for frame in video.frames(*span_of(shot)):
                image = cropped(frame, box).small(size_px)
                if not poster:
                    poster, start_s = jpeg_of(image, POSTER_QUALITY), frame.time_s
                film.add(frame.time_s - start_s, image)
        if not poster:
            raise CrokicamError("no_picture", "That shot's video has no frames.")
        return (folder / "clip.mp4").read_bytes(), poster
