// Correcting crokinole, and scoring it by hand.

import { Fact } from "../../console/corrections/choices.js";
import { useMatch } from "../../console/match-scope.js";
import { Button, Row } from "../../parts/buttons.js";
import { Group } from "../../parts/layout.js";
import { SIDES } from "../../story.js";
import { html } from "../../ui.js";
import { PhotoSheet } from "./photo-sheet.js";
import { RoundSheet } from "./round-sheet.js";
import { TwentiesCounters } from "./twenties.js";
import { FOULS, lookOf } from "./view.js";

export { AddPieceSheet, isInPlay, MENU, PieceSheet } from "./disc-sheets.js";
export { RoundSheet };

export const CORRECTION = "correct_shot";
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
const FOUL_OPTIONS = [
  { value: "none", label: "Fair shot" },
  ...Object.entries(FOULS).map(([value, label]) => ({ value, label })),
];

export const addShot = ({ apply }, placing) => apply({ type: "shot", ...placing });
export const endRound = ({ apply, state }) => apply({ type: "end_round", round: state.play.round });

export const ShotFacts = ({ shot, onChange }) => html`
  <${Fact} label="Foul" options=${FOUL_OPTIONS} value=${shot.foul ?? "none"} onChange=${(foul) => onChange({ foul })} />
  <${TwentiesCounters} label="20s from this shot" twenties=${shot.twenties} most=${MOST_TWENTIES}
    onChange=${(twenties) => onChange({ twenties })} />`;

/** Without a camera a round is scored at its end. Shots may be counted too, for the turn, the 20s and the overlay. */
export function QuickButtons({ isByHand }) {
  const { state, record, openSheet } = useMatch();
  if (!isByHand && !state.play.awaits_count) return null;
  const { match, play } = state;
  const team = play.turn?.team ?? 0;
  const shot = (label, facts) =>
    html`<${Button} look=${lookOf(match, team)} onClick=${() => record({ type: "shot", team, ...facts })}>${label}<//>`;
  const wholeRound = html`
    <${Row}>
      <${Button} kind="primary" icon="list" onClick=${() => openSheet(html`<${RoundSheet} />`)}>Score the round<//>
      <${Button} icon="camera" onClick=${() => openSheet(html`<${PhotoSheet} />`)}>From a photo<//>
    <//>`;
  if (play.awaits_count) return wholeRound;
  return html`
    ${wholeRound}
    <${Group} label="Or shot by shot, now for ${play.turn?.player ?? play.names[team]}">
      <${Row}>
        ${shot("Fair", {})}
        ${shot("20", { twenties: SIDES.map((side) => Number(side === team)) })}
        ${shot("Foul", { foul: "other" })}
      <//>
    <//>`;
}
