// Late arrivals, withdrawals and misspelt names.

import { Dialog } from "../../console/dialog.js";
import { Button } from "../../parts/buttons.js";
import { Field, Form, Submit } from "../../parts/fields.js";
import { Icon } from "../../parts/icon.js";
import { Card } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";
import { currentStage } from "../parts/use-hall.js";
import { usePropose } from "./changes.js";
import { NamesBox } from "./controls.js";

export function EntrantsScreen({ tournament }) {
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
    ${opened === "late" && html`<${LateArrival} inPairs=${tournament.settings.teams === "doubles"} close=${close} />`}
    ${entrant && html`<${Entrant} ...${{ entrant, hasPools, close }} />`}`;
}

function LateArrival({ inPairs, close }) {
  const propose = usePropose();
  const [names, setNames] = useState("");
  const add = async () =>
    (await propose({ type: "enter", names }, { title: "Add them?", action: "Add", done: "Added" })) && close();
  return html`
    <${Dialog} title="Late arrival" onClose=${close}>
      <${Form} onSubmit=${add}>
        <${NamesBox} label="One on each line" rows="3" value=${names} inPairs=${inPairs} onInput=${setNames} />
        <${Submit} disabled=${!names.trim()}>Add to the event<//>
      <//>
    <//>`;
}

function Entrant({ entrant, hasPools, close }) {
  const propose = usePropose();
  const [name, setName] = useState(entrant.name);
  const act = (change, action) => async () => {
    if (await propose({ ...change, entrant: entrant.id }, { title: `${action} ${entrant.name}?`, action })) close();
  };
  const withdraw = (strikesOut, label) =>
    html`<${Button} kind="item danger" onClick=${act({ type: "withdraw", strikes_out: strikesOut }, "Withdraw")}>${label}<//>`;
  return html`
    <${Dialog} title=${entrant.name} onClose=${close}>
      <${Form} onSubmit=${act({ type: "rename", name }, "Rename")}>
        <${Field} label="Name" required value=${entrant.name} onInput=${setName} />
        ${name !== entrant.name && html`<${Submit}>Rename<//>`}
      <//>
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
