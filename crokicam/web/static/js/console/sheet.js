// The panel that slides up over a screen. Open one with `useMatch().openSheet`.

import { Button, IconButton, Row } from "../parts/buttons.js";
import { html, useEffect, useLayoutEffect, useRef } from "../ui.js";
import { useMatch } from "./match-scope.js";
import { Toasts } from "./toast.js";

export function Sheet({ title, children }) {
  const { closeSheet } = useMatch();
  const dialog = useRef(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element.showModal();
    return () => element.close(); // which gives the focus back
  }, []);
  const closeFromBackdrop = ({ target }) => target === dialog.current && closeSheet();
  return html`
    <dialog ref=${dialog} aria-labelledby="sheet-title" onCancel=${closeSheet} onClick=${closeFromBackdrop}>
      <div class="sheet">
        <div class="sheet-top">
          <h2 id="sheet-title">${title}</h2>
          <${IconButton} class="plain" icon="close" label="Close" onClick=${closeSheet} />
        </div>
        ${children}
      </div>
      <${Toasts} />
    </dialog>`;
}

/** Stands in for a sheet whose subject has gone, as when another phone removed the disc. */
export function ClosedSheet() {
  const { closeSheet } = useMatch();
  useEffect(closeSheet, []);
  return null;
}

/** Asks before a step that is hard to take back. `onConfirm` resolves to whether it worked. */
export function ConfirmSheet({ title, action, onConfirm, children }) {
  const { closeSheet } = useMatch();
  return html`
    <${Sheet} title=${title}>
      <p>${children}</p>
      <${Row}>
        <${Button} onClick=${closeSheet}>Cancel<//>
        <${Button} kind="primary" onClick=${async () => (await onConfirm()) && closeSheet()}>${action}<//>
      <//>
    <//>`;
}
