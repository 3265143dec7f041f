// How each game is corrected and scored by hand. A game's controls.js exports:
//   CORRECTION                       the type of the event that corrects a shot
//   UsualFixes({shot, onChange})     its buttons under Fix call
//   addShot(scope, placing)          adds a missed shot; `scope` is from useMatch()
//   ShotButtons(), PhotoSheet()      for scoring shot by shot, and from a photo
//   RoundSheet({id, game})           a round's totals; with no id, the round in play or another of that game
//   MENU                             its lines under More: {label, icon, Sheet, needsPlay}
// It may export RareFixes({shot, onChange}), and ENDS_AS_IT_LIES if an unfinished round can be scored as it stands.
// For taps on the board it may export PieceSheet({id}), AddPieceSheet({mm}), isInPlay(mm) and BOARD_HINT.
// If players choose their colours, it exports DISC_COLOURS.

import * as carrom from "./carrom/controls.js";
import * as crokinole from "./crokinole/controls.js";

const CONTROLS = { crokinole, carrom };
export const controlsOf = (match) => CONTROLS[match.game];
