// Picking players from those that the board knows. A new name makes a new player.

import { Field } from "../../parts/fields.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { nameKey } from "./words.js";

export const LONGEST_NAME = 60;
const MOST_OFFERED = 12;

// Someone who was added and has not played yet is about to.
const lastSeen = (player) => (player.last_played ? Date.parse(player.last_played) : Number.MAX_SAFE_INTEGER);

/** A field for each of `labels`, over one row of players to tap. `taken` are names that are in use elsewhere. */
export function PlayerFields({ labels, names, onChange, taken = [], placeholder = "Optional" }) {
  const players = useResource("/players").value?.players ?? [];
  const [typedIn, setTypedIn] = useState(null);
  const keys = names.map(nameKey);
  const put = (place, name) => onChange(names.map((old, index) => (index === place ? name : old)));

  // Half a name narrows the row to those whom it could mean.
  const isKnown = players.some(({ name }) => nameKey(name) === keys[typedIn]);
  const sought = typedIn === null || isKnown ? "" : (keys[typedIn] ?? "");
  const takenKeys = taken.map(nameKey);
  const offered = players
    .filter(({ name }) => nameKey(name).includes(sought) && !takenKeys.includes(nameKey(name)))
    .sort((one, other) => lastSeen(other) - lastSeen(one))
    .slice(0, MOST_OFFERED);

  function tap(name) {
    const chosenAt = keys.indexOf(nameKey(name));
    const freePlace = keys.includes("") ? keys.indexOf("") : keys.length - 1;
    if (chosenAt >= 0) put(chosenAt, "");
    else put(sought ? typedIn : freePlace, name);
    setTypedIn(null);
  }

  function typed(place, text) {
    setTypedIn(place);
    put(place, text);
  }

  const field = (label, place) => html`
    <${Field} label=${label} value=${names[place]} maxlength=${LONGEST_NAME} placeholder=${placeholder}
      autocomplete="off" autocapitalize="words" onInput=${(text) => typed(place, text)} />`;
  const offer = ({ id, name }) => html`
    <button key=${id} type="button" aria-pressed=${keys.includes(nameKey(name))} onClick=${() => tap(name)}>
      <span class="name">${name}</span>
    </button>`;
  return html`
    <div class="fields">${labels.map(field)}</div>
    ${
      players.length > 0 &&
      html`
        <div class="picker choice">
          ${offered.map(offer)}${offered.length === 0 && sought && html`<small>A new player</small>`}
        </div>`
    }`;
}

export const PlayerField = ({ label, value, onChange, ...rest }) =>
  html`<${PlayerFields} labels=${[label]} names=${[value]} onChange=${([name]) => onChange(name)} ...${rest} />`;
