// The overlay's look and links for a streaming program, its titles, and the instant replay.

import { address } from "../../api.js";
import { DELAY_S, POSITIONS, parametersFor, SIZE } from "../../overlay/options.js";
import { Button, Choice, FileButton, LinkButton, Row, Toggle } from "../../parts/buttons.js";
import { Field, NumberField } from "../../parts/fields.js";
import { Card, Group, Help } from "../../parts/layout.js";
import { capitalised } from "../../story.js";
import { html } from "../../ui.js";
import { attempt, changeSettings } from "../requests.js";
import { hasCamera } from "../state.js";
import { toast } from "../toast.js";
import { Link } from "./link.js";

const SIZES = [
  { value: 0.75, label: "Small" },
  { value: SIZE.usual, label: "Medium" },
  { value: 1.3, label: "Large" },
];
const PLACES = POSITIONS.map((value) => ({ value, label: capitalised(value.replace("-", " ")) }));
const LONGEST_TITLE = 60;

const set = (key) => (value) => attempt("PATCH", "/overlay", { [key]: value });

function withParameters(href, parameters) {
  const url = new URL(href);
  for (const [key, value] of Object.entries(parameters)) url.searchParams.set(key, value);
  return url.href;
}

export function OverlayCard({ state, links }) {
  const { overlay, hide_overlay: isOff } = state.settings;
  const parameters = parametersFor(overlay);
  return html`
    <${Card} title="Broadcast overlay">
      <${Toggle} label="Show the overlay" note="Switch it off between matches." value=${!isOff}
        onChange=${(on) => changeSettings({ hide_overlay: !on })} />
      <${LookFields} overlay=${overlay} />
      <${NumberField} label="Delay to match the video, in seconds" value=${overlay.delay_s} min=${DELAY_S.low}
        max=${DELAY_S.high} step="any" onChange=${set("delay_s")} />
      <${Help}>The link and the file hold the look and the delay. After a change, copy them again.<//>
      <${Link} label="Link for a browser source" href=${withParameters(links.overlay, parameters)} />
      <${LinkButton} icon="download" href=${address("/overlay.html", parameters)} download="">
        File for OBS that keeps retrying
      <//>
      ${hasCamera(state) && html`<${Link} label="Annotated camera (MJPEG)" href=${links.stream} />`}
      <${Link} label="Data source for vMix (JSON)" href=${links.vmix} />
    <//>
    <${Card} title="Event and logo"><${TitleFields} overlay=${overlay} /><//>
    ${hasCamera(state) && html`<${ReplayCard} state=${state} links=${links} />`}`;
}

/** Published videos have the same look as the live overlay. */
export const LookFields = ({ overlay }) => html`
  <${Group} label="Position">
    <div class="positions"><${Choice} options=${PLACES} value=${overlay.position} onChange=${set("position")} /></div>
  <//>
  <${Group} label="Size"><${Choice} options=${SIZES} value=${overlay.size} onChange=${set("size")} /><//>
  <${Toggle} label="Board diagram" note="With the last shot's trail." value=${overlay.board} onChange=${set("board")} />
  <${Toggle} label="Banners" note="For 20s, fouls and results." value=${overlay.banners} onChange=${set("banners")} />
  <${Toggle} label="Card between rounds" value=${overlay.cards} onChange=${set("cards")} />`;

export const TitleFields = ({ overlay }) => html`
  <${Field} label="Event" placeholder="Spring Open" value=${overlay.event} maxlength=${LONGEST_TITLE}
    onChange=${set("event")} />
  <${Field} label="Stage" placeholder="Semi-final" value=${overlay.stage} maxlength=${LONGEST_TITLE}
    onChange=${set("stage")} />
  ${overlay.logo && html`<img src=${address("/overlay/logo", { version: overlay.logo })} alt="The logo" style=${LOGO} />`}
  <${Row}>
    <${FileButton} icon="photo" accept="image/png,image/jpeg,image/webp"
      onFile=${(file) => attempt("PUT", "/overlay/logo", file)}>Choose a logo<//>
    ${overlay.logo && html`<${Button} icon="bin" onClick=${() => attempt("DELETE", "/overlay/logo")}>Remove<//>`}
  <//>`;

const LOGO = { alignSelf: "start", justifySelf: "start", maxWidth: "12rem", maxHeight: "3.5rem" };

function ReplayCard({ state, links }) {
  const { auto_replay: isAutomatic, delay_s: delayS } = state.settings.overlay;
  const parameters = delayS ? { delay: delayS } : {};
  const start = async () => (await attempt("POST", "/overlay/replay")) && toast("The replay is on air");
  return html`
    <${Card} title="Instant replay">
      <${Help}>Add its link as a second browser source, above the overlay. It is invisible until it plays.<//>
      <${Button} kind="primary" icon="film" disabled=${!state.last_shot?.replay} onClick=${start}>Replay on air<//>
      <${Toggle} label="Replay highlights by itself" note="20s, double takeouts and the queen." value=${isAutomatic}
        onChange=${set("auto_replay")} />
      <${Link} label="Link for the replay's browser source" href=${withParameters(links.replay, parameters)} />
      <${LinkButton} icon="download" href=${address("/replay.html", parameters)} download="">
        Replay file for OBS
      <//>
    <//>`;
}
