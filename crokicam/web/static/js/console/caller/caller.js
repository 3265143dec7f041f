// The caller: the browser speaks the calls, as players watch the board and not the phone. Each phone chooses for itself.

import { keepAwake } from "../../camera/device.js";
import { hasHabit, useHabit } from "../../memory.js";
import { Toggle } from "../../parts/buttons.js";
import { html } from "../../ui.js";
import { callsFor } from "./words.js";

// The calls are English, whatever the phone's own language, but any English of the phone's is the better accent.
const LANGUAGE = navigator.languages?.find((tag) => tag.startsWith("en")) ?? "en-GB";

const canSpeak = "speechSynthesis" in window;
const isCallerOn = () => canSpeak && hasHabit("caller");

export function CallerToggle() {
  const [isOn, setOn] = useHabit("caller");
  function change(on) {
    setOn(on);
    speechSynthesis.cancel();
    if (on) say("The caller is on.");
    holdScreen();
  }
  const note = "This phone speaks fine shots, fouls, the count and the result";
  return canSpeak && html`<${Toggle} label="Caller" note=${note} value=${isOn} onChange=${change} />`;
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
