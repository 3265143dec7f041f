// Who plays on each side. A new match, a change of names and the claiming of a match all use it.

import { Form, Submit } from "../../parts/fields.js";
import { Group } from "../../parts/layout.js";
import { SIDES } from "../../story.js";
import { html, useState } from "../../ui.js";
import { PlayerFields } from "../players/picker.js";
import { replaced } from "../state.js";

/** A group of fields for each side. `players` holds both sides' names, and `under(team)` may add to a group. */
export function NameFields({ players, playerCount, labelOf, under, onChange }) {
  const labels = ["Name", "Partner"].slice(0, playerCount / 2);
  const side = (team) => html`
    <${Group} label=${labelOf(team)}>
      <${PlayerFields} labels=${labels} names=${labels.map((_, place) => players[team][place] ?? "")}
        taken=${players[1 - team]} onChange=${(names) => onChange(replaced(players, team, names))} />
      ${under?.(team)}
    <//>`;
  return SIDES.map(side);
}

/** The names of a stored match, to fill in. `onSave` gets the event that sets them. */
export function NamesForm({ match, playerCount, labelOf, onSave }) {
  const [players, setPlayers] = useState(match.teams.map((team) => team.players));
  return html`
    <${Form} onSubmit=${() => onSave({ type: "names", players: namesToSend(players, playerCount) })}>
      <${NameFields} ...${{ players, playerCount, labelOf }} onChange=${setPlayers} />
      <${Submit}>Save<//>
    <//>`;
}

export const namesToSend = (players, playerCount) =>
  players.map((names) =>
    names
      .slice(0, playerCount / 2)
      .map((name) => name.trim())
      .filter(Boolean),
  );
