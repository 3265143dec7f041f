// Who plays on one side. Both a new match and a change of names use it.

import { html } from "../../ui.js";
import { PlayerFields } from "../players/picker.js";

/** A field for each of a side's players. `onChange` gets the side's names, and `taken` are the other side's. */
export function NameFields({ names, playerCount, taken, onChange }) {
  const labels = ["Name", "Partner"].slice(0, playerCount / 2);
  const shown = labels.map((_, place) => names[place] ?? "");
  return html`<${PlayerFields} labels=${labels} names=${shown} taken=${taken} onChange=${onChange} />`;
}

export const namesToSend = (players, playerCount) =>
  players.map((names) =>
    names
      .slice(0, playerCount / 2)
      .map((name) => name.trim())
      .filter(Boolean),
  );
