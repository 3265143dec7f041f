"""A small network camera on loopback: H.264 over RTSP, or MJPEG over HTTP, behind a password."""

import base64
import re
import socketserver
import struct
import threading
import time
from contextlib import suppress
from itertools import count

import av
import cv2
import numpy as np

PICTURE = np.full((96, 128, 3), (40, 60, 200), np.uint8)
FPS = 50
PASSWORD = "open-sesame"
SDP = b"v=0\r\ns=Board\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:video\r\n"


class NetworkCamera(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, scheme):
        super().__init__(("127.0.0.1", 0), Viewer)
        self.url = f"{scheme}://admin:{PASSWORD}@127.0.0.1:{self.server_address[1]}/board"
        self.state = "on"  # or "cut" or "frozen"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.state = "cut"
        self.shutdown()
        self.server_close()


class Viewer(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(OSError):
            while self.server.state != "cut" and (line := self.rfile.readline().decode()):
                method, _, protocol = line.split()
                headers = b"".join(iter(lambda: self.rfile.readline().rstrip(b"\r\n"), b""))
                sequence = re.search(rb"CSeq: (\d+)", headers)
                reply = f"{protocol} %s\r\nCSeq: {int(sequence[1]) if sequence else 0}\r\n%s\r\n\r\n".encode()
                if base64.b64encode(f"admin:{PASSWORD}".encode()) not in headers:
                    self.wfile.write(reply % (b"401 No", b'WWW-Authenticate: Basic realm="a"\r\nContent-Length: 0'))
                elif method == "DESCRIBE":
                    self.wfile.write(reply % (b"200 OK", b"Content-Length: %d" % len(SDP)) + SDP)
                elif method == "GET":
                    self.wfile.write(reply % (b"200 OK", b"Content-Type: multipart/x-mixed-replace; boundary=next"))
                    self.send(jpeg_parts())
                else:
                    self.wfile.write(reply % (b"200 OK", b"Session: 1\r\nTransport: RTP/AVP/TCP;interleaved=0-1"))
                    if method == "PLAY":
                        self.send(rtp_packets())

    def send(self, frames):
        while self.server.state != "cut":
            if self.server.state == "on":
                self.wfile.write(next(frames))
            time.sleep(1 / FPS)
        raise ConnectionAbortedError


def jpeg_parts():
    jpeg = cv2.imencode(".jpg", PICTURE)[1].tobytes()
    while True:
        yield b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(jpeg), jpeg)


def rtp_packets():
    encoder = av.CodecContext.create("libx264", "w")
    encoder.height, encoder.width = PICTURE.shape[:2]
    encoder.pix_fmt, encoder.framerate, encoder.options = "yuv420p", FPS, {"tune": "zerolatency", "g": "5"}
    numbers = count()
    for index in count():
        coded = b"".join(map(bytes, encoder.encode(av.VideoFrame.from_ndarray(PICTURE, format="bgr24"))))
        yield b"".join(
            struct.pack(">cBHBBHII", b"$", 0, 12 + len(unit), 0x80, 96, next(numbers), index * 90000 // FPS, 1) + unit
            for unit in re.split(b"\0?\0\0\1", coded)[1:]
        )
