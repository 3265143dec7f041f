// The code that makes a phone the camera.

import { Card, Help } from "../../parts/layout.js";
import { html } from "../../ui.js";
import { NoLuck, PhoneCode } from "../app/phones.js";
import { useFreshApp } from "../app/use-app.js";

export function PhoneCard({ isFilming }) {
  const { app } = useFreshApp();
  const code = html`
    <${Help}>Scan this with the phone that will film. It must be on the same Wi-Fi.<//>
    <${PhoneCode} app=${app} path="/phone/link.svg" alt="QR code of the camera link" />
    <${NoLuck} />`;
  if (!isFilming) return html`<${Card} title="Film with a phone" kind="phone-code">${code}<//>`;
  return html`<${Card}><details><summary>Film with another phone</summary>${code}</details><//>`;
}
