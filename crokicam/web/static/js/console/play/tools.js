// The buttons that stay within reach of a thumb.

import { Button } from "../../parts/buttons.js";
import { isOver } from "../../story.js";
import { html } from "../../ui.js";
import { MatchMenu } from "../corrections/match-menu.js";
import { ShotSheet } from "../corrections/shot-sheet.js";
import { UndoButtons } from "../corrections/undo.js";
import { useMatch } from "../match-scope.js";
import { attempt } from "../requests.js";
import { hasCamera } from "../state.js";
import { ReplaySheet } from "./replay.js";

export function Tools() {
  const { state, openSheet } = useMatch();
  const { play, paused } = state;
  const cameraTools = html`
    <${Button} kind="tool" icon="film" disabled=${!state.last_shot?.replay}
      onClick=${() => openSheet(html`<${ReplaySheet} />`)}>Replay<//>
    <${Button} kind="tool" icon=${paused ? "play" : "pause"} disabled=${isOver(state.match)}
      onClick=${() => attempt("PUT", "/match/paused", { paused: !paused })}>${paused ? "Resume" : "Pause"}<//>`;
  return html`
    <${UndoButtons} />
    <${Button} kind="tool" icon="pencil" onClick=${() => openSheet(html`<${ShotSheet} id=${play.last?.id} />`)}>
      Fix call
    <//>
    ${hasCamera(state) && cameraTools}
    <${Button} kind="tool" icon="more" onClick=${() => openSheet(html`<${MatchMenu} />`)}>More<//>`;
}
