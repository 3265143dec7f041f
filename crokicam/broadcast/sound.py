"""A recording's sound as one unbroken stream of samples, kept in step with its pictures."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import av
import av.filter
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from crokicam.broadcast.cuts import Cut
from crokicam.sources.chapters import Chapter, open_video
from crokicam.sources.filters import drained

Samples = NDArray[np.float32]  # channels by samples

USUAL_RATE = 48000
KEPT_RATES = (44100, USUAL_RATE)
# A decoder needs a few packets to settle, and a seek in sound can land late.
SEEK_MARGIN_S = 1.0
# A recorder's sample clock drifts from its timestamps. Up to 2% is stretched away; a gap of over 30 ms is filled.
IN_STEP = "async=1000:min_comp=0.001:min_hard_comp=0.03"
BLOCK_SAMPLES = 4096
# Too short to hear, and long enough to take the click out of a cut.
FADE_S = 0.02


@dataclass(frozen=True)
class SoundFormat:
    rate: int
    channels: int  # 1 or 2

    @property
    def layout(self) -> str:
        return "mono" if self.channels == 1 else "stereo"

    def silence(self, count: int) -> Samples:
        return np.zeros((self.channels, count), np.float32)


def sound_format(chapters: Sequence[Chapter]) -> SoundFormat | None:
    """Return what the recording's sound becomes, or None if it has none."""
    for chapter in chapters:
        with open_video(chapter.path, chapter.span) as decoder:
            if stream := _track(decoder.container):
                rate = stream.codec_context.sample_rate
                channels = 1 if stream.codec_context.layout.nb_channels == 1 else 2
                return SoundFormat(rate if rate in KEPT_RATES else USUAL_RATE, channels)
    return None


class CutSound:
    """The sound of one cut. It is silence in a slow replay, and wherever the recording has none."""

    def __init__(self, chapters: Sequence[Chapter], cut: Cut, format: SoundFormat | None, fades: bool) -> None:
        self._cut, self._format, self._fades = cut, format, fades
        self._blocks = _joined([] if cut.replays else chapters, cut.start_s, format or SoundFormat(USUAL_RATE, 1))
        self._spare: list[Samples] = []
        self._time_s = cut.output_s

    def until(self, time_s: float) -> Samples | None:
        """Return the samples from the last call up to this time in the finished video."""
        if self._format is None or time_s <= self._time_s:
            return None
        first, last = (round(each * self._format.rate) for each in (self._time_s, time_s))
        self._time_s = time_s
        samples = self._take(last - first, self._format)
        if self._fades:
            times_s = np.arange(first, last) / self._format.rate
            from_edge_s = np.minimum(times_s - self._cut.output_s, self._cut.output_end_s - times_s)
            samples *= np.clip(from_edge_s / FADE_S, 0, 1)
        return samples

    def close(self) -> None:
        self._blocks.close()

    def _take(self, count: int, format: SoundFormat) -> Samples:
        while (missing := count - sum(block.shape[1] for block in self._spare)) > 0:
            block = next(self._blocks, None)
            self._spare.append(format.silence(missing) if block is None else block)
        samples = np.hstack([format.silence(0), *self._spare])
        self._spare = [samples[:, count:]]
        return samples[:, :count]


def _joined(chapters: Sequence[Chapter], start_s: float, format: SoundFormat) -> Generator[Samples, None, None]:
    """Yield the sound of all the chapters, from `start_s` on.

    Each chapter's sound is placed by its own pictures and cut at their end, so no error carries into the next.
    """
    position = round(start_s * format.rate)
    for chapter, following in zip(chapters, [*chapters[1:], None], strict=False):
        if following and following.start_s <= start_s:
            continue
        limit = round(following.start_s * format.rate) if following else None
        for first, block in _placed(chapter, start_s, format):
            while position < (first if limit is None else min(first, limit)):
                gap = min(first - position, BLOCK_SAMPLES)
                yield format.silence(gap)
                position += gap
            block = block[:, max(position - first, 0) : None if limit is None else max(limit - first, 0)]
            yield block
            position += block.shape[1]


def _placed(chapter: Chapter, start_s: float, format: SoundFormat) -> Iterator[tuple[int, Samples]]:
    """Yield a chapter's sound in blocks, each with the number of its first sample in the whole recording."""
    with open_video(chapter.path, chapter.span) as decoder:
        container = decoder.container
        if (stream := _track(container)) is None:
            return
        if start_s - chapter.start_s > SEEK_MARGIN_S:
            with suppress(av.FFmpegError):
                container.seek(int((chapter.origin_s + start_s - chapter.start_s - SEEK_MARGIN_S) * av.time_base))
        first = None
        for frame in _resampled(_decoded(container, stream), format):
            if first is None:
                first = round((chapter.start_s + (frame.time or 0.0) - chapter.origin_s) * format.rate)
            yield first, frame.to_ndarray().astype(np.float32, copy=False)
            first += frame.samples


def _track(container: InputContainer) -> av.AudioStream | None:
    """Return the first sound track that can be decoded. Recent iPhones add a spatial track that cannot."""
    return next((stream for stream in container.streams.audio if stream.codec_context is not None), None)


def _decoded(container: InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
    """Yield the sound's frames. Damaged packets are left out, which leaves a gap in the timestamps."""
    with suppress(av.FFmpegError, IndexError):
        for packet in container.demux(stream):
            with suppress(av.FFmpegError):
                yield from stream.decode(packet)


def _resampled(frames: Iterator[av.AudioFrame], format: SoundFormat) -> Iterator[av.AudioFrame]:
    """Convert frames to the format, stretched or padded to keep in step with their timestamps."""
    graph = None
    for frame in frames:
        if graph is None:
            graph = av.filter.Graph()
            source = graph.add_abuffer(
                sample_rate=frame.sample_rate,
                format=frame.format.name,
                layout=frame.layout.name,
                time_base=frame.time_base or Fraction(1, frame.sample_rate),
            )
            wanted = f"sample_fmts=fltp:sample_rates={format.rate}:channel_layouts={format.layout}"
            steps = graph.add("aresample", IN_STEP), graph.add("aformat", wanted), graph.add("abuffersink")
            graph.link_nodes(source, *steps).configure()
        with suppress(av.FFmpegError):  # damage can make one frame claim another format
            graph.push(frame)
        yield from drained(graph, av.AudioFrame)
    if graph is not None:
        graph.push(None)
        yield from drained(graph, av.AudioFrame)
