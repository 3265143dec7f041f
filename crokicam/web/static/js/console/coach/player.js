// On a player's page: the kind of shot that costs them most, and its drill.

import { LinkButton } from "../../parts/buttons.js";
import { Card, Help } from "../../parts/layout.js";
import { counted } from "../../parts/words.js";
import { html } from "../../ui.js";
import { isInControl } from "../state.js";
import { useCoach } from "./use-coach.js";

export function CostliestShot({ state, player }) {
  const query = new URLSearchParams({ game: player.game });
  const { value } = useCoach(`/players/${encodeURIComponent(player.id)}/coach?${query}`, state.match.status);
  if (!value?.costliest && !value?.pending) return null;
  if (value.pending) {
    return html`<${Card} title="Coach"><${Help}>Working through ${counted(value.pending, "match")}…<//><//>`;
  }
  const { label, shots, rounds_lost: lost, drill, drill_title: drillTitle } = value.costliest;
  return html`
    <${Card} title="Coach" kind="costliest">
      <p class="finding">
        <b>Costs you most: ${label.toLowerCase()}</b>
        <small>
          Simulated. In ${counted(value.rounds, "round")}, ${shots} positions called for one, and those that went wrong
          ${" "}gave away ${lost.toFixed(1)} rounds’ worth of chances.
        </small>
      </p>
      ${
        drill &&
        isInControl(state) &&
        html`
          <${LinkButton} icon="target" href="#practice/${drill}/${encodeURIComponent(player.name)}">
            Go to the drill: ${drillTitle}
          <//>`
      }
    <//>`;
}
