// Every change is tried first. If it has effects, they are shown before it is made.

import { Dialog } from "../../console/dialog.js";
import { attempt } from "../../console/requests.js";
import { toast } from "../../console/toast.js";
import { Button, Row } from "../../parts/buttons.js";
import { createContext, html, useContext, useState } from "../../ui.js";

const Proposing = createContext(null);

/** Gives `propose(change, {title, action, done})`, which resolves to whether the change was made. */
export const usePropose = () => useContext(Proposing);

export const apply = (change, redraw = true) => attempt("POST", `/changes?redraw=${redraw}`, change);

export function Proposals({ children }) {
  const [asking, setAsking] = useState(null);

  async function propose(change, { title, action, done }) {
    const preview = await attempt("POST", "/changes?preview=true", change);
    if (!preview) return false;
    const hasEffects = preview.notes.length > 0 || preview.redraw;
    const redraw = hasEffects ? await new Promise((answer) => setAsking({ title, action, preview, answer })) : true;
    setAsking(null);
    const isMade = redraw !== null && Boolean(await apply(change, redraw));
    if (isMade && done) toast(done);
    return isMade;
  }
  return html`<${Proposing.Provider} value=${propose}>${children}${asking && html`<${Effects} ...${asking} />`}<//>`;
}

/** `answer` gets whether to draw again, or null for no change at all. */
const Effects = ({ title, action, preview: { notes, redraw }, answer }) => html`
  <${Dialog} title=${title} onClose=${() => answer(null)}>
    <ul class="effects">
      ${notes.map((note) => html`<li>${note}</li>`)}
      ${redraw && html`<li><b>${redraw}</b></li>`}
    </ul>
    ${redraw && html`<${Button} onClick=${() => answer(false)}>${action}, but keep the draw<//>`}
    <${Row}>
      <${Button} onClick=${() => answer(null)}>Cancel<//>
      <${Button} kind="primary" onClick=${() => answer(true)}>${action}${redraw && " and draw again"}<//>
    <//>
  <//>`;
