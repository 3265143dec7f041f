import { request } from "../../api.js";
import { classes, html, useEffect, useState } from "../../ui.js";

const TICK_MS = 250;
const LAST_MINUTE_S = 60;

// A phone's steady time stops while it sleeps, so it is set by the hall's again and again.
const RELEARN_MS = 15000;

// Neither this page's calendar time nor the hall's is used, as either may be set while the clock runs.
const ownTimeS = () => performance.now() / 1000;
let aheadS = null;

async function learnHallTime() {
  const now = await request("GET", "/time").catch(() => null);
  if (now !== null) aheadS = now - ownTimeS();
}

/** Whole seconds to go, or null if there is no clock. */
export function useTimeLeft(clock) {
  const endsAt = clock?.ends_at;
  const [runningS, setRunningS] = useState(null);
  useEffect(() => {
    setRunningS(null);
    if (!endsAt) return;
    const tick = () => aheadS !== null && setRunningS(Math.max(0, Math.ceil(endsAt - aheadS - ownTimeS())));
    tick();
    learnHallTime();
    const timers = [setInterval(tick, TICK_MS), setInterval(learnHallTime, RELEARN_MS)];
    document.addEventListener("visibilitychange", learnHallTime);
    return () => {
      timers.forEach(clearInterval);
      document.removeEventListener("visibilitychange", learnHallTime);
    };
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
