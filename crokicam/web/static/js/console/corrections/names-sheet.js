import { Button } from "../../parts/buttons.js";
import { Form, Submit } from "../../parts/fields.js";
import { Group } from "../../parts/layout.js";
import { SIDES } from "../../story.js";
import { html, useState } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { NameFields, namesToSend } from "../new-match/name-fields.js";
import { Sheet } from "../sheet.js";
import { hasCamera, replaced } from "../state.js";
import { coloursOf, recordColours, Swatches } from "./colours.js";

export function NamesSheet() {
  const { state, record, closeSheet } = useMatch();
  const { match, play } = state;
  const [players, setPlayers] = useState(match.teams.map((team) => team.players));
  const [colours, setColours] = useState(coloursOf(match));

  async function save() {
    if (!(await record({ type: "names", players: namesToSend(players, match.rules.players) }))) return;
    await recordColours(record, colours);
    closeSheet();
  }

  const side = (team) => html`
    <${Group} label=${play.names[team]}>
      <${NameFields} names=${players[team]} playerCount=${match.rules.players}
        onChange=${(names) => setPlayers(replaced(players, team, names))} />
      ${
        !hasCamera(state) &&
        html`<${Swatches} game=${match.game} colours=${colours} team=${team} onChange=${setColours} />`
      }
    <//>`;
  return html`
    <${Sheet} title="Names">
      <${Form} onSubmit=${save}>
        ${SIDES.map(side)}
        <${Button} icon="swap" onClick=${() => setPlayers([players[1], players[0]])}>Swap the names<//>
        <${Submit}>Save<//>
      <//>
    <//>`;
}
