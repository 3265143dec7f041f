// Putting right who played, and in which colour.

import { Button } from "../../parts/buttons.js";
import { Form, Submit } from "../../parts/fields.js";
import { Help } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { NameFields, namesToSend } from "../new-match/name-fields.js";
import { Sheet } from "../sheet.js";
import { hasCamera } from "../state.js";
import { coloursOf, Swatches } from "./colours.js";

const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export function NamesSheet() {
  const { state, record, closeSheet } = useMatch();
  const { match } = state;
  const [before] = useState({ players: match.teams.map((team) => team.players), colours: coloursOf(match) });
  const [players, setPlayers] = useState(before.players);
  const [colours, setColours] = useState(before.colours);
  const hasColours = colours.every(Boolean);

  async function save() {
    const names = namesToSend(players, match.rules.players);
    if (!isSame(names, before.players) && !(await record({ type: "names", players: names }))) return;
    // The board takes two colours that have changed places for a swap, and moves the discs with them.
    if (!isSame(colours, before.colours) && !(await record({ type: "colours", colours }))) return;
    closeSheet();
  }

  const labelOf = (team) => (colours[team] ? `Playing ${colours[team].name}` : ["First side", "Second side"][team]);
  const swatches = (team) =>
    !hasCamera(state) &&
    html`<${Swatches} game=${match.game} colours=${colours} team=${team} onChange=${setColours} />`;
  const swap = hasColours
    ? html`
      <${Button} icon="swap" onClick=${() => setColours([colours[1], colours[0]])}>Swap the colours<//>
      <${Help}>Discs that were seen go with their colour. What was typed in stays with the name.<//>`
    : html`<${Button} icon="swap" onClick=${() => setPlayers([players[1], players[0]])}>Swap the names<//>`;
  return html`
    <${Sheet} title="Names and colours">
      <${Form} onSubmit=${save}>
        <${NameFields} ...${{ players, labelOf }} playerCount=${match.rules.players} under=${swatches} onChange=${setPlayers} />
        ${swap}<${Submit}>Save<//>
      <//>
    <//>`;
}
