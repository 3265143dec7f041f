// Films from Start to Stop, and carries on through a locked screen, a call or a turn.

import { recallText, rememberText } from "../memory.js";
import { postStatus } from "./board.js";
import { framesOf, keepAwake, openCamera, screenAngle } from "./device.js";
import { codecsFor, newId, Take } from "./encoder.js";
import { Outbox } from "./outbox.js";

// The board takes three seconds of silence for lost Wi-Fi.
const REPORT_EVERY_MS = 1000;
const FINAL_REFUSALS = ["other_phone", "token_needed", "read_only", "no_phone"];

/** The same after a reload, so that a phone is not its own rival. */
const phoneId = () => recallText("phone", "sessionStorage") ?? rememberText("phone", newId(), "sessionStorage");

export class Filmer {
  track = null;
  video;
  #phone = phoneId();
  #onStopped;
  #outbox = new Outbox((refusal) => this.stop(refusal));
  #listening = new AbortController();
  #take = null;
  #brokenCodecs = new Set();
  #awake = null;
  #timer = null;
  #hasNewFrames = false;
  #isReopening = false;
  #isFocusing = false;

  /** `video` shows the picture. `onStopped(error)` gets the reason, or null if the user asked. */
  constructor(video, onStopped) {
    this.video = video;
    this.#onStopped = onStopped;
  }

  get isAwake() {
    return this.#awake?.released === false;
  }

  /** How far the board's view lags behind the phone's. */
  get waitedS() {
    return this.#outbox.waitedS;
  }

  get #isStopped() {
    return this.#listening.signal.aborted;
  }

  async start(takesOver) {
    this.stayAwake(); // at once: Safari grants that only within five seconds of a tap
    try {
      this.track = await openCamera();
      await postStatus({ phone: this.#phone, state: "filming", takes_over: takesOver });
    } catch (error) {
      return this.stop(error);
    }
    if (this.#isStopped) return this.stop();
    const { signal } = this.#listening;
    document.addEventListener("visibilitychange", () => this.#onVisibility(), { signal });
    window.addEventListener("pagehide", () => this.#end(), { signal });
    this.#timer = setInterval(() => this.#check(), REPORT_EVERY_MS);
    this.#film(this.track);
  }

  async stayAwake() {
    if (this.isAwake) return;
    this.#awake = await keepAwake();
    if (this.#isStopped) this.#awake?.release();
  }

  /** Sends no video during `work`, and tells the board why. */
  async whileFocusing(work) {
    this.#isFocusing = true;
    this.#check();
    try {
      return await work();
    } finally {
      this.#isFocusing = false;
      if (!this.#isStopped) this.#check();
    }
  }

  stop(error = null) {
    this.#end();
    this.#onStopped(error);
  }

  #end() {
    this.#listening.abort();
    clearInterval(this.#timer);
    this.#endTake();
    this.#outbox.close();
    this.track?.stop();
    this.#awake?.release();
    postStatus({ phone: this.#phone, state: "stopped" }).catch(() => {});
  }

  async #film(track) {
    this.track = track;
    this.video.srcObject = new MediaStream([track]);
    try {
      for await (const frame of framesOf(track, this.video)) {
        try {
          if (track.readyState === "live" && !track.muted && !this.#isFocusing) await this.#encode(frame);
        } finally {
          frame.close();
        }
      }
    } catch (error) {
      if (!this.#isStopped) this.stop(error);
    }
  }

  async #encode(frame) {
    const sizePx = [frame.displayWidth, frame.displayHeight];
    const take = this.#take;
    if (take?.hasFailed && take.encodedFrames === 0) this.#brokenCodecs.add(take.codec);
    if (!take || take.hasFailed || take.angleDegrees !== screenAngle() || take.sizePx.join() !== sizePx.join()) {
      this.#endTake();
      const codec = (await codecsFor(sizePx)).find((each) => !this.#brokenCodecs.has(each));
      if (!codec) throw new Error("This browser cannot compress the camera's video. Try Chrome or Safari.");
      this.#take = new Take({ phone: this.#phone, codec, sizePx, angleDegrees: screenAngle(), outbox: this.#outbox });
    }
    this.#take.add(frame);
    this.#hasNewFrames = true;
  }

  #endTake() {
    this.#take?.close();
    this.#take = null;
  }

  async #onVisibility() {
    this.#hasNewFrames = false;
    this.#check(); // at once, as a locked phone runs no timers
    if (document.hidden) return;
    this.video.play().catch(() => {});
    await this.stayAwake();
  }

  /** A laptop goes on filming in a hidden tab, and a phone does not. */
  #state() {
    if (document.hidden && !this.#hasNewFrames) return "hidden";
    if (this.#isFocusing) return "focusing";
    return this.track.muted || this.track.readyState === "ended" ? "interrupted" : "filming";
  }

  #check() {
    const state = this.#state();
    this.#hasNewFrames = false;
    // The camera's clock may stand still meanwhile. A new take tells the board that time has passed.
    if (state !== "filming") this.#endTake();
    if (this.track.readyState === "ended" && !document.hidden) this.#reopen();
    postStatus({ phone: this.#phone, state }).catch((refusal) => {
      if (FINAL_REFUSALS.includes(refusal.kind) && !this.#isStopped) this.stop(refusal);
    });
  }

  async #reopen() {
    if (this.#isReopening) return;
    this.#isReopening = true;
    const track = await openCamera().catch(() => null); // the next check tries again
    this.#isReopening = false;
    if (this.#isStopped) track?.stop();
    else if (track) this.#film(track);
  }
}
