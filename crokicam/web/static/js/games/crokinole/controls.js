// Correcting crokinole, and scoring it by hand.

import { useMatch } from "../../console/match-scope.js";
import { Button, Row } from "../../parts/buttons.js";
import { Group } from "../../parts/layout.js";
import { SIDES } from "../../story.js";
import { html } from "../../ui.js";
import { TwentiesCounters } from "./twenties.js";

export { AddPieceSheet, isInPlay, MENU, PieceSheet } from "./disc-sheets.js";
export { PhotoSheet } from "./photo-sheet.js";
export { RoundSheet } from "./round-sheet.js";

export const CORRECTION = "correct_shot";
export const ENDS_AS_IT_LIES = true;
export const BOARD_HINT = "To change a disc, tap it on the board. To add one, tap where it lies.";
export const DISC_COLOURS = [
  { name: "natural", rgb: [226, 196, 148] },
  { name: "black", rgb: [32, 30, 30] },
  { name: "red", rgb: [200, 44, 38] },
  { name: "blue", rgb: [36, 88, 190] },
  { name: "green", rgb: [34, 128, 74] },
  { name: "yellow", rgb: [240, 204, 50] },
  { name: "white", rgb: [244, 244, 240] },
];
// More in one shot has never been seen.
const MOST_TWENTIES = 3;

export const addShot = ({ apply }, placing) => apply({ type: "shot", ...placing });

export function UsualFixes({ shot, onChange }) {
  const hasTwenty = shot.twenties[shot.team] > 0;
  const twenties = shot.twenties.map((count, team) => (team === shot.team ? Number(!hasTwenty) : count));
  // A foul scores no 20, so one that was a 20 was also fair.
  const twenty = shot.foul ? { twenties, foul: "none" } : { twenties };
  return html`
    <${Button} kind="item" icon=${shot.foul ? "check" : "warning"}
      onClick=${() => onChange({ foul: shot.foul ? "none" : "other" })}>
      ${shot.foul ? "It was a fair shot" : "It was a foul"}
    <//>
    <${Button} kind="item" icon="target" onClick=${() => onChange(twenty)}>
      ${hasTwenty ? "It was not a 20" : "It was a 20"}
    <//>`;
}

export const RareFixes = ({ shot, onChange }) => html`
  <${TwentiesCounters} label="20s from this shot" twenties=${shot.twenties} most=${MOST_TWENTIES}
    onChange=${(twenties) => onChange({ twenties })} />`;

/** These keep the turn, the 20s and the discs left. The discs on the board are counted at the round's end. */
export function ShotButtons() {
  const { state, record } = useMatch();
  const { play } = state;
  const team = play.turn?.team ?? 0;
  const shot = (label, facts) =>
    html`<${Button} onClick=${() => record({ type: "shot", team, ...facts })}>${label}<//>`;
  return html`
    <${Group} label="${play.turn?.player ?? play.names[team]}’s shot was">
      <${Row}>
        ${shot("Fair", {})}
        ${shot("20", { twenties: SIDES.map((side) => Number(side === team)) })}
        ${shot("Foul", { foul: "other" })}
      <//>
    <//>`;
}
