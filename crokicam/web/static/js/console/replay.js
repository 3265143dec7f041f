// The last shot again, slowly.

import { h } from "../dom.js";
import { editing, load, session } from "./session.js";
import { openSheet } from "./sheet.js";
import { button, row, waitingFor } from "./widgets.js";

const SLOWER_BY = 5;
const HOLD_AT_END_MS = 1200;

export function openReplay() {
  const clip = load("/camera/last-shot");
  let index = 0;
  let isPlaying = true;
  let timer = null;

  const stopAt = editing((frame) => {
    isPlaying = false;
    index = Math.min(clip.value.length - 1, Math.max(0, frame));
  });

  // Each redraw asks for the next, so the replay stops by itself when the sheet closes.
  function scheduleNext(frames) {
    const next = frames[index + 1];
    const waitMs = next ? 1000 * SLOWER_BY * (next.time_s - frames[index].time_s) : HOLD_AT_END_MS;
    timer ??= setTimeout(() => {
      timer = null;
      if (isPlaying) index = (index + 1) % frames.length;
      session.redraw();
    }, waitMs);
  }

  function player(frames) {
    if (isPlaying) scheduleNext(frames);
    const { jpeg, time_s: timeS } = frames[index];
    return [
      h("img.film", { src: `data:image/jpeg;base64,${jpeg}`, alt: "The last shot", decoding: "sync" }),
      h("progress", {
        max: frames.length - 1,
        value: index,
        "aria-label": `${(timeS - frames[0].time_s).toFixed(2)} s`,
      }),
      row(
        button("Back", () => stopAt(index - 1), { icon: "back" }),
        button(
          isPlaying ? "Stop" : "Play",
          editing(() => (isPlaying = !isPlaying)),
          { icon: isPlaying ? "pause" : "play", kind: "primary" },
        ),
        button("Step", () => stopAt(index + 1), { icon: "next" }),
      ),
    ];
  }

  openSheet(() => ({ title: "Slow replay", body: clip.value?.length ? player(clip.value) : waitingFor(clip) }));
}
