// How each game is shown, on every page. controls.js holds how each is corrected, which only the console loads.

import * as carrom from "./carrom/view.js";
import * as crokinole from "./crokinole/view.js";
import { drawnBoard } from "./drawn-board.js";

export const VIEWS = Object.fromEntries(
  Object.entries({ crokinole, carrom }).map(([game, view]) => [game, { ...view, ...drawnBoard(game) }]),
);
export const viewOf = (match) => VIEWS[match.game];
