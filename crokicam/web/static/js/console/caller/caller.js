// The caller: the browser speaks the calls, as players watch the board and not the phone. Each phone chooses for itself.

import { keepAwake } from "../../camera/device.js";
import { callsFor } from "./words.js";

const STORED_AS = "crokicam-caller";
// The calls are English, whatever the phone's own language, but any English of the phone's is the better accent.
const LANGUAGE = navigator.languages?.find((tag) => tag.startsWith("en")) ?? "en-GB";

export const canSpeak = "speechSynthesis" in window;

let isOn = false;
try {
  isOn = localStorage.getItem(STORED_AS) === "on";
} catch {
  // Storage is switched off, so the choice lasts until the page closes.
}

export const isCallerOn = () => isOn && canSpeak;

export function setCaller(on) {
  isOn = on;
  speechSynthesis.cancel();
  if (on) say("The caller is on.");
  holdScreen();
  try {
    localStorage.setItem(STORED_AS, on ? "on" : "off");
  } catch {
    // As above.
  }
}

export function callOut(state, previous) {
  const lines = isCallerOn() ? callsFor(state, previous) : [];
  if (lines.length === 0) return;
  // Calls that are still queued belong to an earlier shot.
  if (speechSynthesis.pending) speechSynthesis.cancel();
  say(lines.join(" "));
}

function say(text) {
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: LANGUAGE }));
}

// A phone lets a page speak only once it has done so from a tap.
addEventListener("click", () => isCallerOn() && say(""), { once: true });

// A phone that has gone to sleep says nothing. Its browser lets go of the screen whenever the page is hidden.
let screenLock = null;
async function holdScreen() {
  screenLock?.release();
  screenLock = isCallerOn() && !document.hidden ? await keepAwake() : null;
}
document.addEventListener("visibilitychange", holdScreen);
holdScreen();
