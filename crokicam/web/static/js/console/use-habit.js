import { useState } from "../ui.js";

/** A yes or no that this phone remembers, such as whether its owner types totals. Gives [isOn, setOn]. */
export function useHabit(name) {
  const key = `crokicam-${name}`;
  const [isOn, setOn] = useState(() => {
    try {
      return localStorage.getItem(key) === "on";
    } catch {
      return false; // storage is switched off
    }
  });
  function change(on) {
    setOn(on);
    try {
      localStorage.setItem(key, on ? "on" : "off");
    } catch {
      // Storage is switched off, so the choice lasts until the screen is left.
    }
  }
  return [isOn, change];
}
