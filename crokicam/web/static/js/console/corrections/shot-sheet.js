// Correcting a shot. The usual faults take one tap, and the rare ones are a step further in.

import { controlsOf } from "../../games/controls.js";
import { viewOf } from "../../games/views.js";
import { Button } from "../../parts/buttons.js";
import { CallLine } from "../../parts/call.js";
import { Help } from "../../parts/layout.js";
import { isSecret } from "../../story.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { ClosedSheet, Sheet } from "../sheet.js";
import { SideButtons } from "./choices.js";

/** Gives the shot of that id with its round, its sheet's title, and the way to correct it. */
function useShot(id) {
  const { state, apply } = useMatch();
  const { match } = state;
  const round = match.rounds.find(({ shots }) => shots.some((shot) => shot.id === id));
  const shot = round?.shots.find((each) => each.id === id);
  const number = round?.shots.indexOf(shot) + 1;
  const title = isSecret(state) || !shot ? "Fix a call" : `Fix ${viewOf(match).shotWord.toLowerCase()} ${number}`;
  const correct = (changes) => apply({ type: controlsOf(match).CORRECTION, shot: id, ...changes });
  return { round, shot, title, correct };
}

/** With no `id`, as before the first shot, it offers only to add one. */
export function ShotSheet({ id }) {
  const { state, isLive, openSheet } = useMatch();
  const { round, shot, title, correct } = useShot(id);
  if (!id) return html`<${Sheet} title=${title}><${MissedShots} /><//>`;
  if (!shot) return html`<${ClosedSheet} />`;

  const { UsualFixes, BOARD_HINT } = controlsOf(state.match);
  const other = 1 - shot.team;
  const isOnShow = (!isLive || shot === round.shots.at(-1)) && shot.time_s != null;
  return html`
    <${Sheet} title=${title}>
      ${state.calls[id] && html`<${CallLine} call=${state.calls[id]} />`}
      <div class="items">
        <${UsualFixes} shot=${shot} onChange=${correct} />
        <${Button} kind="item" icon="swap" onClick=${() => correct({ team: other })}>
          ${state.match.names[other]} played it
        <//>
        <${Button} kind="item" icon="more" onClick=${() => openSheet(html`<${RareFixesSheet} id=${id} />`)}>
          Something else
        <//>
      </div>
      <${Help}>${isOnShow && BOARD_HINT}<//>
      <details><summary>Why this call?</summary><${Help}>${shot.reason}<//></details>
    <//>`;
}

function RareFixesSheet({ id }) {
  const { state, apply } = useMatch();
  const { round, shot, title, correct } = useShot(id);
  if (!shot) return html`<${ClosedSheet} />`;
  const { RareFixes } = controlsOf(state.match);
  return html`
    <${Sheet} title=${title}>
      ${RareFixes && html`<${RareFixes} shot=${shot} onChange=${correct} />`}
      <${MissedShots} round=${round} shot=${shot} />
      <div class="apart">
        <${Button} kind="item danger" icon="bin" onClick=${() => apply({ type: "remove_shot", shot: id })}>
          There was no such ${viewOf(state.match).shotWord.toLowerCase()}
        <//>
      </div>
    <//>`;
}

function MissedShots({ round, shot }) {
  const scope = useMatch();
  const { match } = scope.state;
  const isLast = !shot || shot === round.shots.at(-1);
  const missed = (when, placing) => html`
    <${SideButtons} label="Add a missed ${viewOf(match).shotWord.toLowerCase()} ${when}"
      onSide=${(team) => controlsOf(match).addShot(scope, { team, missed: true, ...placing })} />`;
  // On the board, what follows the last shot is the next, whichever round that begins.
  if (scope.isLive) return isLast ? missed("by", {}) : missed("before it by", { before: shot.id });
  return [missed("before it by", { before: shot.id }), isLast && missed("after it by", { round: round.id })];
}
