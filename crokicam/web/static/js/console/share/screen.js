// Other screens: more phones, the table's TV, and the broadcast overlay.

import { Button, Toggle } from "../../parts/buttons.js";
import { Field } from "../../parts/fields.js";
import { Card, Help, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { attempt, changeSettings } from "../requests.js";
import { ConfirmSheet } from "../sheet.js";
import { toast } from "../toast.js";
import { Link, QrCode } from "./link.js";
import { OverlayCard } from "./overlay-card.js";

const LONGEST_BOARD_NAME = 60;

export function ShareScreen({ state }) {
  const resource = useResource("/links");
  const links = resource.value;
  if (!links) return html`<${Waiting} resource=${resource} />`;
  const isShared = new URL(links.console).searchParams.has("token");
  return html`
    <div class="beside">
      <${BoardCard} settings=${state.settings} links=${links} isShared=${isShared} />
      <${TableCard} settings=${state.settings} links=${links} isShared=${isShared} />
    </div>
    <div class="beside"><${OverlayCard} state=${state} links=${links} /></div>`;
}

function BoardCard({ settings, links, isShared }) {
  const { openSheet } = useMatch();
  const rename = async (name) => (await changeSettings({ board_name: name })) && toast("The board is renamed");
  const invitation = html`
    <${Help}>Whoever scans this can change the score.<//>
    <${QrCode} page="console" />
    <${Link} label="Console link" href=${links.console} />
    <${Button} onClick=${() => openSheet(html`<${ReplaceLinksSheet} />`)}>Replace the links<//>`;
  // Only the computer that crokicam was started on can be reading this, so it may speak of the command.
  const unshared = html`
    <${Help}>Only this computer can reach it. For phones and TVs, start crokicam with --host 0.0.0.0.<//>`;
  return html`
    <${Card} title="This board">
      <${Field} label="Its name, on every page and export" value=${settings.board_name}
        maxlength=${LONGEST_BOARD_NAME} onChange=${rename} />
      ${isShared ? invitation : unshared}
    <//>`;
}

function ReplaceLinksSheet() {
  async function replaceLinks() {
    const renewed = await attempt("POST", "/links/renew");
    if (renewed) location.replace(`/?${new URLSearchParams(renewed)}${location.hash}`);
    return Boolean(renewed);
  }
  return html`
    <${ConfirmSheet} title="Replace the links?" action="Replace them" onConfirm=${replaceLinks}>
      Every link and printed code stops working at once. This phone stays in control. Other phones, a phone that is
      filming, the TV and the overlay will need their new links.
    <//>`;
}

const TableCard = ({ settings, links, isShared }) => html`
  <${Card} title="Table display">
    <${Help}>For a TV or tablet beside the board. It only watches.<//>
    <${Link} label="Table display link" href=${links.table} />
    ${isShared && html`<details><summary>Show its QR code</summary><${QrCode} page="table" /></details>`}
    <${Toggle} label="Hide the score at the table"
      note="For tournaments: hides score, shots left and hammer here and on the TV. The overlay runs on."
      value=${settings.hide_table} onChange=${(on) => changeSettings({ hide_table: on })} />
  <//>`;
