// One stroke: what fell, what left the board, and whether a foul was called.

import { useMatch } from "../../console/match-scope.js";
import { Sheet } from "../../console/sheet.js";
import { sideOptions } from "../../console/state.js";
import { Button, Choice, Stepper } from "../../parts/buttons.js";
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
const CALLED = [
  { value: "none", label: "No" },
  { value: "other", label: "Yes" },
];

/** `onChange` gets the fact that changed. A tap on what is already so is no change. */
export function StrokeFacts({ shot, onChange }) {
  const choice = (label, options, value, changesFor) => html`
    <${Group} label=${label}>
      <${Choice} options=${options} value=${value}
        onChange=${(chosen) => chosen === value || onChange(changesFor(chosen))} />
    <//>`;
  const called = shot.foul_called ? "other" : "none";
  return html`
    <${PocketedCounters} kinds=${shot.pocketed} onChange=${(pocketed) => onChange({ pocketed })} />
    ${choice("Off the board", OFF_BOARD, shot.off_board[0] ?? "", (kind) => ({ off_board: kind ? [kind] : [] }))}
    ${choice("Foul called, such as touching a coin", CALLED, called, (foul) => ({ foul }))}`;
}

/** A counter for each kind of piece. The order is kept, since the first coin to fall may settle the colours. */
function PocketedCounters({ kinds, onChange }) {
  function counter([kind, most]) {
    const count = kinds.filter((each) => each === kind).length;
    const setTo = (wanted) =>
      onChange(wanted > count ? [...kinds, kind] : kinds.filter((_, index) => index !== kinds.lastIndexOf(kind)));
    return html`
      <${Labelled} label=${html`<${Named} look=${LOOKS[kind]} name=${capitalised(kind)} />`}>
        <${Stepper} label="Pocketed: ${kind}" value=${count} most=${most} onChange=${setTo} />
      <//>`;
  }
  return html`<${Group} label="Pocketed">${Object.entries(MOST).map(counter)}<//>`;
}

/** `placing` is the stroke's `team`, and for a missed one its `round` or the stroke that it came `before`. */
export function AddStrokeSheet({ placing }) {
  const { state, apply } = useMatch();
  const [stroke, setStroke] = useState({ type: "stroke", pocketed: [], off_board: [], ...placing });
  const edit = (changes) => setStroke({ ...stroke, ...changes });
  const add = () => apply({ ...stroke, foul: stroke.foul === "other" ? "other" : null });
  return html`
    <${Sheet} title="Add a stroke">
      <${Choice} options=${sideOptions(state)} value=${stroke.team} onChange=${(team) => edit({ team })} />
      <${StrokeFacts} shot=${{ ...stroke, foul_called: stroke.foul === "other" }} onChange=${edit} />
      <${Button} kind="primary" onClick=${add}>Add the stroke<//>
    <//>`;
}
