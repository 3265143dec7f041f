// Late arrivals, withdrawals and wrong names.

import { Dialog } from "../../console/dialog.js";
import { attempt } from "../../console/requests.js";
import { Button } from "../../parts/buttons.js";
import { Field } from "../../parts/fields.js";
import { Icon } from "../../parts/icon.js";
import { Alert, Card } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";
import { currentStage } from "../parts/use-hall.js";
import { usePropose } from "./changes.js";
import { FieldPicker, NOBODY, useField } from "./field.js";

export function EntrantsScreen({ tournament, onRespelt }) {
  const [opened, setOpened] = useState(null);
  const entrant = tournament.entrants.find(({ id }) => id === opened);
  const close = () => setOpened(null);
  const hasPools = ["pools", "regroup"].includes(currentStage(tournament).kind);
  return html`
    <${Button} kind="wide" icon="plus" onClick=${() => setOpened("late")}>Add a late arrival<//>
    <${Card} title=${`${tournament.entrants.length} entrants`}>
      <ul class="lines">
        ${tournament.entrants.map(
          ({ id, name, has_withdrawn: hasWithdrawn }) => html`
            <li key=${id}>
              <button type="button" class="line" onClick=${() => setOpened(id)}>
                <span class="what"><b class="name">${name}</b>${hasWithdrawn && html`<small>Withdrawn</small>`}</span>
                <${Icon} name="next" />
              </button>
            </li>`,
        )}
      </ul>
    <//>
    ${opened === "late" && html`<${LateArrival} tournament=${tournament} close=${close} />`}
    ${entrant && html`<${Entrant} ...${{ entrant, hasPools, onRespelt, close }} />`}`;
}

function LateArrival({ tournament, close }) {
  const propose = usePropose();
  const [picked, setPicked] = useState(NOBODY);
  const field = useField(picked, tournament.settings.teams === "doubles");
  const wording = { title: "Add them?", action: "Add", done: "Added" };
  const add = async () => (await propose({ type: "enter", entrants: field.entrants }, wording)) && close();
  const taken = tournament.entrants.flatMap(({ players }) => players.map(({ name }) => name));
  return html`
    <${Dialog} title="Late arrival" onClose=${close}>
      <${FieldPicker} value=${picked} field=${field} taken=${taken} onChange=${setPicked} />
      <div class="sheet-end">
        <${Alert} text=${field.fault} />
        <${Button} kind="primary wide" disabled=${!field.entrants.length || Boolean(field.fault) || field.isOld} onClick=${add}>
          Add to the event
        <//>
      </div>
    <//>`;
}

function Entrant({ entrant, hasPools, onRespelt, close }) {
  const propose = usePropose();
  const [typed, setTyped] = useState({});
  const names = entrant.players.map(({ name }, at) => typed[at] ?? name);
  const changed = entrant.players
    .map(({ id }, at) => ({ id, name: names[at] }))
    .filter(({ name }, at) => name !== entrant.players[at].name);
  const act = (change, action) => async () => {
    if (await propose({ ...change, entrant: entrant.id }, { title: `${action} ${entrant.name}?`, action })) close();
  };
  async function respell() {
    for (const { id, name } of changed) if (!(await attempt("PATCH", `/players/${id}`, { name }))) return;
    onRespelt?.();
    close();
  }
  const withdraw = (strikesOut, label) =>
    html`<${Button} kind="item danger" onClick=${act({ type: "withdraw", strikes_out: strikesOut }, "Withdraw")}>${label}<//>`;
  const field = ({ name }, at) =>
    html`<${Field} label=${at ? "Partner" : "Name"} maxlength="100" value=${name} onInput=${(text) => setTyped({ ...typed, [at]: text })} />`;
  if (changed.length > 0) {
    return html`
      <${Dialog} title=${entrant.name} onClose=${close}>
        ${entrant.players.map(field)}
        ${changed.every(({ id }) => id) && html`<${Button} kind="item" icon="pencil" onClick=${respell}>Correct the spelling, in all their games<//>`}
        <${Button} kind="item" icon="swap" onClick=${act({ type: "rename", name: names.join(" & ") }, "Replace")}>
          It is someone else, in this event
        <//>
      <//>`;
  }
  return html`
    <${Dialog} title=${entrant.name} onClose=${close}>
      ${entrant.players.map(field)}
      ${entrant.has_withdrawn ? html`<${Button} kind="item" onClick=${act({ type: "bring_back" }, "Bring back")}>Bring back<//>` : withdraw(null, "Withdraw")}
      ${
        hasPools &&
        !entrant.has_withdrawn &&
        html`
          <details>
            <summary>Choose what their games count for</summary>
            <div class="items">
              ${withdraw(false, "Keep their results, and forfeit the rest")}
              ${withdraw(true, "Strike out all their games in this pool")}
            </div>
          </details>`
      }
    <//>`;
}
