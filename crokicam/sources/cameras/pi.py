"""The Raspberry Pi camera, through picamera2."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from threading import Event
from typing import Any

from calibration.arrays import Image
from crokicam.sources.cameras.feed import SILENCE_S, CameraError, Feed
from crokicam.sources.cameras.metering import Meter
from crokicam.sources.frame import Frame
from crokicam.sources.pictures import BT601, BT709, Layout, PlanarFrame

LEAST_FPS = 25.0
MOST_FPS = 60.0
# Takes the binned full view of every official camera, and no more than a Pi can watch.
MOST_PIXELS = 3_200_000
# Modes that show the whole sensor still differ by a few rows at its edge.
FULL_VIEW_SHARE = 0.95
# Degrees across the full view, for the cameras with a fixed lens. Module 2, Module 3 and Module 3 Wide.
VIEW_DEGREES = {"imx219": 62.2, "imx708": 66.0, "imx708_wide": 102.0}
# The brightness is read from every so many pixels.
METER_STEP_PX = 32


class PiFeed(Feed):
    def __init__(self, number: int = 0) -> None:
        self._number = number
        self.name = f"Pi camera {number}" if number else "Pi camera"

    def frames(self, stop: Event) -> Generator[Frame, None, None]:
        camera = self._open()
        try:
            yield from self._capture(camera, stop)
        except TimeoutError as error:
            camera.cancel_all_and_flush()
            message = f"The {self.name} sends no pictures. Power off and reseat both ends of its ribbon cable."
            raise CameraError("frozen", message) from error
        except (RuntimeError, OSError) as error:
            raise CameraError("failed", f"The {self.name} failed: {error}") from error
        finally:
            for release in camera.stop, camera.close:
                with suppress(RuntimeError, OSError):
                    release()

    def _open(self) -> Any:
        try:
            picamera2 = import_module("picamera2")
        except ImportError as error:
            message = "picamera2 is not installed. On a Raspberry Pi, run deploy/install.sh."
            raise CameraError("failed", message) from error
        except ValueError as error:
            message = "picamera2 was built for another numpy. Use Raspberry Pi OS Trixie and deploy/install.sh."
            raise CameraError("failed", message) from error
        try:
            return picamera2.Picamera2(self._number)
        except IndexError as error:
            message = f"No {self.name} is connected. Power off and check both ends of its ribbon cable."
            raise CameraError("absent", message) from error
        except RuntimeError as error:
            if "busy" in str(error.__cause__).lower():
                message = f"The {self.name} is in use by another program, perhaps the crokicam service. Stop that."
                raise CameraError("busy", message) from error
            raise CameraError("failed", f"The {self.name} did not start: {error.__cause__ or error}") from error

    def _capture(self, camera: Any, stop: Event) -> Iterator[Frame]:
        mode = _full_view(camera.sensor_modes)
        fps = min(mode["fps"], MOST_FPS)
        camera.configure(
            camera.create_video_configuration(
                main={"size": mode["size"], "format": "YUV420"},
                sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
                controls={"FrameDurationLimits": (math.ceil(1e6 / fps),) * 2},
            )
        )
        width, height = camera.camera_configuration()["main"]["size"]
        # picamera2 picks a video's colour standard by its size.
        layout = Layout((width, height), standard=BT709 if width >= 1280 and height >= 720 else BT601)
        degrees = VIEW_DEGREES.get(str(camera.camera_properties.get("Model")).removesuffix("_noir"))
        focal_px = width / 2 / math.tan(math.radians(degrees / 2)) if degrees else None
        meter = Meter(camera.camera_controls)
        camera.set_controls(meter.first_controls())
        camera.start()
        first_ns = start_s = None
        last_s = 0.0
        while not stop.is_set():
            with camera.captured_request(wait=SILENCE_S) as request:
                array, metadata = request.make_array("main"), request.get_metadata()
            first_ns = metadata["SensorTimestamp"] if first_ns is None else first_ns
            time_s = (metadata["SensorTimestamp"] - first_ns) / 1e9
            planes = _planes(array, width, height)
            level = float(planes[0][::METER_STEP_PX, ::METER_STEP_PX].mean())
            if controls := meter.step(time_s, metadata, level, self.is_between_shots):
                camera.set_controls(controls)
            if meter.has_settled:
                start_s = time_s if start_s is None else start_s
                period_s = metadata.get("FrameDuration", 1e6 / fps) / 1e6
                dropped = max(0, round((time_s - last_s) / period_s) - 1)
                yield PlanarFrame(planes, layout, time_s - start_s, focal_px, dropped)
            last_s = time_s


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
