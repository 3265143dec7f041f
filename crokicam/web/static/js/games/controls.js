import * as carrom from "./carrom/controls.js";
import * as crokinole from "./crokinole/controls.js";

const CONTROLS = { crokinole, carrom };
export const controlsOf = (match) => CONTROLS[match.game];
