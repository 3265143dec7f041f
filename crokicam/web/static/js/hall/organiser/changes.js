// Every change is tried first. If it has effects, they are shown before it is made.

import { Dialog } from "../../console/dialog.js";
import { attempt } from "../../console/requests.js";
import { toast } from "../../console/toast.js";
import { Button, Row } from "../../parts/buttons.js";
import { createContext, html, useContext, useState } from "../../ui.js";

const Proposing = createContext(null);

/** Gives `propose(change, {title, action, done})`, which resolves to whether the change was made. */
export const usePropose = () => useContext(Proposing);

export const apply = (change) => attempt("POST", "/changes", change);

/** `event` is the id of the event to change, if that is not the one on the screens. */
export function Proposals({ event, onChange, children }) {
  const [asking, setAsking] = useState(null);
  const send = (change, options) =>
    attempt("POST", `/changes?${new URLSearchParams({ ...options, ...(event && { event }) })}`, change);

  /** `seen` is the preview that the organiser has agreed to. A table may have changed the effects since. */
  async function propose(change, wording, seen = null, redraw = true) {
    const preview = await send(change, { preview: true });
    if (!preview) return false;
    const essence = (each) => JSON.stringify([change.type === "clock" || each.notes, each.redraw]);
    if ((preview.notes.length > 0 || preview.redraw) && !(seen && essence(seen) === essence(preview))) {
      const choice = await new Promise((answer) => setAsking({ ...wording, preview, answer }));
      setAsking(null);
      if (!choice) return false;
      return choice.fields
        ? propose({ ...change, ...choice.fields }, wording)
        : propose(change, wording, preview, choice.redraw);
    }
    if (!(await send(change, { redraw }))) return false;
    if (wording.done) toast(wording.done);
    onChange?.();
    return true;
  }
  return html`<${Proposing.Provider} value=${propose}>${children}${asking && html`<${Effects} ...${asking} />`}<//>`;
}

/** `answer` gets {redraw} to go on, {fields} for an alternative, or null for no change at all. */
export const Effects = ({ title, action, preview: { notes, redraw, alternatives = [] }, answer }) => html`
  <${Dialog} title=${title} onClose=${() => answer(null)}>
    <ul class="effects">
      ${notes.map((note) => html`<li>${note}</li>`)}
      ${redraw && html`<li><b>${redraw}</b></li>`}
    </ul>
    ${alternatives.map(({ label, fields }) => html`<${Button} onClick=${() => answer({ fields })}>${label}<//>`)}
    ${redraw && html`<${Button} onClick=${() => answer({ redraw: false })}>${action}, but keep the draw<//>`}
    <${Row}>
      <${Button} onClick=${() => answer(null)}>Cancel<//>
      <${Button} kind="primary" onClick=${() => answer({ redraw: true })}>${action}${redraw && " and draw again"}<//>
    <//>
  <//>`;
