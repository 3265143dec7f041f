import { Dialog } from "../../console/dialog.js";
import { Button } from "../../parts/buttons.js";
import { Field, Form, Submit } from "../../parts/fields.js";
import { Help } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";
import { StageTables } from "../phone/tables.js";
import { usePropose } from "./changes.js";

export function StandingsScreen({ tournament }) {
  const [shootOut, setShootOut] = useState(null);
  function offerShootOut(stage, { standings }) {
    const rows = standings.filter((row) => row.is_level || row.decided_by === "Shoot-out");
    return rows.length > 0 && html`<${Button} onClick=${() => setShootOut({ stage, rows })}>Enter a shoot-out<//>`;
  }
  return html`
    <${StageTables} stages=${tournament.stages} extra=${offerShootOut} />
    ${shootOut && html`<${ShootOut} ...${shootOut} close=${() => setShootOut(null)} />`}`;
}

function ShootOut({ stage, rows, close }) {
  const propose = usePropose();
  const [typed, setTyped] = useState({});
  async function save() {
    const scores = Object.fromEntries(
      Object.entries(typed)
        .filter(([, text]) => text)
        .map(([id, text]) => [id, Number(text)]),
    );
    if (await propose({ type: "shoot_out", stage, scores }, { title: "What this changes", action: "Save" })) close();
  }
  return html`
    <${Dialog} title="Shoot-out" onClose=${close}>
      <${Help}>In crokinole, count each one's 20s from 12 open shots. It counts only between those who are level.<//>
      <${Form} onSubmit=${save}>
        ${rows.map(
          ({ entrant, name }) => html`
            <${Field} label=${name} type="number" inputmode="numeric" min="0" max="200" value=""
              onInput=${(text) => setTyped({ ...typed, [entrant]: text })} />`,
        )}
        <${Submit}>Save shoot-out<//>
      <//>
    <//>`;
}
