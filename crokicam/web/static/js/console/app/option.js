import { Icon } from "../../parts/icon.js";
import { html, useState } from "../../ui.js";

/** One of a screen's few big choices. It cannot be pressed again while `onChoose` is at work. */
export function Option({ icon, picture, label, note, onChoose }) {
  const [isWorking, setWorking] = useState(false);
  async function choose() {
    setWorking(true);
    await onChoose();
    setWorking(false);
  }
  return html`
    <button type="button" class="option" disabled=${isWorking} onClick=${choose}>
      <span class="emblem"><${Icon} name=${icon} />${picture}</span>
      <span class="what"><b>${label}</b><small>${note}</small></span>
      <${Icon} name="next" />
    </button>`;
}

export const Options = ({ title, children }) => html`<section class="options"><h2>${title}</h2>${children}</section>`;
