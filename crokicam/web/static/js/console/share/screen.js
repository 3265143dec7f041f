// Other screens: the table's TV and the broadcast overlay.

import { Toggle } from "../../parts/buttons.js";
import { Field } from "../../parts/fields.js";
import { Card, Help, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html } from "../../ui.js";
import { PhonesCard, usePhonesAreIn } from "../app/phones.js";
import { changeSettings } from "../requests.js";
import { toast } from "../toast.js";
import { Link, QrCode } from "./link.js";
import { OverlayCard } from "./overlay-card.js";

const LONGEST_BOARD_NAME = 60;

export function ShareScreen({ state }) {
  const isShared = usePhonesAreIn();
  // Letting phones in gives the links this computer's address on the network.
  const resource = useResource("/links", isShared);
  const links = resource.value;
  if (!links) return html`<${Waiting} resource=${resource} />`;
  return html`
    <div class="beside">
      <${TableCard} settings=${state.settings} links=${links} isShared=${isShared} />
      ${!isShared && html`<${PhonesCard} />`}
      <${BoardCard} settings=${state.settings} />
    </div>
    <div class="beside"><${OverlayCard} state=${state} links=${links} /></div>`;
}

function BoardCard({ settings }) {
  const rename = async (name) => (await changeSettings({ board_name: name })) && toast("The board is renamed");
  return html`
    <${Card} title="This board">
      <${Field} label="Its name, on every page and export" value=${settings.board_name}
        maxlength=${LONGEST_BOARD_NAME} onChange=${rename} />
    <//>`;
}

const TableCard = ({ settings, links, isShared }) => html`
  <${Card} title="Table display">
    <${Help}>For a TV or tablet beside the board. It only watches.<//>
    <${Link} label="Table display link" href=${links.table} />
    ${isShared && html`<details><summary>Show its QR code</summary><${QrCode} page="table" /></details>`}
    <${Toggle} label="Hide the score at the table"
      note="For tournaments: hides the score and the shots left here and on the TV. The overlay runs on."
      value=${settings.hide_table} onChange=${(on) => changeSettings({ hide_table: on })} />
  <//>`;
