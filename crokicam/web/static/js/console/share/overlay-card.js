// The overlay's look and links for a streaming program, its titles, and the instant replay.

import { address } from "../../api.js";
import { viewOf } from "../../games/views.js";
import { CONSOLE_LOOK, DELAY_S, POSITIONS, SIZE } from "../../overlay/options.js";
import { Button, Choice, FileButton, LinkButton, Row, Toggle } from "../../parts/buttons.js";
import { Field, NumberField } from "../../parts/fields.js";
import { Card, Group, Help } from "../../parts/layout.js";
import { capitalised } from "../../story.js";
import { html, useLayoutEffect, useRef, useState } from "../../ui.js";
import { useMatch } from "../match-scope.js";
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
const PREVIEW_PX = [1280, 720];

const set = (key) => (value) => attempt("PATCH", "/overlay", { [key]: value });

function withParameters(href, parameters) {
  const url = new URL(href);
  for (const [key, value] of Object.entries(parameters)) url.searchParams.set(key, value);
  return url.href;
}

export function OverlayCard({ state, links }) {
  const { overlay, hide_overlay: isOff } = state.settings;
  const link = withParameters(links.overlay, CONSOLE_LOOK);
  return html`
    <${Card} title="Overlay for a stream">
      <${Help}>Every change here goes on air at once.<//>
      <${Preview} link=${link} />
      <${Toggle} label="Show the overlay" note="Switch it off between matches." value=${!isOff}
        onChange=${(on) => changeSettings({ hide_overlay: !on })} />
      <${Link} label="Link for a browser source" href=${link} />
      <div class="folds">
        <details><summary>Its look</summary><${LookFields} overlay=${overlay} /></details>
        <details>
          <summary>Event and logo</summary>
          <${TitleFields} title=${overlay} onChange=${(changes) => attempt("PATCH", "/overlay", changes)} />
          <${LogoFields} overlay=${overlay} />
        </details>
        <details>
          <summary>Delay, OBS and vMix</summary>
          <${NumberField} label="Delay to match the video, in seconds" value=${overlay.delay_s} min=${DELAY_S.low}
            max=${DELAY_S.high} step="any" onChange=${set("delay_s")} />
          <${LinkButton} icon="download" href=${address("/overlay.html", CONSOLE_LOOK)} download="">
            File for OBS that keeps retrying
          <//>
          ${hasCamera(state) && html`<${Link} label="Annotated camera (MJPEG)" href=${links.stream} />`}
          <${Link} label="Data source for vMix (JSON)" href=${links.vmix} />
        </details>
      </div>
    <//>
    ${hasCamera(state) && html`<${ReplayCard} state=${state} links=${links} />`}`;
}

/** The overlay's own page with no delay, drawn at a stream's size and scaled down. */
function Preview({ link }) {
  const box = useRef(null);
  const [scale, setScale] = useState(0);
  const [width, height] = PREVIEW_PX;
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setScale(contentRect.width / width));
    observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  const { pathname, search } = new URL(withParameters(link, { delay: 0 }));
  return html`
    <div class="preview" ref=${box}>
      <iframe title="Preview of the overlay" src=${pathname + search} width=${width} height=${height} tabindex="-1"
        style=${{ transform: `scale(${scale})` }} />
    </div>`;
}

/** Published videos have the same look as the live overlay. */
export const LookFields = ({ overlay }) => html`
  <${Group} label="Position">
    <div class="positions"><${Choice} options=${PLACES} value=${overlay.position} onChange=${set("position")} /></div>
  <//>
  <${Group} label="Size"><${Choice} options=${SIZES} value=${overlay.size} onChange=${set("size")} /><//>
  <${Toggle} label="Board diagram" note="With the last shot's trail." value=${overlay.board} onChange=${set("board")} />
  <${Toggle} label="Banners" note="For fine shots, fouls and results." value=${overlay.banners} onChange=${set("banners")} />
  <${Toggle} label="Card between rounds" value=${overlay.cards} onChange=${set("cards")} />
  <${ChanceToggle} overlay=${overlay} />`;

const ChanceToggle = ({ overlay }) =>
  viewOf(useMatch().state.match).hasCoach &&
  html`
    <${Toggle} label="Chance of the round" note="A simulated bar. It is not shown live while the score is hidden."
      value=${overlay.chance} onChange=${set("chance")} />`;

/** `onChange` gets the field that changed. */
export const TitleFields = ({ title, onChange }) => html`
  <${Field} label="Event" placeholder="Spring Open" value=${title.event} maxlength=${LONGEST_TITLE}
    onChange=${(event) => onChange({ event })} />
  <${Field} label="Stage" placeholder="Semi-final" value=${title.stage} maxlength=${LONGEST_TITLE}
    onChange=${(stage) => onChange({ stage })} />`;

export const LogoFields = ({ overlay }) => html`
  ${overlay.logo && html`<img src=${address("/overlay/logo", { version: overlay.logo })} alt="The logo" style=${LOGO} />`}
  <${Row}>
    <${FileButton} icon="photo" accept="image/png,image/jpeg,image/webp"
      onFile=${(file) => attempt("PUT", "/overlay/logo", file)}>Choose a logo<//>
    ${overlay.logo && html`<${Button} icon="bin" onClick=${() => attempt("DELETE", "/overlay/logo")}>Remove<//>`}
  <//>`;

const LOGO = { alignSelf: "start", justifySelf: "start", maxWidth: "12rem", maxHeight: "3.5rem" };

function ReplayCard({ state, links }) {
  const { auto_replay: isAutomatic } = state.settings.overlay;
  const start = async () => (await attempt("POST", "/overlay/replay")) && toast("The replay is on air");
  return html`
    <${Card} title="Instant replay">
      <${Button} kind="primary" icon="film" disabled=${!state.last_shot?.replay} onClick=${start}>Replay on air<//>
      <${Toggle} label="Replay highlights by itself" note="Each shot that gets a gold banner." value=${isAutomatic}
        onChange=${set("auto_replay")} />
      <details>
        <summary>Add it to your stream</summary>
        <${Help}>Add its link as a second browser source, above the overlay. It is invisible until it plays.<//>
        <${Link} label="Link for the replay's browser source" href=${withParameters(links.replay, CONSOLE_LOOK)} />
        <${LinkButton} icon="download" href=${address("/replay.html", CONSOLE_LOOK)} download="">
          Replay file for OBS
        <//>
      </details>
    <//>`;
}
