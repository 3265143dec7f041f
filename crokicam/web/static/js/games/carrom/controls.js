// Correcting carrom, and scoring it by hand.

import { useMatch } from "../../console/match-scope.js";
import { Button, Row } from "../../parts/buttons.js";
import { Group } from "../../parts/layout.js";
import { capitalised, SIDES } from "../../story.js";
import { html } from "../../ui.js";
import { ColoursSheet, PhotoSheet, RoundSheet } from "./board-sheets.js";
import { AddStrokeSheet } from "./stroke-sheets.js";
import { currentLook, LOOKS } from "./view.js";

export { StrokeFacts as ShotFacts } from "./stroke-sheets.js";
export { RoundSheet };

export const CORRECTION = "correct_stroke";
export const MENU = [{ label: "Change who plays white", icon: "board", Sheet: ColoursSheet }];

export const addShot = ({ openSheet }, placing) => openSheet(html`<${AddStrokeSheet} placing=${placing} />`);
export const endRound = ({ openSheet, state }) => openSheet(html`<${RoundSheet} id=${state.play.round} />`);

export function QuickButtons({ isByHand }) {
  const { state, openSheet } = useMatch();
  const wholeBoard = html`
    <${Row}>
      <${Button} icon="list" onClick=${() => openSheet(html`<${RoundSheet} />`)}>Score the board<//>
      <${Button} icon="camera" onClick=${() => openSheet(html`<${PhotoSheet} />`)}>From a photo<//>
    <//>`;
  return [
    isByHand && html`<${WhatFell} />`,
    state.match.status === "playing" && html`<${Row}>${SIDES.map((team) => html`<${FoulButton} team=${team} />`)}<//>`,
    isByHand && wholeBoard,
  ];
}

function WhatFell() {
  const scope = useMatch();
  const { play } = scope.state;
  const team = play.turn?.team ?? 0;
  const stroke = (pocketed) => scope.record({ type: "stroke", team, pocketed });
  const isDown = (kind) => kind === "queen" && play.open && play.queen.state !== "up";
  const fell = (kind) =>
    html`<${Button} look=${LOOKS[kind]} disabled=${isDown(kind)} onClick=${() => stroke([kind])}>${capitalised(kind)}<//>`;
  return html`
    <${Group} label="What did ${play.turn?.player ?? play.names[team]} pocket?">
      <${Row}>${["white", "black", "queen"].map(fell)}<//>
      <${Row}>
        <${Button} kind="primary" onClick=${() => stroke([])}>Nothing<//>
        ${fell("striker")}
        <${Button} onClick=${() => addShot(scope, { team })}>Several<//>
      <//>
    <//>`;
}

/**
 * A foul belongs to that side's stroke just played. Failing that it is a turn of its own, such as touching a coin
 * while placing the striker.
 */
function FoulButton({ team }) {
  const { state, record } = useMatch();
  const { play } = state;
  const isOnLast = play.open && play.last?.team === team && !play.last.foul;
  const event = isOnLast ? { type: CORRECTION, shot: play.last.id } : { type: "stroke", team };
  return html`
    <${Button} look=${currentLook(state, team)} onClick=${() => record({ ...event, foul: "other" })}>
      Foul: ${play.names[team]}
    <//>`;
}
