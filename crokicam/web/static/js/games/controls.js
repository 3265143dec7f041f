// How each game is corrected and scored by hand. A game's controls.js exports:
//   CORRECTION, ShotFacts({shot, onChange})         the event that corrects a shot, and its part of that sheet
//   addShot(scope, placing), endRound(scope)        for a missed shot and a round's end; `scope` is from useMatch()
//   RoundSheet({id})                                a round's totals; with no id, the round in play
//   QuickButtons({isByHand})                        buttons on the play screen
//   MENU                                            its lines under More: {label, icon, Sheet}
// For taps on the board it may export PieceSheet({id}), AddPieceSheet({mm}), isInPlay(mm) and BOARD_HINT.
// If players choose their colours, it exports DISC_COLOURS.

import * as carrom from "./carrom/controls.js";
import * as crokinole from "./crokinole/controls.js";

const CONTROLS = { crokinole, carrom };
export const controlsOf = (match) => CONTROLS[match.game];
