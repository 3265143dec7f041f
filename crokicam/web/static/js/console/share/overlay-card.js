// Builds the link for a streaming program's browser source.

import { address } from "../../api.js";
import { DELAY_S, POSITIONS, SIZE } from "../../overlay/options.js";
import { Choice, LinkButton, Toggle } from "../../parts/buttons.js";
import { NumberField } from "../../parts/fields.js";
import { Card, Group } from "../../parts/layout.js";
import { capitalised } from "../../story.js";
import { html, useState } from "../../ui.js";
import { changeSettings } from "../requests.js";
import { hasCamera } from "../state.js";
import { Link } from "./link.js";

const SIZES = [
  { value: 0.75, label: "Small" },
  { value: SIZE.usual, label: "Medium" },
  { value: 1.3, label: "Large" },
];
const PLACES = POSITIONS.map((value) => ({ value, label: capitalised(value.replace("-", " ")) }));
const USUAL = { position: POSITIONS[0], size: SIZE.usual, delay: DELAY_S.usual, board: 0 };

export function OverlayCard({ state, links }) {
  const [overlay, setOverlay] = useState(USUAL);
  const choose = (key) => (value) => setOverlay((old) => ({ ...old, [key]: value }));
  const options = Object.fromEntries(Object.entries(overlay).filter(([key, value]) => value !== USUAL[key]));
  const url = new URL(links.overlay);
  for (const [key, value] of Object.entries(options)) url.searchParams.set(key, value);
  return html`
    <${Card} title="Broadcast overlay">
      <${Toggle} label="Show the overlay" note="Switch it off between matches." value=${!state.settings.hide_overlay}
        onChange=${(on) => changeSettings({ hide_overlay: !on })} />
      <${Group} label="Position">
        <div class="positions">
          <${Choice} options=${PLACES} value=${overlay.position} onChange=${choose("position")} />
        </div>
      <//>
      <${Group} label="Size"><${Choice} options=${SIZES} value=${overlay.size} onChange=${choose("size")} /><//>
      <${Toggle} label="Board diagram" note="With the last shot's trail." value=${overlay.board === 1}
        onChange=${(on) => choose("board")(Number(on))} />
      <${NumberField} label="Delay to match the video, in seconds" value=${overlay.delay} min=${DELAY_S.low}
        max=${DELAY_S.high} step="any" onChange=${choose("delay")} />
      <${Link} label="Link for a browser source" href=${url.href} />
      <${LinkButton} icon="download" href=${address("/overlay.html", options)} download="">
        File for OBS that keeps retrying
      <//>
      ${hasCamera(state) && html`<${Link} label="Annotated camera (MJPEG)" href=${links.stream} />`}
      <${Link} label="Data source for vMix (JSON)" href=${links.vmix} />
    <//>`;
}
