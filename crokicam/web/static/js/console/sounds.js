// Players watch the board, not the phone, so a 20 and a foul can be heard. Each phone chooses for itself.

const STORED_AS = "crokicam-sounds";
const TUNES = {
  cheer: { wave: "triangle", notesHz: [659, 831, 988, 1319], stepS: 0.09 },
  foul: { wave: "square", notesHz: [233, 175], stepS: 0.2 },
};
const NOTE_S = 0.35;
const VOLUME = 0.25;

let audio = null;
let isOn = false;
try {
  isOn = localStorage.getItem(STORED_AS) === "on";
} catch {
  // Storage is switched off, so the choice lasts until the page closes.
}

export const areSoundsOn = () => isOn;

export function setSounds(on) {
  isOn = on;
  wake();
  sound("cheer");
  try {
    localStorage.setItem(STORED_AS, on ? "on" : "off");
  } catch {
    // As above.
  }
}

export function sound(kind) {
  if (!isOn || !audio || !TUNES[kind]) return;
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
  if (isOn) (audio ??= new AudioContext()).resume();
}
addEventListener("click", wake);
