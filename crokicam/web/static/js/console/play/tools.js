// The buttons that stay within reach of a thumb.

import { Button } from "../../parts/buttons.js";
import { html } from "../../ui.js";
import { MatchMenu } from "../corrections/match-menu.js";
import { ShotSheet } from "../corrections/shot-sheet.js";
import { UndoButtons } from "../corrections/undo.js";
import { useMatch } from "../match-scope.js";
import { hasCamera } from "../state.js";
import { ReplaySheet } from "./replay.js";

/** With `hasCalls` off, as when only totals are typed, there is no call to fix. */
export function Tools({ hasCalls }) {
  const { state, openSheet } = useMatch();
  const fix = html`
    <${Button} kind="tool" icon="pencil" onClick=${() => openSheet(html`<${ShotSheet} id=${state.play.last?.id} />`)}>
      Fix call
    <//>`;
  const watch = html`
    <${Button} kind="tool" icon="film" disabled=${!state.last_shot?.replay}
      onClick=${() => openSheet(html`<${ReplaySheet} />`)}>Watch<//>`;
  return html`
    <${UndoButtons} />
    ${hasCalls && fix}
    ${hasCamera(state) && watch}
    <${Button} kind="tool" icon="more" onClick=${() => openSheet(html`<${MatchMenu} />`)}>More<//>`;
}
