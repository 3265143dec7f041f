// Earlier events. Each can be read, corrected and exported while another is on the screens.

import { LinkLine, StillReading } from "../../console/players/parts.js";
import { dayOf } from "../../console/players/words.js";
import { attempt } from "../../console/requests.js";
import { goTo } from "../../console/route.js";
import { Button, Choice, LinkButton } from "../../parts/buttons.js";
import { Card, Empty, Help, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { dotted } from "../../parts/words.js";
import { html, useState } from "../../ui.js";
import { Effects, Proposals } from "./changes.js";
import { EntrantsScreen } from "./entrants.js";
import { GamesScreen } from "./games.js";
import { ExportScreen } from "./menu.js";
import { Undo } from "./now.js";
import { SettingsScreen } from "./settings.js";
import { StandingsScreen } from "./standings.js";

// A year of weekly nights.
const EVENTS_AT_A_TIME = 52;
const TABS = ["Standings", "Games", "More"].map((label) => ({ value: label, label }));

export function PastScreen({ state, tournament, argument }) {
  return argument
    ? html`<${PastEvent} key=${argument} id=${argument} shown=${tournament} revision=${state.revision} />`
    : html`<${EventList} shown=${tournament} />`;
}

function EventList({ shown }) {
  const club = useResource("/seasons");
  if (!club.value) return html`<${Waiting} resource=${club} />`;
  const events = club.value.events.filter(({ id }) => id !== shown.id);
  return html`
    <${StillReading} pending=${club.value.pending} />
    ${events.length ? html`<${Card} title="Earlier events"><${EventLines} events=${events} /><//>` : html`<${Empty}>This is the first event.<//>`}`;
}

export const eventNote = ({ day, entrants, is_over: isOver, is_counted: isCounted }) =>
  dotted(dayOf(day), `${entrants} entrants`, !isOver && "not finished", !isCounted && "does not count");

export function EventLines({ events }) {
  const [count, setCount] = useState(EVENTS_AT_A_TIME);
  const line = (event) => html`<${LinkLine} href="#past/${event.id}" title=${event.name} note=${eventNote(event)} />`;
  return html`
    <ul class="lines">${events.slice(0, count).map(line)}</ul>
    ${events.length > count && html`<${Button} onClick=${() => setCount(count + EVENTS_AT_A_TIME)}>Show more<//>`}`;
}

function PastEvent({ id, shown, revision }) {
  const resource = useResource(`/tournaments/${encodeURIComponent(id)}`, id === shown.id && revision);
  const [tab, setTab] = useState(TABS[0].value);
  const tournament = resource.value;
  if (!tournament) return html`<${Waiting} resource=${resource} />`;
  return html`
    <${Proposals} event=${id} onChange=${resource.reload}>
      <div class="top-line"><${LinkButton} kind="plain" icon="back" href="#past">Earlier events<//></div>
      <${Card} title=${tournament.settings.name}>
        <${Help}>${dotted(dayOf(tournament.day), tournament.champion && `won by ${tournament.champion}`)}<//>
        <${Choice} options=${TABS} value=${tab} onChange=${setTab} />
      <//>
      ${tab === "Standings" && html`<${StandingsScreen} tournament=${tournament} />`}
      ${tab === "Games" && html`<${GamesScreen} tournament=${tournament} />`}
      ${
        tab === "More" &&
        html`
          <${ExportScreen} tournament=${tournament} />
          <details class="card"><summary>Entrants</summary><div class="fold"><${EntrantsScreen} tournament=${tournament} onRespelt=${resource.reload} /></div></details>
          <details class="card"><summary>Name, day and settings</summary><${SettingsScreen} tournament=${tournament} onSaved=${() => setTab(TABS[0].value)} /></details>
          <${Undo} undo=${tournament.undo} />
          ${id !== shown.id && html`<${Reopen} id=${id} shown=${shown} />`}`
      }
    <//>`;
}

function Reopen({ id, shown }) {
  const [isAsking, setAsking] = useState(false);
  async function answer(choice) {
    setAsking(false);
    if (choice && (await attempt("POST", `/tournaments/${id}/reopen`))) goTo("now");
  }
  const notes = [`${shown.settings.name} leaves every screen and table, and is kept under Earlier events.`];
  return html`
    <${Button} kind="plain" icon="screen" onClick=${() => setAsking(true)}>Put it back on the screens<//>
    ${isAsking && html`<${Effects} title="Put it back on the screens?" action="Put it back" preview=${{ notes }} answer=${answer} />`}`;
}
