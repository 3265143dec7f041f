"""Interlaced video, whose alternate rows were filmed half a frame apart."""

from __future__ import annotations

from collections.abc import Iterator

import av
import av.filter

from crokicam.sources.filters import drained


def deinterlaced(pictures: Iterator[av.VideoFrame | None]) -> Iterator[av.VideoFrame | None]:
    """Make each interlaced picture show one moment. None, which stands for a loss, and other pictures pass through."""
    graph, shape = None, None
    for picture in pictures:
        is_woven = picture is not None and picture.interlaced_frame and not picture.is_corrupt
        new_shape = (picture.width, picture.height, picture.format.name) if picture and is_woven else None
        if new_shape != shape:
            yield from _filtered(graph, None)
            graph, shape = _graph_for(picture) if picture and is_woven else None, new_shape
        yield from _filtered(graph, picture) if graph else [picture]
    yield from _filtered(graph, None)


def _graph_for(picture: av.VideoFrame) -> av.filter.Graph:
    graph = av.filter.Graph()
    source = graph.add_buffer(
        width=picture.width, height=picture.height, format=picture.format, time_base=picture.time_base
    )
    graph.link_nodes(source, graph.add("yadif"), graph.add("buffersink")).configure()
    return graph


def _filtered(graph: av.filter.Graph | None, picture: av.VideoFrame | None) -> Iterator[av.VideoFrame]:
    """Push a picture, or None at the end, and yield those that are ready. The filter holds one back."""
    if graph is None:
        return
    graph.push(picture)
    yield from drained(graph, av.VideoFrame)
