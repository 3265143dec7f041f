// Encoded frames on their way to the board. Each stays here until the board has answered for it.

import { pause } from "../ui.js";
import { postVideo } from "./board.js";

// What a Wi-Fi drop may last without losing play.
const KEPT_S = 30;
// Within the board's limits, and small enough to get through poor Wi-Fi.
const BATCH_BYTES = 250_000;
const BATCH_FRAMES = 60;
// Frames go in twos, which halves the board's work and delays a ruling very little.
const LEAST_PAUSE_MS = 50;
const RETRY_MS = 500;
const HEADER_BYTES = 17;
const WORTH_RETRYING = ["unreachable", "too_fast", "board_off"];
const WORTH_SKIPPING = ["too_large", "bad_video"];

/** A header of the chunk's number, capture time, key flag and length, and then its data. */
function packed(number, chunk) {
  const bytes = new Uint8Array(HEADER_BYTES + chunk.byteLength);
  const header = new DataView(bytes.buffer);
  header.setUint32(0, number);
  header.setFloat64(4, chunk.timestamp / 1e6);
  header.setUint8(12, chunk.type === "key" ? 1 : 0);
  header.setUint32(13, chunk.byteLength);
  chunk.copyTo(bytes.subarray(HEADER_BYTES));
  return bytes;
}

export class Outbox {
  #waiting = [];
  #isSending = false;
  #isClosed = false;
  #onRefused;

  /** `onRefused(refusal)` is called if the board will take no more from this phone. */
  constructor(onRefused) {
    this.#onRefused = onRefused;
  }

  /** How long the oldest frame has waited. */
  get waitedS() {
    return this.#waiting.length > 0 ? (performance.now() - this.#waiting[0].sinceMs) / 1000 : 0;
  }

  add(take, number, chunk) {
    if (this.#isClosed) return;
    this.#waiting.push({ take, bytes: packed(number, chunk), sinceMs: performance.now() });
    while (this.waitedS > KEPT_S) this.#waiting.shift();
    if (!this.#isSending) this.#sendAll();
  }

  close() {
    this.#isClosed = true;
    this.#waiting = [];
  }

  async #sendAll() {
    this.#isSending = true;
    while (this.#waiting.length > 0) {
      const paused = pause(LEAST_PAUSE_MS);
      await this.#send(this.#nextBatch());
      await paused;
    }
    this.#isSending = false;
  }

  async #send(batch) {
    try {
      await postVideo(batch[0].take, new Blob(batch.map(({ bytes }) => bytes)));
    } catch (refusal) {
      // A refusal with no kind came from something between here and the board.
      if (!refusal.kind || WORTH_RETRYING.includes(refusal.kind)) return pause(RETRY_MS);
      if (!WORTH_SKIPPING.includes(refusal.kind) && !this.#isClosed) this.#onRefused(refusal);
    }
    this.#waiting.splice(0, this.#waiting.indexOf(batch.at(-1)) + 1);
  }

  #nextBatch() {
    const batch = [];
    let sizeBytes = 0;
    for (const frame of this.#waiting.slice(0, BATCH_FRAMES)) {
      sizeBytes += frame.bytes.length;
      if (batch.length > 0 && (frame.take !== batch[0].take || sizeBytes > BATCH_BYTES)) break;
      batch.push(frame);
    }
    return batch;
  }
}
