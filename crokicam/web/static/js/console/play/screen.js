// The screen that stays open during a match.

import { controlsOf } from "../../games/controls.js";
import { viewOf } from "../../games/views.js";
import { Card } from "../../parts/layout.js";
import { SideCard } from "../../parts/side-card.js";
import { isOver, isSecret, SIDES, shownRound } from "../../story.js";
import { html } from "../../ui.js";
import { ShotSheet } from "../corrections/shot-sheet.js";
import { useMatch } from "../match-scope.js";
import { Panels } from "../panels.js";
import { PracticeNotice } from "../practice/screen.js";
import { RoundsTable, ShotList, Warnings } from "../score-card.js";
import { isInControl } from "../state.js";
import { Board } from "./board.js";
import { Calls } from "./calls.js";
import { Tools } from "./tools.js";

export function PlayScreen({ state }) {
  const mayChange = isInControl(state);
  const { QuickButtons } = controlsOf(state.match);
  return html`
    <div class="fold">
      <${PracticeNotice} state=${state} />
      <div class="sides">${SIDES.map((team) => html`<${SideCard} state=${state} team=${team} />`)}</div>
      <div class="calls" aria-live="polite"><${Calls} /></div>
      <div class="quick">
        ${mayChange && !isOver(state.match) && html`<${QuickButtons} isByHand=${state.camera.state !== "running"} />`}
      </div>
      <div class="board"><${Board} /></div>
      <div class="tools">${mayChange && html`<${Tools} />`}</div>
    </div>
    <div class="record">
      ${!isSecret(state) && html`<${MatchSoFar} />`}
      <${Panels} on="play" state=${state} />
    </div>`;
}

function MatchSoFar() {
  const { state, openSheet } = useMatch();
  const { match } = state;
  const { RoundSheet } = controlsOf(match);
  const round = shownRound(state);
  const opening = (Sheet) => (isInControl(state) ? (id) => openSheet(html`<${Sheet} id=${id} />`) : null);
  return [
    match.rounds.length > 0 &&
      html`<${Card} title="Score card"><${RoundsTable} match=${match} onRound=${opening(RoundSheet)} /><//>`,
    round?.shots.length > 0 &&
      html`
        <${Card} title="This ${viewOf(match).roundWord.toLowerCase()}">
          <${ShotList} match=${match} round=${round} onShot=${opening(ShotSheet)} />
        <//>`,
    html`<${Warnings} match=${match} />`,
  ];
}
