// How each game is shown, on every page. controls.js holds how each is corrected, which only the console loads.

import * as carrom from "./carrom/view.js";
import * as crokinole from "./crokinole/view.js";

export const VIEWS = { crokinole, carrom };
export const viewOf = (match) => VIEWS[match.game];
