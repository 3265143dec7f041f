// A whole round at once: its discs counted by value, or just its totals.

import { useMatch } from "../../console/match-scope.js";
import { roundLabel } from "../../console/score-card.js";
import { Sheet } from "../../console/sheet.js";
import { replaced } from "../../console/state.js";
import { Button, Stepper } from "../../parts/buttons.js";
import { Form, NumberField, Submit } from "../../parts/fields.js";
import { Waiting } from "../../parts/layout.js";
import { Named } from "../../parts/looks.js";
import { useResource } from "../../parts/use-resource.js";
import { SIDES } from "../../story.js";
import { html, useState } from "../../ui.js";
import { TwentiesCounters } from "./twenties.js";
import { lookOf, shotsEach } from "./view.js";

const VALUES = [20, 15, 10, 5];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const pointsOf = (counts) => sum(counts.map((count, index) => count * VALUES[index]));

/** With no `id`, the round in play. Disc counts are shown only where the discs are known. */
export function RoundSheet({ id }) {
  const { state, apply } = useMatch();
  const { match, play } = state;
  // As it was when the sheet opened: if another phone scores the round meanwhile, the board says so.
  const [round] = useState(match.rounds.find((each) => each.id === (id ?? (play.open && play.round))));
  const [title] = useState(`Round ${roundLabel(match, round?.id)}`);
  const isCountable = !round?.complete || round.discs_known;
  const [typed, setTyped] = useState(isCountable ? null : { points: round.points, twenties: round.twenties });
  const isOnShow = !round || (round.id === play.round && !state.moment);
  const end = useResource(isCountable && !isOnShow ? `/matches/${match.id}/moment?round=${round.id}` : null);
  const save = (totals) => apply({ type: "totals", round: round?.id, ...totals });

  if (typed) return html`<${Sheet} title="${title}: the totals"><${Totals} start=${typed} onSave=${save} /><//>`;
  const discs = round ? (isOnShow ? play : end.value?.play)?.discs : [];
  const counts = html`<${Counts} round=${round} discs=${discs} onSave=${save} onType=${setTyped} />`;
  return html`<${Sheet} title="${title}: count the discs">${discs ? counts : html`<${Waiting} resource=${end} />`}<//>`;
}

function Counts({ round, discs, onSave, onType }) {
  const { match } = useMatch().state;
  const inRing = (team, value) => discs.filter((disc) => disc.team === team && disc.points === value).length;
  const [counts, setCounts] = useState(() =>
    SIDES.map((team) => VALUES.map((value) => (value === 20 ? (round?.twenties[team] ?? 0) : inRing(team, value)))),
  );
  const totals = { points: counts.map(pointsOf), twenties: counts.map(([twenties]) => twenties) };
  const counter = (team, index) => html`
    <${Stepper} label="${VALUES[index]}s for ${match.names[team]}" value=${counts[team][index]}
      most=${counts[team][index] + shotsEach(match.rules) - sum(counts[team])}
      onChange=${(count) => setCounts(replaced(counts, team, replaced(counts[team], index, count)))} />`;
  return html`
    <div class="counts">
      <span />${SIDES.map((team) => html`<${Named} look=${lookOf(match, team)} name=${match.names[team]} />`)}
      ${VALUES.map((value, index) => html`<b>${value}s</b>${SIDES.map((team) => counter(team, index))}`)}
      <span />${totals.points.map((total) => html`<output class="sum">${total}</output>`)}
    </div>
    <${Button} kind="primary" onClick=${() => onSave(totals)}>Save the round<//>
    <${Button} kind="plain" onClick=${() => onType(totals)}>Type the totals instead<//>`;
}

function Totals({ start, onSave }) {
  const { match } = useMatch().state;
  const [points, setPoints] = useState(start.points);
  const [twenties, setTwenties] = useState(start.twenties);
  const most = shotsEach(match.rules);
  const field = (team) => html`
    <${NumberField} label="Points for ${match.names[team]}" value=${points[team]} step="5"
      min=${20 * twenties[team]} max=${20 * most} onInput=${(text) => setPoints(replaced(points, team, text))} />`;
  return html`
    <${Form} onSubmit=${() => onSave({ points: points.map(Number), twenties })}>
      <div class="fields">${SIDES.map(field)}</div>
      <${TwentiesCounters} label="20s, which those points include" twenties=${twenties} most=${most}
        onChange=${setTwenties} />
      <${Submit}>Save the round<//>
    <//>`;
}
