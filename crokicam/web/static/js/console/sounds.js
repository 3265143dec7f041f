// Players watch the board, not the phone, so a 20 and a foul can be heard. Each phone chooses for itself.

import { hasHabit, useHabit } from "../memory.js";
import { Toggle } from "../parts/buttons.js";
import { html } from "../ui.js";

const TUNES = {
  cheer: { wave: "triangle", notesHz: [659, 831, 988, 1319], stepS: 0.09 },
  foul: { wave: "square", notesHz: [233, 175], stepS: 0.2 },
};
const NOTE_S = 0.35;
const VOLUME = 0.25;

let audio = null;

export function SoundsToggle() {
  const [isOn, setOn] = useHabit("sounds");
  function change(on) {
    setOn(on);
    wake();
    sound("cheer");
  }
  return html`
    <${Toggle} label="Sounds on this phone" note="For a foul or a fine shot" value=${isOn} onChange=${change} />`;
}

export function sound(kind) {
  if (!hasHabit("sounds") || !audio || !TUNES[kind]) return;
  const { wave, notesHz, stepS } = TUNES[kind];
  notesHz.forEach((frequency, index) => {
    const start = audio.currentTime + index * stepS;
    const note = new OscillatorNode(audio, { type: wave, frequency });
    const loudness = new GainNode(audio);
    loudness.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(0.001, start + NOTE_S);
    note.connect(loudness).connect(audio.destination);
    note.start(start);
    note.stop(start + NOTE_S);
  });
}

// Browsers allow sound only after a tap.
function wake() {
  if (hasHabit("sounds")) (audio ??= new AudioContext()).resume();
}
addEventListener("click", wake);
