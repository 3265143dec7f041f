"""A small network camera on loopback: H.264 over RTSP, or MJPEG over HTTP, behind a password."""

import base64
import re
import socket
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
SDP += b"m=audio 0 RTP/AVP 0\r\na=control:audio\r\n"


class NetworkCamera(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, scheme, answer_to_tcp="accept"):
        """A camera that offers only UDP answers TCP with "461", or with a "udp" transport."""
        super().__init__(("127.0.0.1", 0), Viewer)
        self.url = f"{scheme}://admin:{PASSWORD}@127.0.0.1:{self.server_address[1]}/board"
        self.state = "on"  # or "cut", "frozen", or "sound only"
        self.answer_to_tcp = answer_to_tcp
        self.password = PASSWORD
        self.wrong_passwords = 0
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.state = "cut"
        self.shutdown()
        self.server_close()


class Viewer(socketserver.StreamRequestHandler):
    udp_port = None

    def handle(self):
        with suppress(OSError):
            while self.server.state != "cut" and (line := self.rfile.readline().decode()):
                method, address, protocol = line.split()
                headers = b"".join(iter(lambda: self.rfile.readline().rstrip(b"\r\n"), b""))
                sequence = re.search(rb"CSeq: (\d+)", headers)
                reply = f"{protocol} %s\r\nCSeq: {int(sequence[1]) if sequence else 0}\r\n%s\r\n\r\n".encode()
                if base64.b64encode(f"admin:{self.server.password}".encode()) not in headers:
                    self.server.wrong_passwords += b"Authorization" in headers
                    self.wfile.write(reply % (b"401 No", b'WWW-Authenticate: Basic realm="a"\r\nContent-Length: 0'))
                elif method == "DESCRIBE":
                    self.wfile.write(reply % (b"200 OK", b"Content-Length: %d" % len(SDP)) + SDP)
                elif method == "GET":
                    self.wfile.write(reply % (b"200 OK", b"Content-Type: multipart/x-mixed-replace; boundary=next"))
                    self.send(jpeg_parts(), self.wfile.write)
                elif method == "SETUP":
                    self.wfile.write(reply % self.set_up(headers, is_video=address.endswith("video")))
                else:
                    self.wfile.write(reply % (b"200 OK", b"Session: 1"))
                    if method == "PLAY":
                        self.send(rtp_packets(), self.send_by_udp if self.udp_port else self.send_interleaved)

    def set_up(self, headers, is_video):
        if asked := re.search(rb"client_port=(\d+)-\d+", headers):
            self.udp_port = int(asked[1]) if is_video else self.udp_port
            transport = b"RTP/AVP;unicast;" + asked[0]
        elif self.server.answer_to_tcp == "461":
            return b"461 Unsupported transport", b"Content-Length: 0"
        elif self.server.answer_to_tcp == "udp":
            transport = b"RTP/AVP;unicast"
        else:
            transport = b"RTP/AVP/TCP;interleaved=" + (b"0-1" if is_video else b"2-3")
        return b"200 OK", b"Session: 1\r\nTransport: " + transport

    def send(self, frames, write):
        for number in count():
            if self.server.state == "cut":
                raise ConnectionAbortedError
            if self.server.state == "on":
                write(next(frames))
            elif self.server.state == "sound only":  # whether or not it was asked for
                self.send_interleaved([struct.pack(">BBHII", 0x80, 0, number, number * 160, 2) + bytes(160)], channel=2)
            time.sleep(1 / FPS)

    def send_interleaved(self, packets, channel=0):
        self.wfile.write(b"".join(struct.pack(">cBH", b"$", channel, len(packet)) + packet for packet in packets))

    def send_by_udp(self, packets):
        with socket.socket(type=socket.SOCK_DGRAM) as sender:
            sender.bind(("127.0.0.1", 0))
            for packet in packets:
                sender.sendto(packet, ("127.0.0.1", self.udp_port))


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
        yield [
            struct.pack(">BBHII", 0x80, 96, next(numbers), index * 90000 // FPS, 1) + unit
            for unit in re.split(b"\0?\0\0\1", coded)[1:]
        ]
