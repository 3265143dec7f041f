// Correcting carrom, and scoring it by hand.

import { SideButtons } from "../../console/corrections/choices.js";
import { useMatch } from "../../console/match-scope.js";
import { Sheet } from "../../console/sheet.js";
import { Button, Row } from "../../parts/buttons.js";
import { Group } from "../../parts/layout.js";
import { capitalised } from "../../story.js";
import { html } from "../../ui.js";
import { ColoursSheet } from "./board-sheets.js";
import { AddStrokeSheet, WhatFellSheet } from "./stroke-sheets.js";
import { LOOKS } from "./view.js";

export { PhotoSheet, RoundSheet } from "./board-sheets.js";

export const CORRECTION = "correct_stroke";
export const MENU = [
  { label: "Call a foul", icon: "warning", Sheet: FoulSheet, needsPlay: true },
  { label: "Change who plays white", icon: "board", Sheet: ColoursSheet },
];

export const addShot = ({ openSheet }, placing) => openSheet(html`<${AddStrokeSheet} placing=${placing} />`);

export function UsualFixes({ shot, onChange }) {
  const { openSheet } = useMatch();
  const changeWhatFell = () => openSheet(html`<${WhatFellSheet} shot=${shot} />`);
  return html`
    <${Button} kind="item" icon="target" onClick=${changeWhatFell}>Change what fell<//>
    <${Button} kind="item" icon=${shot.foul_called ? "check" : "warning"}
      onClick=${() => onChange({ foul: shot.foul_called ? "none" : "other" })}>
      ${shot.foul_called ? "No foul was called" : "A foul was called"}
    <//>`;
}

/** Nearly every stroke pockets nothing or one coin. The rest are under Other. */
export function ShotButtons() {
  const scope = useMatch();
  const { play } = scope.state;
  const team = play.turn?.team ?? 0;
  const stroke = (pocketed) => scope.record({ type: "stroke", team, pocketed });
  const fell = (kind) => html`<${Button} look=${LOOKS[kind]} onClick=${() => stroke([kind])}>${capitalised(kind)}<//>`;
  return html`
    <${Group} label="What did ${play.turn?.player ?? play.names[team]} pocket?">
      <${Row}>
        <${Button} onClick=${() => stroke([])}>Nothing<//>
        ${["white", "black"].map(fell)}
        <${Button} onClick=${() => addShot(scope, { team })}>Other<//>
      <//>
    <//>`;
}

/** A foul outside a stroke, such as touching a coin in the other side's turn, costs a coin and leaves the turn. */
function FoulSheet() {
  const { state, apply } = useMatch();
  const { last, names } = state.play;
  const inLastStroke = () => apply({ type: CORRECTION, shot: last.id, foul: "other" });
  return html`
    <${Sheet} title="Call a foul">
      ${last && !last.foul_called && html`<${Button} onClick=${inLastStroke}>In ${names[last.team]}’s last stroke<//>`}
      <${SideButtons} label="Between strokes, by" onSide=${(team) => apply({ type: "technical_foul", team })} />
    <//>`;
}
