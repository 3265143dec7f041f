// "Where do I play next?"

import { BASE } from "../../api.js";
import { recall, remember } from "../../memory.js";
import { Button, Choice } from "../../parts/buttons.js";
import { Field } from "../../parts/fields.js";
import { Card, Empty, Waiting } from "../../parts/layout.js";
import { useLiveState } from "../../parts/use-live-state.js";
import { useEvery, useResource } from "../../parts/use-resource.js";
import { html, useEffect, useState } from "../../ui.js";
import { Frame } from "./frame.js";
import { GameList } from "./game-list.js";
import { StageTables } from "./tables.js";

// The list of names and the standings are large, so a phone asks for them now and then, and not at every change.
const REFRESH_MS = 10000;
// Fewer names are quicker to scroll through than to search.
const SEARCH_FROM = 16;
const TABS = [
  { value: "games", label: "My games" },
  { value: "standings", label: "Standings" },
];

function useTournament() {
  const resource = useResource("/tournament");
  useEvery(REFRESH_MS, () => document.hidden || resource.reload());
  return resource;
}

export function Page() {
  const me = recall("me");
  function become(chosen) {
    remember("me", chosen);
    // The connection follows one entrant for as long as the page is open.
    location.replace(chosen ? `${BASE}/?entrant=${chosen.entrant}` : `${BASE}/`);
  }
  const named = Number(new URLSearchParams(location.search).get("entrant"));
  const entrant = named || me?.entrant;
  const tournament = entrant === me?.entrant ? me?.tournament : null;
  return entrant
    ? html`<${Player} entrant=${entrant} tournament=${tournament} forget=${() => become(null)} />`
    : html`<${WhoAreYou} become=${become} />`;
}

function WhoAreYou({ become }) {
  const resource = useTournament();
  const [sought, setSought] = useState("");
  if (!resource.value) return html`<${Frame} title="crokicam"><${Waiting} resource=${resource} /><//>`;
  const { id, entrants, settings } = resource.value;
  const found = entrants.filter(({ name }) => name.toLowerCase().includes(sought.trim().toLowerCase()));
  return html`
    <${Frame} title=${settings.name} kind="narrow">
      <${Card} title="Where do I play next?">
        <p class="help">Tap your name.</p>
        ${entrants.length >= SEARCH_FROM && html`<${Field} label="Search" type="search" value="" onInput=${setSought} />`}
        <div class="names">
          ${found.map(({ id: entrant, name }) => html`<${Button} onClick=${() => become({ tournament: id, entrant })}>${name}<//>`)}
        </div>
      <//>
    <//>`;
}

function Player({ entrant, tournament, forget }) {
  const { state, lost } = useLiveState({ parameters: { entrant } });
  const [tab, setTab] = useState("games");
  // In a new event the same number is somebody else's.
  const [first, setFirst] = useState(tournament);
  const isStranger = state && (!state.name || (first && state.tournament !== first));
  useEffect(() => (isStranger ? forget() : state && setFirst(state.tournament)), [isStranger, !state]);
  if (!state || isStranger) return html`<${Frame} title="crokicam" lost=${lost} />`;

  const { heading, games } = state;
  return html`
    <${Frame} title=${heading.event} sitting=${heading.sitting} clock=${heading.clock} lost=${lost} kind="narrow">
      <${Where} ...${state} />
      <${Choice} options=${TABS} value=${tab} onChange=${setTab} />
      ${tab === "standings" && html`<${AllStandings} own=${entrant} />`}
      ${
        tab === "games" &&
        html`<${Card}>${games.length ? html`<${GameList} fixtures=${games} own=${entrant} saysWhen />` : html`<${Empty}>None yet.<//>`}<//>`
      }
      <${Button} kind="plain" onClick=${forget}>I am not ${state.name}<//>
    <//>`;
}

function Where({ entrant, name, now, next, message, place }) {
  const own = (fixture) => (fixture.sides[0].includes(entrant) ? 0 : 1);
  const against = (fixture) => {
    const prefix = fixture.sides[own(fixture)].length > 1 ? `${fixture.names[own(fixture)]} ` : "";
    return `${prefix}against ${fixture.names[1 - own(fixture)]}`;
  };
  return html`
    <section class="card where">
      <h2>${name}${place && html`<small>${place}</small>`}</h2>
      ${now ? html`<p class="answer"><b>Board ${now.board}</b>${against(now)}</p>` : html`<p class="answer resting">${message}</p>`}
      ${next && html`<p class="then">Next, in ${next.sitting.toLowerCase().replace(/ of \d+$/, "")}: <b>board ${next.board}</b>, ${against(next)}</p>`}
    </section>`;
}

function AllStandings({ own }) {
  const resource = useTournament();
  if (!resource.value) return html`<${Waiting} resource=${resource} />`;
  return html`<${StageTables} stages=${resource.value.stages} own=${own} />`;
}
