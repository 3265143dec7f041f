// Players: the list, or the one that the address names, as #players/ID or #players/ID/GAME.

import { html } from "../../ui.js";
import { PlayerList } from "./list.js";
import { PlayerPage } from "./page.js";

export function PlayersScreen({ state, argument }) {
  const [id, game] = argument.split("/");
  return id
    ? html`<${PlayerPage} state=${state} id=${id} firstGame=${game} />`
    : html`<${PlayerList} state=${state} />`;
}
