// What a phone remembers between visits. With storage switched off, it remembers until the page closes.

import { useState } from "./ui.js";

const unsaved = new Map();

/** With "sessionStorage", it lasts only as long as the tab. */
export function recallText(name, storage = "localStorage") {
  try {
    return unsaved.get(name) ?? window[storage].getItem(`crokicam-${name}`);
  } catch {
    return null;
  }
}

export function rememberText(name, text, storage = "localStorage") {
  try {
    window[storage].setItem(`crokicam-${name}`, text);
  } catch {
    unsaved.set(name, text);
  }
  return text;
}

export const recall = (name) => JSON.parse(recallText(`hall-${name}`));

export function remember(name, value) {
  rememberText(`hall-${name}`, JSON.stringify(value));
  return value;
}

/** A habit is a yes or no that each phone chooses for itself, such as whether it speaks the calls. */
export const hasHabit = (name) => recallText(name) === "on";

/** Gives [isOn, setOn]. */
export function useHabit(name) {
  const [isOn, setOn] = useState(() => hasHabit(name));
  function change(on) {
    rememberText(name, on ? "on" : "off");
    setOn(on);
  }
  return [isOn, change];
}
