"""A strict stand-in for picamera2: it has the real one's traps, and fails on any misuse."""

import os
from queue import Queue
from types import SimpleNamespace

import numpy as np

MODULE_3 = [
    {"size": (1536, 864), "fps": 120.13, "bit_depth": 10, "crop_limits": (768, 432, 3072, 1728)},
    {"size": (2304, 1296), "fps": 56.03, "bit_depth": 10, "crop_limits": (0, 0, 4608, 2592)},
    {"size": (4608, 2592), "fps": 14.35, "bit_depth": 10, "crop_limits": (0, 0, 4608, 2592)},
]
MODULE_2 = [
    {"size": (640, 480), "fps": 206.65, "bit_depth": 10, "crop_limits": (1000, 752, 1280, 960)},
    {"size": (1640, 1232), "fps": 41.85, "bit_depth": 10, "crop_limits": (0, 0, 3280, 2464)},
    {"size": (1920, 1080), "fps": 47.57, "bit_depth": 10, "crop_limits": (680, 692, 1920, 1080)},
    {"size": (3280, 2464), "fps": 21.19, "bit_depth": 10, "crop_limits": (0, 0, 3280, 2464)},
]
CONTROL_DELAY_FRAMES = 4
MOST_GAIN = 16.0


class Rig:
    """The hardware and the room, which outlive any one opening of the camera."""

    def __init__(self, model="imx708"):
        self.model = model
        self.version = (0, 3, 38)
        self.connected = self.ribbon_seated = True
        self.in_use = False
        self.light = 1.0
        self.mains_hz = None  # of a lamp that flickers
        self.can_focus = True
        self.skip_frames = self.ignore_controls = 0
        self.camera = None

    def module(self):
        info = staticmethod(lambda: [{"Model": self.model, "Num": 0}] * self.connected)
        return SimpleNamespace(Picamera2=type("Picamera2", (Picamera2,), {"rig": self, "global_camera_info": info}))

    def queue(self, size):
        """Stands in for the camera's thread: the sensor takes a frame whenever the reader would wait for one."""
        rig = self

        class Driven(Queue):
            def get(self, timeout):
                if self.empty():
                    rig.camera.expose()
                return super().get(block=False)

        return Driven(size)


