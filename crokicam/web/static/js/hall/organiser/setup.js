// From a list of names to the first draw.

import { attempt } from "../../console/requests.js";
import { goTo } from "../../console/route.js";
import { recall, remember } from "../../memory.js";
import { Button, Choice } from "../../parts/buttons.js";
import { Alert, Card, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { dotted } from "../../parts/words.js";
import { html, useState } from "../../ui.js";
import { Effects } from "./changes.js";
import { Select } from "./controls.js";
import { FieldPicker, NOBODY, useField } from "./field.js";
import { planOf, plansFor, stagesOf } from "./plans.js";
import { Boards, Details } from "./settings.js";
import { useAnswer } from "./use-answer.js";

const TEAMS = [
  { value: "singles", label: "Singles" },
  { value: "doubles", label: "Doubles" },
  { value: "changing", label: "Changing partners" },
];
const PRESETS = [
  { value: "tournament", label: "Tournament" },
  { value: "casual", label: "Casual" },
];
const SEEDINGS = [
  { value: "lot", label: "By lot" },
  { value: "rating", label: "Seeded by rating" },
  { value: "order", label: "Seeded in the order given" },
];
// What is null follows from the names or the hall, until the organiser sets it.
const BLANK = {
  field: NOBODY,
  plan: null,
  season: null,
  seeding: "lot",
  name: "Club night",
  day: null,
  game: null,
  teams: "singles",
  preset: "tournament",
  boards: null,
  stages: null,
  tie_breaks: null,
  shares_unplayed: true,
  is_counted: true,
};

const today = () => new Date(Date.now() - 60_000 * new Date().getTimezoneOffset()).toISOString().slice(0, 10);

/** `tournament` is the event before, if there is one. This is no form, so that Enter in a field starts nothing. */
export function SetupScreen({ tournament }) {
  const games = useResource("/games");
  const club = useResource("/seasons");
  const [draft, setDraft] = useState(() => draftAfter(tournament));
  const [asking, setAsking] = useState(null);
  const [isBusy, setBusy] = useState(false);
  const set = (changes) => setDraft(remember("new-event", { ...draft, ...changes }));
  const { field: picked, plan: _, season: chosenSeason, seeding, follows, ...chosen } = draft;
  const field = useField(picked, draft.teams === "doubles");
  const count = field.entrants.length;
  const game = draft.game ?? Object.keys(games.value ?? {})[0];
  const event = { teams: draft.teams, count, choices: games.value?.[game] };
  const plan = event.choices && planOf(draft.plan, event);
  const settings = plan && {
    ...chosen,
    game,
    day: draft.day ?? today(),
    seeded: seeding !== "lot",
    boards: draft.boards ?? Math.max(1, Math.floor(count / (draft.teams === "changing" ? 4 : 2))),
    stages: draft.stages ?? stagesOf(plan, event),
  };
  const seasons = seasonsOf(club.value, game);
  const { value: season, label: seasonName } = seasons.find(({ value }) => value === chosenSeason) ?? seasons[0];
  const body = { settings, entrants: field.entrants, season: season || null, by_rating: seeding === "rating" };
  const isReady = settings && count > 0 && !field.fault;
  const preview = useAnswer(isReady && "/tournaments?preview=true", JSON.stringify(body), body);
  if (!settings || !club.value) return html`<${Waiting} resource=${settings ? club : games} />`;

  async function begin() {
    setBusy(true);
    const cost = await attempt("POST", "/tournaments?preview=true", body);
    const isAsked = cost && (cost.replaces || cost.alternatives.length > 0);
    const choice = isAsked ? await new Promise((answer) => setAsking({ cost, answer })) : cost;
    setAsking(null);
    if (choice && (await attempt("POST", "/tournaments", { ...body, ...choice.fields }))) {
      remember("new-event", null);
      goTo("now");
    }
    setBusy(false);
  }
  const fault = field.fault || preview.error;
  const plans = [...(draft.stages ? [{ value: null, label: "As set by hand" }] : []), ...plansFor(draft.teams)];
  const gameOptions = Object.entries(games.value).map(([value, { label }]) => ({ value, label }));
  const gameChoice = html`
    <${Choice} options=${gameOptions} value=${game} onChange=${(value) => set({ game: value, stages: null, tie_breaks: null })} />`;
  const lastTime = tournament?.entrants.filter(({ players }) => players.every(({ id }) => id));
  return html`
    <div class="columns">
      <${Card} kind="event-kind">
        ${!tournament && gameChoice}
        <${Choice} options=${TEAMS} value=${draft.teams} onChange=${(teams) => set({ teams, stages: null })} />
        <details>
          <summary>${dotted(tournament && event.choices.label, season && seasonName, "More settings")}</summary>
          <div class="fold">
            ${tournament && gameChoice}
            ${seasons.length > 1 && html`<${Select} label="Season" options=${seasons} value=${season} onChange=${(value) => set({ season: value })} />`}
            <${Select} label="The first draw" options=${SEEDINGS} value=${seeding} onChange=${(value) => set({ seeding: value })} />
            <${Details} settings=${settings} event=${event} set=${set} />
            <${Select} label="Rules for camera boards" options=${PRESETS} value=${draft.preset} onChange=${(preset) => set({ preset })} />
          </div>
        </details>
      <//>
      <${Card} title="Who is playing?" kind="who-plays">
        <${FieldPicker} value=${picked} field=${field} isRanked=${seeding === "order"} onChange=${(value) => set({ field: value })}
          lastTime=${lastTime?.flatMap(({ players }) => players.map(({ name }) => name))} />
      <//>
      <div class="launch">
        <div class="essentials">
          <${Boards} value=${settings.boards} onChange=${(boards) => set({ boards })} />
          <${Select} label="Format" options=${plans} value=${draft.stages ? null : plan.value}
            onChange=${(value) => value && set({ plan: value, stages: null })} />
        </div>
        ${fault ? html`<${Alert} text=${fault} />` : html`<p class="outline">${preview.value?.notes.join(" ")}</p>`}
        <${Button} kind="primary wide" disabled=${!isReady || Boolean(fault) || field.isOld || isBusy} onClick=${begin}>Make the draw<//>
      </div>
    </div>
    ${asking && html`<${Cost} ...${asking} />`}`;
}

const Cost = ({ cost, answer }) => html`
  <${Effects} title=${cost.replaces ? "Replace the event in play?" : "There are few boards"} answer=${answer}
    action=${cost.replaces ? "Replace it" : "Draw it as it is"}
    preview=${{ notes: [cost.replaces, ...cost.notes].filter(Boolean), alternatives: cost.alternatives }} />`;

/** The seasons that an event of this game can be part of, the latest first, and then none. */
function seasonsOf(club, game) {
  const others = new Set(club?.events.filter((each) => each.game !== game).map(({ id }) => id));
  const own = (club?.seasons ?? []).filter(({ season }) => !season.events.some((id) => others.has(id)));
  return [...own.map(({ id, season }) => ({ value: id, label: season.name })), { value: "", label: "None" }];
}

function draftAfter(tournament) {
  const saved = recall("new-event");
  const follows = tournament?.id ?? null;
  if (saved?.follows === follows) return { ...BLANK, ...saved };
  return { ...BLANK, ...tournament?.settings, stages: null, day: null, is_counted: true, follows };
}
