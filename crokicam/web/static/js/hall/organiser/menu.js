// The screens that are needed once in an evening.

import { address, BASE } from "../../api.js";
import { Menu } from "../../console/menu.js";
import { attempt } from "../../console/requests.js";
import { goTo } from "../../console/route.js";
import { Link, QrCode } from "../../console/share/link.js";
import { Button, LinkButton } from "../../parts/buttons.js";
import { Card, Empty, Help, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { Alert } from "../phone/frame.js";
import { Select } from "./controls.js";

const PRINTS = {
  tables: "QR codes for the tables",
  schedule: "The schedule",
  cards: "A card for each entrant",
  blank: "Blank cards",
};
const EXPORTS = {
  "results.html": "One web page",
  "standings.csv": "Standings, as CSV",
  "games.csv": "Every game, as CSV",
  "results.cmn.json": "Crokinole Match Notation",
};

export const MenuScreen = ({ screens }) => html`
  <${Menu} screens=${screens.filter(({ note }) => note)} />
  ${BASE && html`<${LinkButton} icon="board" href="/#club">This board<//>`}`;

export function ScreensScreen() {
  const links = useResource("/links");
  const [overlay, setOverlay] = useState("");
  if (!links.value) return html`<${Waiting} resource=${links} />`;
  const { pages, boards, is_local_only: isLocalOnly } = links.value;
  const overlays = boards.map(({ number }) => ({ value: `?table=${number}`, label: `Board ${number}` }));
  return html`
    <${Alert} icon="lock" text=${isLocalOnly && "Only this computer can open these links. For phones and TVs, start the hall with --host 0.0.0.0."} />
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
  const offered = Object.entries(EXPORTS).filter(
    ([name]) => !name.includes("cmn") || tournament.settings.game === "crokinole",
  );
  return html`
    <${Card} title="Export">
      <div class="items">
        ${offered.map(([name, label]) => html`<${LinkButton} kind="item" icon="download" href=${address(`/exports/${name}`)}>${label}<//>`)}
      </div>
    <//>`;
}

export function PastScreen() {
  const past = useResource("/tournaments");
  if (!past.value) return html`<${Waiting} resource=${past} />`;
  if (!past.value.length) return html`<${Empty}>This is the first event.<//>`;
  const reopen = async (id) => (await attempt("POST", `/tournaments/${id}/reopen`)) && goTo("now");
  const when = (started) => new Date(started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return html`
    <${Card} title="Earlier events">
      <${Help}>Opening one puts it on every screen and table. The one that is there now then appears in this list.<//>
      <ul class="lines">
        ${past.value.map(
          ({ id, name, started, entrants }) => html`
            <li class="line">
              <span class="what"><b class="name">${name}</b><small>${when(started)} · ${entrants} entrants</small></span>
              <${Button} onClick=${() => reopen(id)}>Open<//>
            </li>`,
        )}
      </ul>
    <//>`;
}
