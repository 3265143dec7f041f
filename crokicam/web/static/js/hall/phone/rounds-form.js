// Scoring at the table, a round at a time.

import { Button, Choice, Row, Stepper } from "../../parts/buttons.js";
import { Group, Labelled } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";
import { ShootOutChoice } from "./shoot-out.js";

const SIDES = [0, 1];
const TIED = "tied";
const HIGHEST_TALLY = 12;

/** `onRound(number, score)` enters a round, or with null takes it back. `onResult` gets the result's entry. */
export function RoundsForm({ fixture, scoring, onRound, onResult }) {
  const { rounds, is_decided: isDecided } = fixture;
  const word = scoring.round_word;
  const [winner, setWinner] = useState(null);
  const isLevel = fixture.needs_shoot_out;
  const send = (timeUp) => onResult({ kind: "rounds", rounds, time_up: timeUp, shoot_out: isLevel ? winner : null });
  const save = (score) => onRound(rounds.length + 1, score);
  return html`
    ${rounds.length > 0 && html`<${RoundsSoFar} fixture=${fixture} scoring=${scoring} />`}
    ${
      isDecided
        ? html`<${Button} kind="primary wide" onClick=${() => send(false)}>Send result<//>`
        : html`<${NextRound} key=${rounds.length} ...${{ fixture, scoring, save }} />`
    }
    ${
      rounds.length > 0 &&
      html`
        <${Row}>
          <${Button} onClick=${() => onRound(rounds.length, null)}>Take back ${word} ${rounds.length}<//>
          ${!isDecided && !isLevel && scoring.minutes > 0 && html`<${Button} onClick=${() => send(true)}>Time ran out after ${word} ${rounds.length}<//>`}
        <//>`
    }
    ${
      isLevel &&
      html`
        <details>
          <summary>Level, and no time to play on?</summary>
          <div class="fold">
            <${ShootOutChoice} ...${{ fixture, scoring }} value=${winner} onChange=${setWinner} />
            <${Button} kind="wide" disabled=${winner === null} onClick=${() => send(true)}>Send with the shoot-out<//>
          </div>
        </details>`
    }`;
}

const RoundsSoFar = ({ fixture: { rounds, names }, scoring }) => html`
  <div class="rounds">
    <table>
      <tr><th>${scoring.round_word}</th>${rounds.map((_, at) => html`<th>${at + 1}</th>`)}</tr>
      ${SIDES.map(
        (team) => html`
          <tr>
            <td><span class="name">${names[team]}</span></td>
            ${rounds.map(
              ({ awarded, twenties }) =>
                html`<td>${awarded[team]}${twenties?.[team] > 0 && html`<small>${scoring.tally_label} ${twenties[team]}</small>`}</td>`,
            )}
          </tr>`,
      )}
    </table>
  </div>`;

function NextRound({ fixture: { names, rounds }, scoring, save }) {
  const [winner, setWinner] = useState(null);
  const [tally, setTally] = useState([0, 0]);
  const [points, setPoints] = useState(0);
  const { tally_label: label, has_fixed_rounds: isFixed, most_for_round: most, round_word: word } = scoring;
  const [first, second] = SIDES.map((team) => ({ value: team, label: names[team] }));
  const options = isFixed ? [first, { value: TIED, label: "Tied" }, second] : [first, second];
  const won = isFixed ? most : points;
  const awarded = SIDES.map((team) => (winner === TIED ? most / 2 : won * (winner === team)));
  const count = (team) => (value) => setTally(SIDES.map((side) => (side === team ? value : tally[side])));
  return html`
    <${Group} label=${`Who won ${word} ${rounds.length + 1}?`}>
      <${Choice} options=${options} value=${winner} onChange=${setWinner} />
    <//>
    ${!isFixed && html`<${Counter} label=${`Points for the ${word}`} value=${points} most=${most} onChange=${setPoints} />`}
    ${
      label &&
      SIDES.map(
        (team) =>
          html`<${Counter} label=${`${label} for ${names[team]}`} value=${tally[team]} most=${HIGHEST_TALLY} onChange=${count(team)} />`,
      )
    }
    <${Button} kind="primary wide" disabled=${winner === null || !won}
      onClick=${() => save({ awarded, twenties: label ? tally : null })}>Save ${word} ${rounds.length + 1}<//>`;
}

const Counter = (stepper) => html`<${Labelled} label=${stepper.label}><${Stepper} ...${stepper} /><//>`;
