// Starting a season, or changing its rules and its nights.

import { Dialog } from "../../console/dialog.js";
import { attempt } from "../../console/requests.js";
import { goTo } from "../../console/route.js";
import { Button, Choice, Toggle } from "../../parts/buttons.js";
import { Field, Form, Submit } from "../../parts/fields.js";
import { Group, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { Effects } from "./changes.js";
import { eventNote } from "./past.js";

const WORTHS = [
  { value: "points", label: "Game points" },
  { value: "placing", label: "Placing" },
];

/** With no `id`, it starts a season. */
export function SeasonForm({ id, season, onSaved, close }) {
  const club = useResource("/seasons");
  const isLoaded = club.value && !club.value.pending;
  return html`
    <${Dialog} title=${id ? "Season" : "New season"} onClose=${close}>
      ${
        isLoaded
          ? html`<${Fields} club=${club.value} first=${season ?? usualSeason(club.value)} ...${{ id, onSaved, close }} />`
          : html`<${Waiting} resource=${club} />`
      }
    <//>`;
}

/** It has the last season's rules, and the nights that have been played since that season's last. */
function usualSeason({ seasons, events, usual }) {
  const placed = new Set(seasons.flatMap(({ season }) => season.events));
  const since = events.findIndex(({ id }) => placed.has(id));
  const free = events.slice(0, since < 0 ? undefined : since).filter((each) => each.is_counted);
  const own = free.filter(({ game }) => game === free[0].game).map(({ id }) => id);
  return { ...(seasons[0]?.season ?? usual), name: String(new Date().getFullYear()), events: own };
}

function Fields({ club, first, id, onSaved, close }) {
  const [season, setSeason] = useState(first);
  const [isDeleting, setDeleting] = useState(false);
  const set = (changes) => setSeason({ ...season, ...changes });
  async function save() {
    const saved = await (id ? attempt("PUT", `/seasons/${id}`, season) : attempt("POST", "/seasons", season));
    if (!saved) return;
    close();
    onSaved?.();
    goTo(`seasons/${saved.id}`);
  }
  async function remove(choice) {
    setDeleting(false);
    if (choice && (await attempt("DELETE", `/seasons/${id}`))) goTo("seasons");
  }
  const night = (event) => html`
    <${Toggle} key=${event.id} label=${event.name} note=${eventNote(event)} value=${season.events.includes(event.id)}
      onChange=${(isIn) => set({ events: isIn ? [...season.events, event.id] : season.events.filter((each) => each !== event.id) })} />`;
  return html`
    <${Form} onSubmit=${save}>
      <${Field} label="Name" required maxlength="100" value=${first.name} onInput=${(name) => set({ name })} />
      <${Field} label="Best nights that count (0 for all)" type="number" inputmode="numeric" required min="0" max="1200"
        value=${first.best} onInput=${(text) => set({ best: Number(text) })} />
      <${Group} label="A night is worth its">
        <${Choice} options=${WORTHS} value=${season.counts} onChange=${(counts) => set({ counts })} />
      <//>
      ${
        season.counts === "placing" &&
        html`<${Field} label="Points for 1st, 2nd and so on" required pattern="[0-9]+([, ]+[0-9]+)*" value=${season.place_points.join(", ")}
          onChange=${(text) => set({ place_points: text.split(/[, ]+/).filter(Boolean).map(Number) })} />`
      }
      <details>
        <summary>Its nights: ${season.events.length}</summary>
        <div class="fold">${club.events.map(night)}</div>
      </details>
      <div class="sheet-end"><${Submit}>Save season<//></div>
    <//>
    ${id && html`<details><summary>Delete</summary><${Button} kind="item danger" onClick=${() => setDeleting(true)}>Delete the season<//></details>`}
    ${isDeleting && html`<${Effects} title=${`Delete ${first.name}?`} action="Delete" preview=${{ notes: ["Its table goes. Its nights and their results stay."] }} answer=${remove} />`}`;
}
