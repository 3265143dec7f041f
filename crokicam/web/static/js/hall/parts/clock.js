import { request } from "../../api.js";
import { classes, html, useEffect, useState } from "../../ui.js";

const TICK_MS = 250;
const LAST_MINUTE_S = 60;

// A Pi with no internet may be wrong by days, and a phone by some seconds.
let aheadS = null;

async function learnHallTime() {
  const now = await request("GET", "/time").catch(() => null);
  if (now !== null) aheadS = now - Date.now() / 1000;
}

/** Whole seconds to go, or null if there is no clock. */
export function useTimeLeft(clock) {
  const endsAt = clock?.ends_at;
  const [runningS, setRunningS] = useState(null);
  useEffect(() => {
    setRunningS(null);
    if (!endsAt) return;
    const tick = () => aheadS !== null && setRunningS(Math.max(0, Math.ceil(endsAt - aheadS - Date.now() / 1000)));
    tick();
    learnHallTime();
    const timer = setInterval(tick, TICK_MS);
    return () => clearInterval(timer);
  }, [endsAt]);
  return clock ? (endsAt && runningS !== null ? runningS : Math.ceil(clock.left_s)) : null;
}

export function Clock({ clock }) {
  const leftS = useTimeLeft(clock);
  if (!clock) return null;
  const mood = clock.ends_at ? leftS <= LAST_MINUTE_S && "urgent" : "stopped";
  const digits = `${Math.floor(leftS / 60)}:${String(leftS % 60).padStart(2, "0")}`;
  return html`<span class=${classes("clock", mood)} role="timer">${leftS ? digits : "Time"}</span>`;
}

/** What to do, once time has run out. */
export function TimeRule({ clock }) {
  return useTimeLeft(clock) === 0 && html`<p class="time-rule" role="alert"><b>Time.</b> ${clock.rule}</p>`;
}
