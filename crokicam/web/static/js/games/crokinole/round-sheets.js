// A whole round at once: counted by hand, or from a photo.

import { PhotoButton } from "../../console/corrections/photo-button.js";
import { useMatch } from "../../console/match-scope.js";
import { Sheet } from "../../console/sheet.js";
import { replaced } from "../../console/state.js";
import { Button, Stepper } from "../../parts/buttons.js";
import { Group, Help, Labelled } from "../../parts/layout.js";
import { Named } from "../../parts/looks.js";
import { roundNumber, SIDES } from "../../story.js";
import { html, useState } from "../../ui.js";
import { lookOf, shotsEach } from "./view.js";

const VALUES = [20, 15, 10, 5];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const openRoundId = ({ play }) => (play.open ? play.round : undefined);
const SideName = ({ match, team }) => html`<${Named} look=${lookOf(match, team)} name=${match.names[team]} />`;

/** How many discs of each value a side has. Of a round known only by its totals, the fewest that give them. */
function countsOf({ match, play }, id, team) {
  const round = match.rounds.find((each) => each.id === id);
  const twenties = round?.twenties[team] ?? 0;
  let rest = (round?.points[team] ?? 0) - 20 * twenties;
  const discs = id === play.round ? play.discs.filter((disc) => disc.team === team) : [];
  const isKnown = sum(discs.map(({ points }) => points)) === rest;
  const inRings = VALUES.slice(1).map((value) => {
    const count = isKnown ? discs.filter(({ points }) => points === value).length : Math.floor(rest / value);
    rest -= count * value;
    return count;
  });
  return [twenties, ...inRings];
}

/** With no `id`, the round in play. */
export function RoundSheet({ id: given }) {
  const { state, apply } = useMatch();
  const { match } = state;
  const [id] = useState(given ?? openRoundId(state));
  const [counts, setCounts] = useState(() => SIDES.map((team) => countsOf(state, id, team)));
  const points = counts.map((side) => sum(side.map((count, index) => count * VALUES[index])));
  const isStored = match.rounds.some((round) => round.id === id);
  const save = () =>
    apply({ type: "totals", round: isStored ? id : undefined, points, twenties: counts.map(([twenties]) => twenties) });

  const counter = (team, index) => html`
    <${Stepper} label="${VALUES[index]}s for ${match.names[team]}" value=${counts[team][index]}
      most=${counts[team][index] + shotsEach(match.rules) - sum(counts[team])}
      onChange=${(count) => setCounts(replaced(counts, team, replaced(counts[team], index, count)))} />`;
  return html`
    <${Sheet} title="Round ${roundNumber(match, id)}: count the discs">
      <div class="counts">
        <span />${SIDES.map((team) => html`<${SideName} match=${match} team=${team} />`)}
        ${VALUES.map((value, index) => html`<b>${value}s</b>${SIDES.map((team) => counter(team, index))}`)}
        <span />${points.map((total) => html`<output class="sum">${total}</output>`)}
      </div>
      <${Button} kind="primary" onClick=${save}>Save the round<//>
    <//>`;
}

/** Each side's 20s. `onChange` gets both. */
export function TwentiesCounters({ label, twenties, most, onChange }) {
  const { match } = useMatch().state;
  const counter = (team) => html`
    <${Labelled} label=${html`<${SideName} match=${match} team=${team} />`}>
      <${Stepper} label="20s for ${match.names[team]}" value=${twenties[team]} most=${most}
        onChange=${(count) => onChange(replaced(twenties, team, count))} />
    <//>`;
  return html`<${Group} label=${label}>${SIDES.map(counter)}<//>`;
}

export function PhotoSheet() {
  const { state } = useMatch();
  const [twenties, setTwenties] = useState(state.play.open ? state.play.twenties : [0, 0]);
  return html`
    <${Sheet} title="Score the round from a photo">
      <${TwentiesCounters} label="20s already lifted out" twenties=${twenties} most=${shotsEach(state.match.rules)}
        onChange=${setTwenties} />
      <${Help}>Hold the phone over the board with the whole outer line in view, before anyone moves a disc.<//>
      <${PhotoButton} facts=${{ twenties_0: twenties[0], twenties_1: twenties[1] }} />
    <//>`;
}
