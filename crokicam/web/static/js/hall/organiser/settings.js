// An event's settings, before it begins and afterwards.

import { goTo } from "../../console/route.js";
import { Stepper, Toggle } from "../../parts/buttons.js";
import { Field, Form, Submit } from "../../parts/fields.js";
import { Card, Labelled, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { usePropose } from "./changes.js";
import { StageFields, TieBreaks } from "./stage-fields.js";

const MOST_BOARDS = 128;

export function SettingsScreen({ tournament, onSaved = () => goTo("now") }) {
  const games = useResource("/games");
  const propose = usePropose();
  const [settings, setSettings] = useState({ ...tournament.settings, day: tournament.day });
  if (!games.value) return html`<${Waiting} resource=${games} />`;
  const set = (changes) => setSettings({ ...settings, ...changes });
  const event = { teams: settings.teams, count: tournament.entrants.length, choices: games.value[settings.game] };
  const wording = { title: "What this changes", action: "Save", done: "Saved" };
  return html`
    <${Form} onSubmit=${async () => (await propose({ type: "configure", settings }, wording)) && onSaved()}>
      <${Card} title="Settings">
        <${Boards} value=${settings.boards} onChange=${(boards) => set({ boards })} />
        <${Details} ...${{ settings, event, set }} drawn=${tournament.stages.length} />
      <//>
      <div class="launch"><${Submit}>Save settings<//></div>
    <//>`;
}

export const Boards = ({ value, onChange }) => html`
  <${Labelled} label="Boards">
    <${Stepper} label="Boards" value=${value} most=${MOST_BOARDS} onChange=${(count) => onChange(Math.max(count, 1))} />
  <//>`;

export const Details = ({ settings, event, drawn, set }) => html`
  <${Field} label="Name of the event" maxlength="100" required value=${settings.name} onInput=${(name) => set({ name })} />
  <${Field} label="Day" type="date" required value=${settings.day} onChange=${(day) => day && set({ day })} />
  <${Toggle} label="It counts" note="For players' pages, ratings and seasons. Switch it off for a trial run."
    value=${settings.is_counted} onChange=${(value) => set({ is_counted: value })} />
  <${StageFields} stages=${settings.stages} drawn=${drawn} event=${event} onChange=${(stages) => set({ stages })} />
  <${TieBreaks} chosen=${settings.tie_breaks ?? event.choices.tie_breaks} choices=${event.choices}
    onChange=${(chosen) => set({ tie_breaks: chosen })} />
  ${
    event.choices.can_share_rounds &&
    html`<${Toggle} label="At time, share the rounds not started" note="Each gives both sides 1 point."
      value=${settings.shares_unplayed} onChange=${(value) => set({ shares_unplayed: value })} />`
  }`;
