import { Choice } from "../../parts/buttons.js";
import { Group, Help } from "../../parts/layout.js";
import { html } from "../../ui.js";

/** What a knockout game that is level offers. `onChange` gets the side that won the shoot-out. */
export const ShootOutChoice = ({ fixture, scoring, value, onChange }) => html`
  <${Group} label="It is level. Play on, or say who won a shoot-out">
    <${Choice} options=${fixture.names.map((label, team) => ({ value: team, label }))} value=${value} onChange=${onChange} />
    <${Help}>${scoring.shoot_out}<//>
  <//>`;
