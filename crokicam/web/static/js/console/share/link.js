import { address } from "../../api.js";
import { Button, LinkButton, Row } from "../../parts/buttons.js";
import { Field } from "../../parts/fields.js";
import { html, useRef } from "../../ui.js";
import { toast } from "../toast.js";

/** An address to copy or open. */
export function Link({ label, href }) {
  const box = useRef(null);
  // The clipboard API needs HTTPS, which a board on a home network may not have.
  function copy() {
    box.current.querySelector("input").select();
    if (document.execCommand("copy")) toast("Copied");
  }
  return html`
    <div class="link" ref=${box}>
      <${Field} label=${label} value=${href} readonly />
      <${Row}><${Button} onClick=${copy}>Copy<//><${LinkButton} href=${href} target="_blank">Open<//><//>
    </div>`;
}

export const QrCode = ({ page }) =>
  html`<img class="qr" src=${address(`/links/${page}.svg`)} alt="QR code of the ${page} link" />`;
