// Compresses frames with the phone's own video encoder, so that every one can be sent at full size.

const FPS = 30;
// With its requests' headers, this stays under 8 Mbit/s.
const BITS_PER_S = 6_000_000;
// While video piles up on the phone, the Wi-Fi is too slow for the usual rate.
const LEAN_BITS_PER_S = 2_500_000;
const LEAN_AFTER_S = 2;
// The board can join the video only at a key frame.
const KEY_EVERY_US = 3_000_000;
// An encoder that falls further behind would run the camera out of buffers.
const MOST_QUEUED_FRAMES = 8;
// Phones have H.264 in hardware, and its baseline profile is the cheapest for the board to decode.
const CODECS = [
  { name: "h264", config: { codec: "avc1.42e028", avc: { format: "annexb" } } },
  { name: "h264", config: { codec: "avc1.42e033", avc: { format: "annexb" } } },
  { name: "vp8", config: { codec: "vp8" } },
];

export const canEncode = () => "VideoEncoder" in window;

export const newId = () => crypto.randomUUID();

const even = (length) => length - (length % 2);

const configOf = (codec, [width, height], bitrate) => ({
  ...codec.config,
  width: even(width),
  height: even(height),
  bitrate,
  framerate: FPS,
  latencyMode: "realtime",
});

/** The codecs that this browser offers for a picture of this size, best first. */
export async function codecsFor(sizePx) {
  const answers = await Promise.all(
    CODECS.map((codec) => VideoEncoder.isConfigSupported(configOf(codec, sizePx, BITS_PER_S)).catch(() => null)),
  );
  return CODECS.filter((_, index) => answers[index]?.supported);
}

/** One unbroken run of frames, all of one size. */
export class Take {
  encodedFrames = 0;

  #outbox;
  #encoder;
  #bitrate = null;
  #keyUs = -Infinity;

  constructor({ phone, codec, sizePx, angleDegrees, outbox }) {
    this.sizePx = sizePx;
    this.angleDegrees = angleDegrees;
    this.codec = codec;
    this.#outbox = outbox;
    const take = { phone, take: newId(), codec: codec.name, angle_degrees: angleDegrees };
    this.#encoder = new VideoEncoder({
      output: (chunk) => outbox.add(take, this.encodedFrames++, chunk),
      error: () => {}, // the encoder closes itself, which `hasFailed` shows
    });
  }

  get hasFailed() {
    return this.#encoder.state === "closed";
  }

  add(frame) {
    if (this.#encoder.encodeQueueSize > MOST_QUEUED_FRAMES) return;
    const keyFrame = Math.abs(frame.timestamp - this.#keyUs) >= KEY_EVERY_US;
    if (keyFrame) {
      this.#keyUs = frame.timestamp;
      this.#setBitrate(this.#outbox.waitedS > LEAN_AFTER_S ? LEAN_BITS_PER_S : BITS_PER_S);
    }
    this.#encoder.encode(frame, { keyFrame });
  }

  close() {
    if (!this.hasFailed) this.#encoder.close();
  }

  #setBitrate(bitrate) {
    if (bitrate !== this.#bitrate) this.#encoder.configure(configOf(this.codec, this.sizePx, bitrate));
    this.#bitrate = bitrate;
  }
}
