// Who plays on one side. Both a new match and a change of names use it.

import { Field } from "../../parts/fields.js";
import { html } from "../../ui.js";

const LONGEST_NAME = 60;

/** A field for each of a side's players. `onChange` gets the side's names. */
export function NameFields({ names, playerCount, onChange }) {
  const shown = Array.from({ length: playerCount / 2 }, (_, place) => names[place] ?? "");
  const field = (name, place) => html`
    <${Field} label=${place ? "Partner" : "Name"} value=${name} maxlength=${LONGEST_NAME} placeholder="Optional"
      autocomplete="off" autocapitalize="words"
      onInput=${(typed) => onChange(shown.map((old, index) => (index === place ? typed : old)))} />`;
  return html`<div class="fields">${shown.map(field)}</div>`;
}

export const namesToSend = (players, playerCount) =>
  players.map((names) =>
    names
      .slice(0, playerCount / 2)
      .map((name) => name.trim())
      .filter(Boolean),
  );
