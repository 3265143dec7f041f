// While the sample plays, a board of its own stands in for the family's.

import { address } from "../../api.js";
import { Button } from "../../parts/buttons.js";
import { html, useEffect } from "../../ui.js";
import { goTo } from "../route.js";
import { useApp } from "./use-app.js";

export function SampleBanner({ state }) {
  const { app, chooseSource, endSample } = useApp();
  if (app?.is_demo && app.source !== "sample") return html`<p class="sample">This is the demo. Nothing is kept.</p>`;
  if (!app?.is_sample) return null;
  const film = address("/camera/stream.mjpeg", { annotated: false, match: state.match.id });
  const leave = async () => (await endSample())?.source === "none" && goTo("camera");
  return html`
    <div class="sample">
      ${state.camera.size_px && html`<a href="#camera"><img src=${film} alt="The sample's video" /></a>`}
      <span>A sample. It is not kept.</span>
      ${state.camera.state === "ended" && html`<${Button} onClick=${() => chooseSource("sample")}>Again<//>`}
      <${Button} kind="primary" onClick=${leave}>Use my board<//>
    </div>`;
}

/** Stands in for a screen that makes something to keep, and ends the sample so that it is kept. */
export function LeavingSample() {
  const { endSample } = useApp();
  useEffect(() => {
    endSample();
  }, []);
  return null;
}
