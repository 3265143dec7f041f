// Players: the list, or the one that the address names.

import { html } from "../../ui.js";
import { PlayerList } from "./list.js";
import { PlayerPage } from "./page.js";

export const PlayersScreen = ({ state, argument }) =>
  argument ? html`<${PlayerPage} state=${state} id=${argument} />` : html`<${PlayerList} state=${state} />`;
