// The panel that slides up over a screen. Open one with `useMatch().openSheet`.

import { Button, Row } from "../parts/buttons.js";
import { html, useEffect } from "../ui.js";
import { Dialog } from "./dialog.js";
import { useMatch } from "./match-scope.js";

export const Sheet = ({ title, children }) =>
  html`<${Dialog} title=${title} onClose=${useMatch().closeSheet}>${children}<//>`;

/** Stands in for a sheet whose subject has gone, as when another phone removed the disc. */
export function ClosedSheet() {
  const { closeSheet } = useMatch();
  useEffect(closeSheet, []);
  return null;
}

/** Asks before a step that is hard to take back. `onConfirm` resolves to whether it worked. `isFinal` if it cannot be. */
export function ConfirmSheet({ title, action, isFinal, onConfirm, children }) {
  const { closeSheet } = useMatch();
  return html`
    <${Sheet} title=${title}>
      <p>${children}</p>
      <${Row}>
        <${Button} onClick=${closeSheet}>Cancel<//>
        <${Button} kind=${isFinal ? "for-good" : "primary"} onClick=${async () => (await onConfirm()) && closeSheet()}>${action}<//>
      <//>
    <//>`;
}
