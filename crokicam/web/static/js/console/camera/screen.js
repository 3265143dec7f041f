// Set-up: the live picture with the fitted lines, advice, and handles for a fit that is off.

import { address } from "../../api.js";
import { viewOf } from "../../games/views.js";
import { Button, LinkButton, Row, Toggle } from "../../parts/buttons.js";
import { Icon } from "../../parts/icon.js";
import { Card, Help } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";
import { attempt, changeSettings } from "../requests.js";
import { hasCamera } from "../state.js";
import { toast } from "../toast.js";
import { cameraWords } from "./status.js";
import { startingHandles, Viewfinder } from "./viewfinder.js";

export function CameraScreen({ state }) {
  const [handles, setHandles] = useState(null); // while the fit is being adjusted
  if (!hasCamera(state)) return html`<${NoCamera} />`;
  const { camera, fit } = state;
  if (camera.is_phone && !camera.size_px) return html`<${PhoneCard} isFilming=${false} />`;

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
    <${Findings} state=${state} />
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
      ${camera.is_phone && html`<${PhoneCard} isFilming=${camera.state !== "absent"} />`}
      <${Card}>${handles ? adjusting : watching}<//>
      <${CameraSettings} state=${state} />
    </div>`;
}

function Findings({ state: { camera, fit, advice } }) {
  const line = (mood, text) =>
    text && html`<li class=${mood}><${Icon} name=${mood === "good" ? "check" : "warning"} /><span>${text}</span></li>`;
  const problems = new Set([camera.message, ...advice.map(({ message }) => message), camera.shed]);
  const isFitted = fit && cameraWords(camera).isWell;
  const found = fit && `Board found. The drawn lines lie about ${fit.fit_mm.toFixed(1)}\u00a0mm from the printed ones.`;
  return html`
    <ul class="findings">
      ${isFitted && line("good", found)}
      ${isFitted && advice.length === 0 && line("good", "Framing, focus and light are good.")}
      ${[...problems].map((message) => line("bad", message))}
    </ul>`;
}

function PhoneCard({ isFilming }) {
  const code = html`
    <${Help}>Scan this with the phone that will film. It must be on the same Wi-Fi as the board.<//>
    <img class="qr" src=${address("/phone/link.svg")} alt="QR code of the camera link" />`;
  return html`<${Card} title=${!isFilming && "Film with a phone"}>${isFilming ? html`<details><summary>Film with another phone</summary>${code}</details>` : code}<//>`;
}

function CameraSettings({ state }) {
  const { name, size_px: sizePx, fps } = state.camera;
  return html`
    <${Card}>
      <${Toggle} label="Start matches by themselves" note="Once ${viewOf(state.match).howPlayStarts}"
        value=${state.settings.auto_start} onChange=${(on) => changeSettings({ auto_start: on })} />
      <${Help}>${[name, sizePx?.join(" × "), fps && `${Math.round(fps)} fps`].filter(Boolean).join(" · ")}<//>
      <${LinkButton} icon="download" href=${address("/camera/bug-report.zip")} download="">
        Save this for a bug report
      <//>
    <//>`;
}

const NoCamera = () => html`
  <${Card} title="No camera">
    <p>This board has no camera. You can score by hand or from photos on the Play screen.</p>
  <//>`;
