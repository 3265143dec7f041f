// A result as on a paper card: each side's points and tally.

import { Field, Form, Submit } from "../../parts/fields.js";
import { html, useRef, useState } from "../../ui.js";
import { ShootOutChoice } from "./shoot-out.js";

const SIDES = [0, 1];
const NUMBER = { type: "number", inputmode: "numeric", min: 0, max: 200, onFocus: ({ target }) => target.select() };

const textsOf = (pair) => pair?.map(String) ?? ["", ""];
const withSide = (pair, team, text) => SIDES.map((side) => (side === team ? text : pair[side]));

/** `onSubmit` gets the result's entry. */
export function CardForm({ fixture, scoring, action, onSubmit }) {
  const known = fixture.status === "forfeited" ? null : fixture.result;
  const [points, setPoints] = useState(textsOf(known?.points));
  const [tally, setTally] = useState(textsOf(known?.twenties));
  const [shootOut, setShootOut] = useState(known?.shoot_out ?? null);
  const isLevel = scoring.needs_winner && points.every(Boolean) && Number(points[0]) === Number(points[1]);
  const hasTally = scoring.has_twenties && !scoring.counts_games;

  // The other side's points are filled in, but never over what was typed: a card that does not add up must be seen.
  const typed = useRef(new Set());
  function typePoints(team, text) {
    typed.current.add(team);
    const rest = scoring.shared_points - Number(text);
    const follows = scoring.shared_points && !typed.current.has(1 - team) && text !== "" && rest >= 0;
    setPoints(withSide(follows ? [String(rest), String(rest)] : points, team, text));
  }
  const submit = () =>
    onSubmit({
      kind: "card",
      points: points.map(Number),
      twenties: tally.some(Boolean) ? tally.map(Number) : null,
      shoot_out: isLevel ? shootOut : null,
    });

  return html`
    <${Form} onSubmit=${submit}>
      ${SIDES.map(
        (team) => html`
          <div class="card-line" role="group" aria-label=${fixture.names[team]}>
            <b>${fixture.names[team]}</b>
            <${Field} ...${NUMBER} required label=${scoring.counts_games ? "Games" : "Points"} value=${points[team]}
              onInput=${(text) => typePoints(team, text)} />
            ${
              hasTally &&
              html`<${Field} ...${NUMBER} label=${scoring.tally_label} value=${tally[team]}
                onInput=${(text) => setTally(withSide(tally, team, text))} />`
            }
          </div>`,
      )}
      ${isLevel && html`<${ShootOutChoice} ...${{ fixture, scoring }} value=${shootOut} onChange=${setShootOut} />`}
      <${Submit}>${action}<//>
    <//>`;
}
