import { useMatch } from "../../console/match-scope.js";
import { replaced } from "../../console/state.js";
import { Stepper } from "../../parts/buttons.js";
import { Group, Labelled } from "../../parts/layout.js";
import { Named } from "../../parts/looks.js";
import { SIDES } from "../../story.js";
import { html } from "../../ui.js";
import { lookOf } from "./view.js";

/** Each side's 20s. `onChange` gets both. */
export function TwentiesCounters({ label, twenties, most, onChange }) {
  const { match } = useMatch().state;
  const counter = (team) => html`
    <${Labelled} label=${html`<${Named} look=${lookOf(match, team)} name=${match.names[team]} />`}>
      <${Stepper} label="20s for ${match.names[team]}" value=${twenties[team]} most=${most}
        onChange=${(count) => onChange(replaced(twenties, team, count))} />
    <//>`;
  return html`<${Group} label=${label}>${SIDES.map(counter)}<//>`;
}
