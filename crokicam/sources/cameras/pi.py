"""The Raspberry Pi camera, through picamera2."""

from __future__ import annotations

import math
import os
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from queue import Empty, Queue
from threading import Event
from types import ModuleType
from typing import Any, NamedTuple

from calibration.arrays import Image
from crokicam.sources.cameras.feed import SILENCE_S, CameraAdvice, CameraError, Feed
from crokicam.sources.cameras.metering import Meter
from crokicam.sources.cameras.two_streams import TwoStreamFrame, small_stream_of
from crokicam.sources.frame import Frame
from crokicam.sources.pictures import BT601, BT709, PlanarFrame, PlaneLayout

LEAST_FPS = 25.0
MOST_FPS = 60.0
# Takes the binned full view of every official camera, and no more than a Pi can watch.
MOST_PIXELS = 3_200_000
# Modes that show the whole sensor still differ by a few rows at its edge.
FULL_VIEW_SHARE = 0.95
# Degrees across the full view, for the cameras with a fixed lens. Module 2, Module 3 and Module 3 Wide.
VIEW_DEGREES = {"imx219": 62.2, "imx708": 66.0, "imx708_wide": 102.0}
# The brightness is read from every so many pixels of the small stream.
METER_STEP_PX = 8
# Between picamera2's thread and the capture thread: a tenth of a second, should the second be held up.
HANDOVER_FRAMES = 6

ADD_LIGHT = CameraAdvice(
    "light", "The room is dim, so the picture is grainy and fast shots blur. Add light over the board."
)


class _Exposure(NamedTuple):
    """What is copied out of one of picamera2's requests."""

    main: Image
    lores: Image
    metadata: Mapping[str, Any]


class PiFeed(Feed):
    def __init__(self, number: int = 0) -> None:
        self._number = number
        self._meter: Meter | None = None
        self.name = f"Pi camera {number}" if number else "Pi camera"

    def frames(self, stop: Event) -> Generator[Frame, None, None]:
        camera = self._open(_import_picamera2())
        try:
            yield from self._capture(camera, stop)
        except Empty as error:
            message = f"The {self.name} sends no pictures. Power off and reseat both ends of its ribbon cable."
            raise CameraError("frozen", message) from error
        except (RuntimeError, OSError) as error:
            raise CameraError("failed", f"The {self.name} failed: {error}") from error
        finally:
            self._meter = None
            for release in camera.stop, camera.close:
                with suppress(RuntimeError, OSError):
                    release()

    def advice(self) -> list[CameraAdvice]:
        meter = self._meter
        return [ADD_LIGHT] if meter and meter.is_too_dim else []

    def _open(self, picamera2: ModuleType) -> Any:
        # Each version of picamera2 raises something else for a missing camera, so look before opening.
        if self._number >= len(picamera2.Picamera2.global_camera_info()):
            message = f"No {self.name} is connected. Power off and check both ends of its ribbon cable."
            raise CameraError("absent", message)
        # A Picamera2 that fails to open leaves a pipe open. Making it in two steps keeps hold of that pipe.
        camera = picamera2.Picamera2.__new__(picamera2.Picamera2)
        try:
            camera.__init__(self._number)
        except RuntimeError as error:
            if hasattr(camera, "notifyme_w") and not camera.is_open:
                os.close(camera.notifyme_w)
            if "busy" in str(error.__cause__).lower():
                message = f"The {self.name} is in use by another program, perhaps the crokicam service. Stop that."
                raise CameraError("busy", message) from error
            raise CameraError("failed", f"The {self.name} did not start: {error.__cause__ or error}") from error
        return camera

    def _capture(self, camera: Any, stop: Event) -> Iterator[Frame]:
        fps = _configure(camera)
        main, lores = _layouts(camera.camera_configuration())
        degrees = VIEW_DEGREES.get(str(camera.camera_properties.get("Model")).removesuffix("_noir"))
        focal_px = main.size_px[0] / 2 / math.tan(math.radians(degrees / 2)) if degrees else None
        self._meter = meter = Meter(camera.camera_controls)
        camera.set_controls(meter.first_controls())
        exposures = _start(camera)
        first_ns = start_s = None
        last_s = 0.0
        while not stop.is_set():
            exposure = exposures.get(timeout=SILENCE_S)
            metadata = exposure.metadata
            first_ns = metadata["SensorTimestamp"] if first_ns is None else first_ns
            time_s = (metadata["SensorTimestamp"] - first_ns) / 1e9
            small = small_stream_of(PlanarFrame(_planes(exposure.lores, *lores.size_px), lores, time_s))
            grey = small.planes[0][::METER_STEP_PX, ::METER_STEP_PX]
            if controls := meter.step(time_s, metadata, grey, self.is_between_shots):
                camera.set_controls(controls)
            if meter.has_settled:
                start_s = time_s if start_s is None else start_s
                period_s = metadata.get("FrameDuration", 1e6 / fps) / 1e6
                dropped = max(0, round((time_s - last_s) / period_s) - 1)
                planes = _planes(exposure.main, *main.size_px)
                yield TwoStreamFrame(planes, main, time_s - start_s, focal_px, dropped, small_stream=small)
            last_s = time_s


