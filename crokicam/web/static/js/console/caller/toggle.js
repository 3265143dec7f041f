import { Toggle } from "../../parts/buttons.js";
import { html, useState } from "../../ui.js";
import { canSpeak, isCallerOn, setCaller } from "./caller.js";

export function CallerToggle() {
  const [isOn, setIsOn] = useState(isCallerOn);
  function change(on) {
    setCaller(on);
    setIsOn(on);
  }
  const note = "This phone speaks fine shots, fouls, the count and the result";
  return canSpeak && html`<${Toggle} label="Caller" note=${note} value=${isOn} onChange=${change} />`;
}
