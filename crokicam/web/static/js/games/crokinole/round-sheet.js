// A whole round at once: its discs counted by value, or just its totals.

import { useMatch } from "../../console/match-scope.js";
import { roundLabel } from "../../console/score-card.js";
import { Sheet } from "../../console/sheet.js";
import { replaced } from "../../console/state.js";
import { useHabit } from "../../memory.js";
import { Button, Choice, Stepper } from "../../parts/buttons.js";
import { Form, NumberField, Submit } from "../../parts/fields.js";
import { Waiting } from "../../parts/layout.js";
import { Named } from "../../parts/looks.js";
import { useResource } from "../../parts/use-resource.js";
import { SIDES } from "../../story.js";
import { html, useState } from "../../ui.js";
import { TwentiesCounters } from "./twenties.js";
import { lookOf, shotsEach } from "./view.js";

const VALUES = [20, 15, 10, 5];
const WAYS = [
  { value: false, label: "Count the discs" },
  { value: true, label: "Type the totals" },
];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const totalsOf = (counts) => ({
  points: counts.map((own) => sum(own.map((count, index) => count * VALUES[index]))),
  twenties: counts.map(([twenties]) => twenties),
});

// What was entered and not saved. It is there again if the sheet is closed and reopened before the match changes.
let unsaved = {};

function useDraft(key) {
  const [draft, setDraft] = useState(unsaved.key === key ? unsaved : { key });
  function change(changes) {
    unsaved = { ...draft, ...changes };
    setDraft(unsaved);
  }
  return [draft, change];
}

/** With no `id`, the round in play. `game` names a game that a correction has left unfinished. */
export function RoundSheet({ id, game }) {
  const { state, apply } = useMatch();
  const { match, play } = state;
  // As it was when the sheet opened: if another phone scores the round meanwhile, the board says so.
  const [round] = useState(match.rounds.find((each) => !game && each.id === (id ?? (play.open && play.round))));
  const [title] = useState(game ? `Another round of game ${game}` : `Round ${roundLabel(match, round?.id)}`);
  const [draft, change] = useDraft(`${match.id} ${play.version} ${round?.id} ${game}`);
  const [prefersTotals, setPrefersTotals] = useHabit("totals");
  const isCountable = !round?.complete || round.discs_known;
  const isOnShow = !round || (round.id === play.round && !state.moment);
  const end = useResource(isCountable && !isOnShow ? `/matches/${match.id}/moment?round=${round.id}` : null);
  const save = (totals) => apply({ type: "totals", round: round?.id, game, ...totals });

  const discs = round ? (isOnShow ? play : end.value?.play)?.discs : [];
  if (isCountable && !discs) return html`<${Sheet} title=${title}><${Waiting} resource=${end} /><//>`;
  const counts = isCountable && (draft.counts ?? countsOf(discs, round));
  const known = counts ? totalsOf(counts) : round;
  // A field that held 0 would turn a typed 35 into 035.
  const blank = {
    points: known.points.map((points) => points || (round?.complete ? 0 : "")),
    twenties: known.twenties,
  };
  const entry =
    counts && !prefersTotals
      ? html`<${Counts} counts=${counts} onChange=${(next) => change({ counts: next, typed: null })} onSave=${save} />`
      : html`<${Totals} typed=${draft.typed ?? blank} onChange=${(typed) => change({ typed })} onSave=${save} />`;
  return html`
    <${Sheet} title=${title}>
      ${counts && html`<${Choice} options=${WAYS} value=${prefersTotals} onChange=${setPrefersTotals} />`}
      <div class="entry">${entry}</div>
    <//>`;
}

function countsOf(discs, round) {
  const inRing = (team, value) => discs.filter((disc) => disc.team === team && disc.points === value).length;
  return SIDES.map((team) =>
    VALUES.map((value) => (value === 20 ? (round?.twenties[team] ?? 0) : inRing(team, value))),
  );
}

function Counts({ counts, onChange, onSave }) {
  const { match } = useMatch().state;
  const totals = totalsOf(counts);
  const counter = (team, index) => html`
    <${Stepper} label="${VALUES[index]}s for ${match.names[team]}" value=${counts[team][index]}
      most=${counts[team][index] + shotsEach(match.rules) - sum(counts[team])}
      onChange=${(count) => onChange(replaced(counts, team, replaced(counts[team], index, count)))} />`;
  return html`
    <div class="counts">
      <span />${SIDES.map((team) => html`<${Named} look=${lookOf(match, team)} name=${match.names[team]} />`)}
      ${VALUES.map((value, index) => html`<b>${value}s</b>${SIDES.map((team) => counter(team, index))}`)}
      <span />${totals.points.map((total) => html`<output class="sum">${total}</output>`)}
    </div>
    <${Button} kind="primary wide" onClick=${() => onSave(totals)}>Save the round<//>`;
}

function Totals({ typed, onChange, onSave }) {
  const { match } = useMatch().state;
  const { points, twenties } = typed;
  const most = shotsEach(match.rules);
  const field = (team) => html`
    <${NumberField} label="Points for ${match.names[team]}" value=${points[team]} step="5" inputmode="numeric"
      min=${20 * twenties[team]} max=${20 * most}
      onInput=${(text) => onChange({ twenties, points: replaced(points, team, text) })} />`;
  return html`
    <${Form} onSubmit=${() => onSave({ points: points.map(Number), twenties })}>
      <div class="fields totals">${SIDES.map(field)}</div>
      <${TwentiesCounters} label="20s, which those points include" twenties=${twenties} most=${most}
        onChange=${(next) => onChange({ points, twenties: next })} />
      <${Submit}>Save the round<//>
    <//>`;
}
