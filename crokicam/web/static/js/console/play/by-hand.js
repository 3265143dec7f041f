// Scoring with no camera watching: whole rounds, or shot by shot.

import { controlsOf } from "../../games/controls.js";
import { viewOf } from "../../games/views.js";
import { Button, Row } from "../../parts/buttons.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { hasCamera } from "../state.js";

/** A round that has shots goes on shot by shot, as does one whose camera is lost. */
export const mustTapShots = (state) => hasCamera(state) || (state.play.open && Boolean(state.play.last));

/** `onTapping(isOn)` changes between the two ways. */
export function ByHand({ isTapping, onTapping, prefersPhoto }) {
  const { state, openSheet } = useMatch();
  const { RoundSheet, PhotoSheet, ShotButtons } = controlsOf(state.match);
  const [round, shot] = [viewOf(state.match).roundWord, viewOf(state.match).shotWord].map((word) => word.toLowerCase());
  const opening = (Sheet) => () => openSheet(html`<${Sheet} />`);
  const wholeRound = html`
    <${Row}>
      <${Button} kind=${prefersPhoto ? null : "primary"} icon="list" onClick=${opening(RoundSheet)}>Score the ${round}<//>
      <${Button} kind=${prefersPhoto ? "primary" : null} icon="camera" onClick=${opening(PhotoSheet)}>From a photo<//>
    <//>`;
  if (state.play.awaits_count) return wholeRound;
  if (state.camera.state === "running") return null;
  if (!isTapping) {
    return html`
      ${wholeRound}
      <${Button} kind="plain" onClick=${() => onTapping(true)}>Or score ${shot} by ${shot}<//>`;
  }
  return html`
    <${ShotButtons} />
    ${
      mustTapShots(state)
        ? html`<${Button} key="finish" kind="plain" onClick=${opening(RoundSheet)}>Score the ${round}<//>`
        : html`<${Button} key="whole" kind="plain" onClick=${() => onTapping(false)}>Or score whole ${round}s<//>`
    }`;
}
