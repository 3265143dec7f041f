// Correcting crokinole, and scoring it by hand.

import { record } from "../../console/session.js";
import { recording } from "../../console/sheet.js";
import { button, choice, group, labelled, named, row, stepper } from "../../console/widgets.js";
import { SIDES } from "../../story.js";
import { openPhoto, openRound } from "./round-sheets.js";
import { FOULS, lookOf } from "./view.js";

export { MENU, onEmpty, onPiece } from "./disc-sheets.js";
export { openRound };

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

export const addShot = (placing) => recording({ type: "shot", ...placing });
export const endRound = recording({ type: "end_round" });

export function shotCorrections({ match }, shot, correct) {
  const fouls = [
    { value: "none", label: "Fair shot" },
    ...Object.entries(FOULS).map(([value, label]) => ({ value, label })),
  ];
  const twenties = (team) => {
    const setTo = (count) => correct({ twenties: shot.twenties.map((old, side) => (side === team ? count : old)) })();
    return labelled(
      named(lookOf(match, team), match.names[team]),
      stepper(`20s for ${match.names[team]}`, shot.twenties[team], setTo, MOST_TWENTIES),
    );
  };
  return [
    group(
      "Foul",
      choice(fouls, shot.foul ?? "none", (foul) => correct({ foul })()),
    ),
    group("20s from this shot", SIDES.map(twenties)),
  ];
}

/** Without a camera a round is scored at its end. Shots may be counted too, for the turn, the 20s and the overlay. */
export function quickButtons(state, isByHand) {
  if (!isByHand) return null;
  const team = state.play.turn?.team ?? 0;
  const shot = (facts) => () => record({ type: "shot", team, ...facts });
  const look = lookOf(state.match, team);
  return [
    row(
      button("Score the round", () => openRound(), { kind: "primary", icon: "list" }),
      button("From a photo", openPhoto, { icon: "camera" }),
    ),
    group(
      `Or shot by shot, now for ${state.play.turn?.player ?? state.play.names[team]}`,
      row(
        button("Fair", shot({}), { look }),
        button("20", shot({ twenties: SIDES.map((side) => Number(side === team)) }), { look }),
        button("Foul", shot({ foul: "other" }), { look }),
      ),
    ),
  ];
}
