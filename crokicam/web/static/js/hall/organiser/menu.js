// The screens that are needed once in an evening.

import { address, BASE } from "../../api.js";
import { Menu } from "../../console/menu.js";
import { Link, QrCode } from "../../console/share/link.js";
import { LinkButton } from "../../parts/buttons.js";
import { Alert, Card, Help, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { Select } from "./controls.js";

const PRINTS = {
  tables: "QR codes for the tables",
  schedule: "The schedule",
  cards: "A card for each entrant",
  blank: "Blank cards",
};

export const MenuScreen = ({ screens }) => html`
  <${Menu} screens=${screens} />
  ${BASE && html`<${LinkButton} icon="board" href="/#club">This board<//>`}`;

export function ScreensScreen() {
  const links = useResource("/links");
  const [overlay, setOverlay] = useState("");
  if (!links.value) return html`<${Waiting} resource=${links} />`;
  const { pages, boards, is_local_only: isLocalOnly } = links.value;
  const overlays = boards.map(({ number }) => ({ value: `?table=${number}`, label: `Board ${number}` }));
  return html`
    <${Alert} icon="lock" text=${isLocalOnly && `Only this computer can open these links. For phones and TVs, ${BASE ? "let phones in under This board" : "start the club night from the crokicam app"}.`} />
    <${Card} title="Big screen">
      <${Help}>Open this on a TV or a projector. Click it to fill the screen.<//>
      <${Link} label="Address" href=${pages.screen} />
    <//>
    <${Card} title="Print">
      <div class="items">
        ${Object.entries(PRINTS).map(([name, label]) => html`<${LinkButton} kind="item" href="${BASE}/print#${name}" target="_blank">${label}<//>`)}
      </div>
    <//>
    <${Card} title="Where do I play next?">
      <${Help}>For the players' phones. The big screen shows this code too.<//>
      <${QrCode} page="players" />
    <//>
    <${Card} title="Overlay for a stream">
      <${Select} label="Shows" options=${[{ value: "", label: "The standings" }, ...overlays]} value=${overlay} onChange=${setOverlay} />
      <${Link} label="Browser source" href=${pages.overlay + overlay} />
    <//>
    <${Card} title="Another organiser">
      <${Help}>Whoever scans this can change any result.<//>
      <details><summary>Show the code</summary><${QrCode} page="organiser" /></details>
    <//>`;
}

export function ExportScreen({ tournament }) {
  const offered = useResource("/games").value?.[tournament.settings.game].exports ?? {};
  const link = ([name, label]) =>
    html`<${LinkButton} kind="item" icon="download" href=${address(`/tournaments/${tournament.id}/exports/${name}`)}>${label}<//>`;
  return html`<${Card} title="Export"><div class="items">${Object.entries(offered).map(link)}</div><//>`;
}
