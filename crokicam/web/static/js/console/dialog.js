import { IconButton } from "../parts/buttons.js";
import { html, useLayoutEffect, useRef } from "../ui.js";
import { useBackToClose } from "./route.js";
import { Toasts } from "./toast.js";
import "./second-tap.js";

/** A panel over the page, for as long as it is drawn. Back closes it. */
export function Dialog({ title, onClose, children }) {
  const dialog = useRef(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element.showModal();
    return () => element.close(); // which gives the focus back
  }, []);
  useBackToClose(onClose);
  const closeFromBackdrop = ({ target }) => target === dialog.current && onClose();
  return html`
    <dialog ref=${dialog} aria-labelledby="sheet-title" onCancel=${onClose} onClick=${closeFromBackdrop}>
      <div class="sheet">
        <div class="sheet-top">
          <h2 id="sheet-title">${title}</h2>
          <${IconButton} class="plain" icon="close" label="Close" onClick=${onClose} />
        </div>
        ${children}
      </div>
      <${Toasts} />
    </dialog>`;
}
