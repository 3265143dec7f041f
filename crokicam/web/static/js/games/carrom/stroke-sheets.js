// One stroke: what fell, what left the board, and whether a foul was called.

import { useMatch } from "../../console/match-scope.js";
import { Sheet } from "../../console/sheet.js";
import { Button, Choice, Stepper, Toggle } from "../../parts/buttons.js";
import { Group, Labelled } from "../../parts/layout.js";
import { Named } from "../../parts/looks.js";
import { capitalised } from "../../story.js";
import { html, useState } from "../../ui.js";
import { COINS_EACH, LOOKS } from "./view.js";

const MOST = { white: COINS_EACH, black: COINS_EACH, queen: 1, striker: 1 };
const OFF_BOARD = [
  { value: "", label: "Nothing" },
  ...Object.keys(MOST).map((value) => ({ value, label: capitalised(value) })),
];

/** `onChange` gets the fact that changed. */
function Pieces({ stroke, isQueenDown, onChange }) {
  const { pocketed, off_board: offBoard } = stroke;
  // The order is kept, since the first coin to fall may settle the colours.
  function counter([kind, most]) {
    const count = pocketed.filter((each) => each === kind).length;
    const fewer = pocketed.filter((_, index) => index !== pocketed.lastIndexOf(kind));
    return html`
      <${Labelled} label=${html`<${Named} look=${LOOKS[kind]} name=${capitalised(kind)} />`}>
        <${Stepper} label="Pocketed: ${kind}" value=${count} most=${kind === "queen" && isQueenDown ? 0 : most}
          onChange=${(wanted) => onChange({ pocketed: wanted > count ? [...pocketed, kind] : fewer })} />
      <//>`;
  }
  return html`
    <${Group} label="Pocketed">${Object.entries(MOST).map(counter)}<//>
    <details open=${offBoard.length > 0}>
      <summary>Something left the board</summary>
      <${Group} label="Off the board">
        <${Choice} options=${OFF_BOARD} value=${offBoard[0] ?? ""}
          onChange=${(kind) => onChange({ off_board: kind ? [kind] : [] })} />
      <//>
    </details>`;
}

export function WhatFellSheet({ shot }) {
  const { apply } = useMatch();
  const [facts, setFacts] = useState({ pocketed: shot.pocketed, off_board: shot.off_board });
  return html`
    <${Sheet} title="What fell?">
      <${Pieces} stroke=${facts} onChange=${(changes) => setFacts({ ...facts, ...changes })} />
      <${Button} kind="primary" onClick=${() => apply({ type: "correct_stroke", shot: shot.id, ...facts })}>Save<//>
    <//>`;
}

/** `placing` is the stroke's `team`, and for a missed one its `round` or the stroke that it came `before`. */
export function AddStrokeSheet({ placing }) {
  const { state, isLive, apply } = useMatch();
  const { play } = state;
  const [stroke, setStroke] = useState({ type: "stroke", pocketed: [], off_board: [], foul: null, ...placing });
  const edit = (changes) => setStroke({ ...stroke, ...changes });
  const isQueenDown = isLive && !placing.before && play.open && play.queen.state !== "up";
  const isBreak = isLive && !placing.before && play.break_tries_left !== null;
  const missedBreak = html`
    <${Toggle} label="The break touched no coin" value=${stroke.touched === false}
      onChange=${(isOn) => edit({ touched: !isOn })} />`;
  return html`
    <${Sheet} title="${play.names[stroke.team]}’s stroke">
      <${Pieces} stroke=${stroke} isQueenDown=${isQueenDown} onChange=${edit} />
      <${Toggle} label="A foul was called" note="Such as touching a coin" value=${Boolean(stroke.foul)}
        onChange=${(isOn) => edit({ foul: isOn ? "other" : null })} />
      ${isBreak && missedBreak}
      <${Button} kind="primary" onClick=${() => apply(stroke)}>Add the stroke<//>
    <//>`;
}
