// Set-up: the choice of camera, and then its live picture with the fitted lines, advice, and handles for a fit that is off.

import { address } from "../../api.js";
import { viewOf } from "../../games/views.js";
import { Button, LinkButton, Row, Toggle } from "../../parts/buttons.js";
import { Card, Finding, Help } from "../../parts/layout.js";
import { dotted } from "../../parts/words.js";
import { html, useEffect, useRef, useState } from "../../ui.js";
import { useApp } from "../app/use-app.js";
import { attempt, changeSettings } from "../requests.js";
import { goTo } from "../route.js";
import { hasCamera } from "../state.js";
import { toast } from "../toast.js";
import { withoutCommands } from "../wording.js";
import { CameraChooser } from "./chooser.js";
import { Measures } from "./measures.js";
import { PhoneCard } from "./phone-card.js";
import { cameraWords } from "./status.js";
import { startingHandles, Viewfinder } from "./viewfinder.js";

export function CameraScreen({ state, argument }) {
  const { app } = useApp();
  const { camera, fit } = state;
  const awaitsPhone = camera.is_phone && !camera.size_px;
  const isFound = Boolean(fit) && camera.state === "running" && cameraWords(camera).isWell;
  // The phone shows its own fit to whoever is aiming it, so this screen goes on to the score.
  const hasAwaitedPhone = useRef(false);
  hasAwaitedPhone.current = camera.is_phone && (hasAwaitedPhone.current || awaitsPhone);
  useEffect(() => {
    if (isFound && hasAwaitedPhone.current) goTo("play");
  }, [isFound]);

  if (argument === "change" || !hasCamera(state)) {
    return html`<div class="choosing"><${CameraChooser} /></div>`;
  }
  if (awaitsPhone) return html`<div class="choosing"><${PhoneCard} isFilming=${false} /><${ChangeLink} /></div>`;
  return html`<${Aiming} state=${state} isFound=${isFound} isSample=${app.is_sample} />`;
}

const ChangeLink = () => html`<${LinkButton} icon="swap" href="#camera/change">Change the camera<//>`;

function Aiming({ state, isFound, isSample }) {
  const [handles, setHandles] = useState(null); // while the fit is being adjusted
  const { camera, fit } = state;

  async function saveHandles() {
    if (!(await attempt("PUT", "/camera/handles", { points_px: handles }))) return;
    setHandles(null);
    toast("The fit is saved");
  }

  const adjusting = html`
    <p>${viewOf(state.match).handlesHelp}</p>
    <${Row}>
      <${Button} onClick=${() => setHandles(null)}>Cancel<//>
      <${Button} kind="primary" onClick=${saveHandles}>Use these points<//>
    <//>`;
  const watching = html`
    <${Findings} state=${state} isFound=${isFound} />
    ${isFound && html`<${LinkButton} kind="primary wide" href="#play">Go to the score<//>`}
    ${camera.awaits_retry && html`<${Button} kind="primary" onClick=${() => attempt("POST", "/camera/retry")}>Try again<//>`}
    <${Row}>
      <${Button} icon="pencil" disabled=${!camera.size_px}
        onClick=${() => setHandles(startingHandles(fit, camera.size_px))}>Adjust the fit<//>
      <${Button} icon="board" disabled=${!camera.size_px}
        onClick=${() => attempt("DELETE", "/camera/handles")}>Find the board<//>
    <//>`;
  return html`
    <${Viewfinder} sizePx=${camera.size_px} fit=${fit} handles=${handles} onHandles=${setHandles} />
    <div class="beside">
      ${camera.is_phone && camera.state === "absent" && html`<${PhoneCard} isFilming=${false} />`}
      <${Card}>${handles ? adjusting : watching}<//>
      ${camera.is_phone && camera.state !== "absent" && html`<${PhoneCard} isFilming />`}
      <${ChangeLink} />
      ${!isSample && html`<${CameraSettings} state=${state} />`}
    </div>`;
}

function Findings({ state: { camera, advice }, isFound }) {
  const problems = new Set([camera.message, ...advice.map(({ message }) => message), camera.shed]);
  return html`
    <ul class="findings">
      <${Finding} isGood text=${isFound && "Board found. The drawn lines should lie on the printed ones."} />
      <${Finding} isGood text=${isFound && advice.length === 0 && "Framing, focus and light are good."} />
      ${[...problems].map((message) => html`<${Finding} text=${message && withoutCommands(message)} />`)}
    </ul>`;
}

function CameraSettings({ state }) {
  const { name, size_px: sizePx, fps } = state.camera;
  const fitted = state.fit && `fitted to ${state.fit.fit_mm.toFixed(1)}\u00a0mm`;
  return html`
    <${Card}>
      <${Toggle} label="Start matches by themselves" note="Once ${viewOf(state.match).howPlayStarts}"
        value=${state.settings.auto_start} onChange=${(on) => changeSettings({ auto_start: on })} />
      <${Toggle} label="Keep a clip of each shot" value=${state.settings.keep_footage}
        note="For review, highlights and sharing. An evening takes about 130 MB, or 2 GB from a phone or a network camera"
        onChange=${(on) => changeSettings({ keep_footage: on })} />
      <details><summary>Camera height and board size</summary><${Measures} /></details>
      <details>
        <summary>Details</summary>
        <${Help}>${dotted(name, sizePx?.join(" × "), fps && `${Math.round(fps)} fps`, fitted)}<//>
        <${LinkButton} icon="download" href=${address("/camera/bug-report.zip")} download="">
          Save this for a bug report
        <//>
      </details>
    <//>`;
}