class Picamera2:
    def __init__(self, number=0):
        rig = self.rig
        reading, self.notifyme_w = os.pipe()
        os.close(reading)
        self.is_open = False
        if not rig.connected:
            raise RuntimeError("No camera number 0 found") if rig.version >= (0, 3, 37) else IndexError
        if rig.in_use:
            cause = RuntimeError("Failed to acquire camera: Device or resource busy")
            raise RuntimeError("Camera __init__ sequence did not complete.") from cause
        rig.camera, rig.in_use, self.is_open = self, True, True
        self.post_callback = None
        self.camera_properties = {"Model": rig.model}
        self.has_focus = rig.model.startswith("imx708")
        names = ["ExposureTime", "AnalogueGain", "AwbEnable", "ColourGains", "FrameDurationLimits", "AeExposureMode"]
        self.camera_controls = dict.fromkeys(names + ["AfMode", "LensPosition"] * self.has_focus)
        self.camera_controls["AnalogueGain"] = (1.0, MOST_GAIN, 1.0)
        self.controls = {"ExposureTime": 0, "AnalogueGain": 0, "AwbEnable": True, "AfMode": 0}
        self.config = self.mode = None
        self.started = False
        self.pending = []
        self.count = 0
        self.exposure_us, self.dioptres = 1000.0, 0.0

    @property
    def sensor_modes(self):
        assert not self.started, "reading the modes reconfigures the camera"
        self.config = None
        return MODULE_3 if self.has_focus else MODULE_2

    def create_video_configuration(self, main, lores=None, sensor=None, controls=None):
        controls = {"FrameDurationLimits": (33333, 33333), **(controls or {})}
        return {"main": {"format": "XBGR8888", **main}, "lores": lores, "sensor": sensor, "controls": controls}

    def configure(self, config):
        modes = self.sensor_modes
        self.mode = next(m for m in modes if not config["sensor"] or m["size"] == config["sensor"]["output_size"])
        self.config = dict(config)
        for name in "main", "lores":
            width, height = config[name]["size"]
            self.config[name] = {**config[name], "size": (width // 16 * 16, height)}
        self.set_controls(config["controls"])

    def camera_configuration(self):
        return self.config

    def set_controls(self, controls):
        for name in controls.keys() - self.camera_controls.keys():
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        if self.started and self.rig.ignore_controls:
            self.rig.ignore_controls -= 1
        else:
            self.pending.append((self.count + CONTROL_DELAY_FRAMES * self.started, dict(controls)))

    def start(self):
        assert self.config, "start needs a configuration"
        self.started = True

    def expose(self):
        """Take one frame. The request goes back to the camera as soon as the callback returns."""
        assert self.started
        if self.rig.ribbon_seated:
            metadata = self._expose()
            request = SimpleNamespace(make_array=self._array, get_metadata=lambda: metadata)
            self.post_callback(request)
            vars(request).clear()

    def _expose(self):
        while self.pending and self.pending[0][0] <= self.count:
            self.controls |= self.pending.pop(0)[1]
        controls = self.controls
        assert "ColourGains" in controls or controls["AwbEnable"]
        self.count += 1 + self.rig.skip_frames
        self.rig.skip_frames = 0
        self.exposure_us = controls["ExposureTime"] or 0.8 * self.exposure_us + 0.2 * 5000 / self.rig.light
        period_us = max(controls["FrameDurationLimits"][0], 1e6 / self.mode["fps"])
        self.gain = controls["AnalogueGain"] or 2.0
        metadata = {
            "SensorTimestamp": 8_000_000_000_000 + round(self.count * period_us * 1000),
            "FrameDuration": period_us,
            "ExposureTime": round(self.exposure_us),
            "AnalogueGain": self.gain,
            "ColourGains": (1.9, 1.6) if controls["AwbEnable"] else controls["ColourGains"],
        }
        if self.has_focus:
            sweep = min(1.0, self.count / 120)
            self.dioptres = sweep if controls["AfMode"] else controls.get("LensPosition", self.dioptres)
            metadata |= {"LensPosition": self.dioptres, "AfState": 1 if controls["AfMode"] and sweep < 1 else 2}
            if controls["AfMode"] and sweep == 1 and not self.rig.can_focus:
                metadata |= {"LensPosition": 12.0, "AfState": 3}
        self.time_s = metadata["SensorTimestamp"] / 1e9
        return metadata

    def _array(self, name):
        """A red picture, with white in the padding."""
        assert self.config[name]["format"] == "YUV420"
        width, height = self.config[name]["size"]
        stride = (width // 128 + 1) * 128
        array = np.full((height * 3 // 2, stride), 255, np.uint8)
        level = self.exposure_us * self.gain * self.rig.light / 100
        array[:height, :width] = np.round(level * self._flicker(height)).astype(np.uint8)
        chroma = array[height:].reshape(height, stride // 2)
        chroma[: height // 2, : width // 2], chroma[height // 2 :, : width // 2] = 110, 190
        return array

    def _flicker(self, rows):
        """The lamp's brightness, averaged over each row's exposure. The rows are read out over 15 ms."""
        hertz, exposure_s = 2 * (self.rig.mains_hz or 0), self.exposure_us / 1e6
        times_s = self.time_s + np.linspace(0, 0.015, rows)[:, None]
        return 1 + 0.6 * np.sinc(hertz * exposure_s) * np.sin(2 * np.pi * hertz * times_s)

    def stop(self):
        self.started = False

    def close(self):
        assert not self.started
        os.close(self.notifyme_w)
        self.rig.in_use = self.is_open = False
