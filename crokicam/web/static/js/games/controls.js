// How each game is corrected and scored by hand. A game's controls.js exports:
//   CORRECTION, shotCorrections(state, shot, correct)   the event that corrects a shot, and its part of that sheet
//   addShot({team, before}), endRound, openRound(id)    handlers for a missed shot and a round's end or totals
//   quickButtons(state, isByHand)                       buttons on the play screen
// and may export onPiece(piece) and onEmpty(mm) for taps on the diagram, BOARD_HINT, DISC_COLOURS and MENU.

import * as carrom from "./carrom/controls.js";
import * as crokinole from "./crokinole/controls.js";

const CONTROLS = { crokinole, carrom };
export const controlsOf = (match) => CONTROLS[match.game];