def pi_cameras() -> list[str]:
    """List the models of the cameras on this Pi's ribbon cables, by number, without opening any."""
    try:
        found = _import_picamera2().Picamera2.global_camera_info()
    except CameraError:
        return []
    # libcamera lists webcams too, after its own.
    return [str(camera["Model"]) for camera in found if "/usb" not in camera.get("Id", "")]


def _import_picamera2() -> ModuleType:
    try:
        return import_module("picamera2")
    except ImportError as error:
        raise CameraError("failed", "picamera2 is not installed. On a Raspberry Pi, run deploy/install.sh.") from error
    except ValueError as error:
        message = "picamera2 was built for another numpy. Use Raspberry Pi OS Trixie and deploy/install.sh."
        raise CameraError("failed", message) from error


def _configure(camera: Any) -> float:
    """Ask for the whole sensor, with a second stream at half its size. Returns the frame rate."""
    mode = _full_view(camera.sensor_modes)
    fps: float = min(mode["fps"], MOST_FPS)
    width, height = mode["size"]
    camera.configure(
        camera.create_video_configuration(
            main={"size": (width, height), "format": "YUV420"},
            lores={"size": (width // 2, height // 2), "format": "YUV420"},
            sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
            controls={"FrameDurationLimits": (math.ceil(1e6 / fps),) * 2},
        )
    )
    return fps


def _layouts(configuration: Mapping[str, Any]) -> tuple[PlaneLayout, PlaneLayout]:
    """Return the layouts of the main and the small stream, whose sizes the camera may have adjusted."""
    (width, height), (small_width, small_height) = configuration["main"]["size"], configuration["lores"]["size"]
    # picamera2 picks the colour standard of both streams by the main one's size.
    standard = BT709 if width >= 1280 and height >= 720 else BT601
    return PlaneLayout((width, height), standard=standard), PlaneLayout((small_width, small_height), standard=standard)


def _start(camera: Any) -> Queue[_Exposure]:
    """Start the camera. Its callback sees every frame, whereas a reader that is 45 ms late would miss some."""
    exposures: Queue[_Exposure] = Queue(HANDOVER_FRAMES)

    def take(request: Any) -> None:
        if not exposures.full():  # picamera2's thread must never wait; the timestamps will show the loss
            exposures.put(_Exposure(request.make_array("main"), request.make_array("lores"), request.get_metadata()))

    camera.post_callback = take
    camera.start()
    return exposures


def _full_view(modes: Sequence[Mapping[str, Any]]) -> Mapping[str, Any]:
    """Asked only for a size, picamera2 would pick a mode that crops the board."""
    modes = [mode for mode in modes if "size" in mode]
    if not modes:
        raise CameraError("failed", "That camera is not on a ribbon cable. For a webcam, give `usb` as the source.")
    usable = [mode for mode in modes if mode["fps"] >= LEAST_FPS and math.prod(mode["size"]) <= MOST_PIXELS] or modes
    widest = max(math.prod(mode["crop_limits"][2:]) for mode in usable)
    whole = [mode for mode in usable if math.prod(mode["crop_limits"][2:]) >= FULL_VIEW_SHARE * widest]
    return max(whole, key=lambda mode: (math.prod(mode["size"]), mode["bit_depth"]))


def _planes(array: Image, width: int, height: int) -> tuple[Image, ...]:
    """picamera2 stacks the three planes in one array, with each row's padding left in."""
    chroma = array[height:].reshape(2, height // 2, -1)[:, :, : width // 2]
    return array[:height, :width], chroma[0], chroma[1]
