// Letting phones in, and the code that each one scans.

import { address } from "../../api.js";
import { Button } from "../../parts/buttons.js";
import { Card, Help } from "../../parts/layout.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { attempt } from "../requests.js";
import { Link } from "../share/link.js";
import { ConfirmSheet } from "../sheet.js";
import { useApp, useFreshApp } from "./use-app.js";

export const usePhonesAreIn = () => Boolean(useApp().app?.lets_phones_in);

export function PhonesCard() {
  const { app, change } = useFreshApp();
  const { openSheet } = useMatch();
  if (!app) return null;
  if (!app.lets_phones_in) {
    return html`
      <${Card} title="Add a phone">
        <${Help}>
          Only this computer can reach the board. Once phones are let in, any on this Wi-Fi can see the live score,
          and one that scans your code can change it.
        <//>
        <${Button} kind="primary wide" onClick=${() => change({ lets_phones_in: true })}>Let phones in<//>
      <//>`;
  }
  const keepOut = html`
    <${ConfirmSheet} title="Keep phones out?" action="Keep them out" onConfirm=${() => change({ lets_phones_in: false })}>
      Every phone and TV loses the board, and a phone that is filming stops. Their codes work again when you let them in.
    <//>`;
  return html`
    <${Card} title="Add a phone">
      <${Help}>Scan this with a phone on the same Wi-Fi. It can then change the score.<//>
      <${PhoneCode} app=${app} path="/app/console.svg" alt="QR code of the console link" />
      <${Link} label="Console link" href=${app.console_link} />
      <${NoLuck} />
      <${Button} onClick=${() => openSheet(html`<${ReplaceLinksSheet} />`)}>Replace the links<//>
      ${app.may_keep_phones_out && html`<${Button} onClick=${() => openSheet(keepOut)}>Keep phones out<//>`}
    <//>`;
}

/** A QR code that is drawn again when the computer's address changes. */
export function PhoneCode({ app, path, alt }) {
  if (!app.has_network) {
    return html`<p class="bad">This computer is on no network. Connect it to the Wi-Fi, and the code will appear.</p>`;
  }
  const at = app.console_link && new URL(app.console_link).host;
  return html`<img class="qr" src=${address(path, { at })} alt=${alt} />`;
}

export const NoLuck = () => html`
  <details>
    <summary>The phone cannot open it</summary>
    <${Help}>
      Put both on the same Wi-Fi, and not a guest one, which keeps its devices apart. Switch off any VPN. If this
      computer asks whether crokicam may accept connections, allow it.
    <//>
  </details>`;

function ReplaceLinksSheet() {
  async function replaceLinks() {
    const renewed = await attempt("POST", "/links/renew");
    if (renewed) location.replace(`/?${new URLSearchParams(renewed)}${location.hash}`);
    return Boolean(renewed);
  }
  return html`
    <${ConfirmSheet} title="Replace the links?" action="Replace them" onConfirm=${replaceLinks}>
      Every link and printed code stops working at once. This screen stays in control. Other phones, a phone that is
      filming, the TV, the overlay and a club night's tables will need their new links.
    <//>`;
}
