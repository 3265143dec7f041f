// The colours of the sides' discs, as the players choose them.

import { controlsOf } from "../../games/controls.js";
import { Icon } from "../../parts/icon.js";
import { paint } from "../../parts/looks.js";
import { capitalised } from "../../story.js";
import { html } from "../../ui.js";

export const coloursOf = (match) => match.teams.map(({ colour, rgb }) => rgb && { name: colour, rgb });

/** Both sides' colours once `team` has picked one. If that was the other side's, the two change places. */
function afterPicking(colours, team, picked) {
  const isTaken = colours[1 - team]?.name === picked.name;
  return colours.map((colour, side) => {
    if (side === team) return picked;
    return isTaken ? colours[team] : colour;
  });
}

/** One side's choice of colour. `onChange` gets both sides'. Nothing for a game whose colours are fixed. */
export function Swatches({ game, colours, team, onChange }) {
  const { DISC_COLOURS } = controlsOf({ game });
  if (!DISC_COLOURS) return null;

  function swatch(colour) {
    const isChosen = colour.name === colours[team]?.name;
    return html`
      <button type="button" style=${paint(colour)} aria-pressed=${isChosen} aria-label=${capitalised(colour.name)}
        title=${colour.name} onClick=${() => isChosen || onChange(afterPicking(colours, team, colour))}>
        ${isChosen && html`<${Icon} name="check" />`}
      </button>`;
  }
  return html`<div class="swatches" role="group" aria-label="Disc colour">${DISC_COLOURS.map(swatch)}</div>`;
}
