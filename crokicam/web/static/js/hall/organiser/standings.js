// The standings, and shoot-outs between those who are level.

import { Dialog } from "../../console/dialog.js";
import { Button } from "../../parts/buttons.js";
import { Field, Form, Submit } from "../../parts/fields.js";
import { Card, Help } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";
import { StageTables } from "../phone/tables.js";
import { usePropose } from "./changes.js";

export function StandingsScreen({ tournament }) {
  function offerShootOut(stage, { standings }) {
    const rows = standings.filter((row) => row.is_level || row.decided_by === "Shoot-out");
    const entrants = rows.map(({ entrant }) => entrant);
    return rows.length > 0 && html`<${ShootOutButton} ...${{ tournament, stage, entrants }} />`;
  }
  return html`
    <${DeadTies} tournament=${tournament} />
    <${StageTables} stages=${tournament.stages} extra=${offerShootOut} />`;
}

/** The ties that decide who goes through to the next stage. */
export const DeadTies = ({ tournament }) =>
  tournament.next.ties.map(
    ({ text, entrants }) => html`
      <${Card} title="A dead tie" kind="attention">
        <p>${text}</p>
        <${ShootOutButton} tournament=${tournament} stage=${tournament.stages.length - 1} entrants=${entrants} />
      <//>`,
  );

function ShootOutButton(tie) {
  const [isOpen, setOpen] = useState(false);
  return html`
    <${Button} onClick=${() => setOpen(true)}>Enter a shoot-out<//>
    ${isOpen && html`<${ShootOut} ...${tie} close=${() => setOpen(false)} />`}`;
}

function ShootOut({ tournament, stage, entrants, close }) {
  const propose = usePropose();
  const [typed, setTyped] = useState({});
  async function save() {
    const given = Object.entries(typed).filter(([, text]) => text);
    const scores = Object.fromEntries(given.map(([id, text]) => [id, Number(text)]));
    if (await propose({ type: "shoot_out", stage, scores }, { title: "What this changes", action: "Save" })) close();
  }
  const field = ({ id, name }) => html`
    <${Field} label=${name} type="number" inputmode="numeric" min="0" max="200" value=""
      onInput=${(text) => setTyped({ ...typed, [id]: text })} />`;
  return html`
    <${Dialog} title="Shoot-out" onClose=${close}>
      <${Help}>${tournament.stages[stage].scoring.shoot_out} It counts only between those who are level.<//>
      <${Form} onSubmit=${save}>
        ${tournament.entrants.filter(({ id }) => entrants.includes(id)).map(field)}
        <${Submit}>Save shoot-out<//>
      <//>
    <//>`;
}
