// From a list of names to the first draw, and changing the settings afterwards.

import { request } from "../../api.js";
import { attempt } from "../../console/requests.js";
import { goTo } from "../../console/route.js";
import { Choice, Stepper, Toggle } from "../../parts/buttons.js";
import { Field, Form, Submit } from "../../parts/fields.js";
import { Card, Labelled, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useEffect, useState } from "../../ui.js";
import { Alert } from "../phone/frame.js";
import { recall, remember } from "../phone/memory.js";
import { usePropose } from "./changes.js";
import { NamesBox, Select } from "./controls.js";
import { planOf, plansFor, stagesOf } from "./plans.js";
import { StageFields, TieBreaks } from "./stage-fields.js";

const MOST_BOARDS = 128;
const PAUSE_IN_TYPING_MS = 300;
const GAMES = [
  { value: "crokinole", label: "Crokinole" },
  { value: "carrom", label: "Carrom" },
];
const TEAMS = [
  { value: "singles", label: "Singles" },
  { value: "doubles", label: "Doubles" },
  { value: "changing", label: "Changing partners" },
];
const PRESETS = [
  { value: "tournament", label: "Tournament" },
  { value: "casual", label: "Casual" },
];
// What is null follows from the names, until the organiser sets it.
const BLANK = {
  names: "",
  plan: null,
  name: "Club night",
  game: "crokinole",
  teams: "singles",
  preset: "tournament",
  boards: null,
  stages: null,
  tie_breaks: null,
  seeded: false,
  shares_unplayed: true,
};

/** `tournament` is the event before, if there is one. Most of its entrants will be here again. */
export function SetupScreen({ tournament }) {
  const games = useResource("/games");
  const [draft, setDraft] = useState(() => draftAfter(tournament));
  const set = (changes) => setDraft(remember("draft", { ...draft, ...changes }));
  const { names, plan: _, follows, ...chosen } = draft;
  const inPairs = draft.teams === "doubles";
  const listed = useAnswer(names.trim() && `/names?in_pairs=${inPairs}`, names, (text) => new Blob([text]));
  const count = listed.value?.length ?? 0;
  const event = { teams: draft.teams, count, choices: games.value?.[draft.game] };
  const plan = planOf(draft, count);
  const boards = draft.boards ?? Math.max(1, Math.floor(count / (draft.teams === "changing" ? 4 : 2)));
  const settings = event.choices && { ...chosen, boards, stages: draft.stages ?? stagesOf(plan, event) };
  const preview = useAnswer(
    settings && count > 0 && "/tournaments?preview=true",
    JSON.stringify({ settings, names }),
    JSON.parse,
  );
  if (!settings) return html`<${Waiting} resource=${games} />`;

  async function begin() {
    if (!(await attempt("POST", "/tournaments", { settings, names }))) return;
    remember("draft", null);
    goTo("now");
  }
  const fault = listed.error || preview.error;
  const plans = draft.stages
    ? [{ value: null, label: "As set below" }, ...plansFor(draft.teams)]
    : plansFor(draft.teams);
  return html`
    <${Form} class="columns" onSubmit=${begin}>
      <${Card} title="Who is playing?" kind="who-plays">
        <${NamesBox} label=${`Type or paste one ${inPairs ? "pair" : "name"} on each line`} rows="7" value=${names}
          inPairs=${inPairs} onInput=${(text) => set({ names: text })} />
      <//>
      <${Card}>
        <${Choice} options=${GAMES} value=${draft.game} onChange=${(game) => set({ game, stages: null, tie_breaks: null })} />
        <${Choice} options=${TEAMS} value=${draft.teams} onChange=${(teams) => set({ teams, stages: null })} />
        <${Boards} value=${boards} onChange=${(value) => set({ boards: value })} />
        <${Select} label="Format" options=${plans} value=${draft.stages ? null : plan.value}
          onChange=${(value) => value && set({ plan: value, stages: null })} />
        <details>
          <summary>More settings</summary>
          <div class="fold">
            <${Details} settings=${settings} event=${event} set=${set} />
            <${Select} label="Rules for camera boards" options=${PRESETS} value=${draft.preset} onChange=${(preset) => set({ preset })} />
            <${Toggle} label="The names are in seeding order" note="Best first. Otherwise the draw is by lot."
              value=${draft.seeded} onChange=${(seeded) => set({ seeded })} />
          </div>
        </details>
      <//>
      <div class="launch">
        ${fault ? html`<${Alert} text=${fault} />` : html`<p class="outline">${preview.value?.notes.join(" ")}</p>`}
        <${Submit} disabled=${!count || Boolean(fault) || listed.isOld}>Make the draw<//>
      </div>
    <//>`;
}

function draftAfter(tournament) {
  const saved = recall("draft");
  const follows = tournament?.id ?? null;
  if (saved?.follows === follows) return { ...BLANK, ...saved };
  if (!tournament) return { ...BLANK, follows };
  const names = tournament.entrants.map(({ name }) => name).join("\n");
  return { ...BLANK, ...tournament.settings, stages: null, seeded: false, names, follows };
}

/** POSTs `bodyOf(text)` once typing pauses. Gives {value, error, isOld}. With no `path` there is no answer. */
function useAnswer(path, text, bodyOf) {
  const asked = path ? `${path} ${text}` : null;
  const [answer, setAnswer] = useState({});
  useEffect(() => {
    if (!asked) return setAnswer({});
    let isWanted = true;
    const ask = () =>
      request("POST", path, bodyOf(text)).then(
        (value) => isWanted && setAnswer({ value, asked }),
        (error) => isWanted && setAnswer({ error: error.message, asked }),
      );
    const timer = setTimeout(ask, PAUSE_IN_TYPING_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [asked]);
  return { ...answer, isOld: answer.asked !== asked };
}

export function SettingsScreen({ tournament }) {
  const games = useResource("/games");
  const propose = usePropose();
  const [settings, setSettings] = useState(tournament.settings);
  if (!games.value) return html`<${Waiting} resource=${games} />`;
  const set = (changes) => setSettings({ ...settings, ...changes });
  const event = { teams: settings.teams, count: tournament.entrants.length, choices: games.value[settings.game] };
  const wording = { title: "What this changes", action: "Save", done: "Saved" };
  return html`
    <${Form} onSubmit=${async () => (await propose({ type: "configure", settings }, wording)) && goTo("now")}>
      <${Card} title="Settings">
        <${Boards} value=${settings.boards} onChange=${(boards) => set({ boards })} />
        <${Details} ...${{ settings, event, set }} drawn=${tournament.stages.length} />
      <//>
      <div class="launch"><${Submit}>Save settings<//></div>
    <//>`;
}

const Boards = ({ value, onChange }) => html`
  <${Labelled} label="Boards">
    <${Stepper} label="Boards" value=${value} most=${MOST_BOARDS} onChange=${(count) => onChange(Math.max(count, 1))} />
  <//>`;

const Details = ({ settings, event, drawn, set }) => html`
  <${Field} label="Name of the event" maxlength="100" required value=${settings.name} onInput=${(name) => set({ name })} />
  <${StageFields} stages=${settings.stages} drawn=${drawn} event=${event} onChange=${(stages) => set({ stages })} />
  <${TieBreaks} chosen=${settings.tie_breaks ?? event.choices.tie_breaks} choices=${event.choices}
    onChange=${(chosen) => set({ tie_breaks: chosen })} />
  ${
    settings.game === "crokinole" &&
    html`<${Toggle} label="At time, share the rounds not started" note="Each gives both sides 1 point."
      value=${settings.shares_unplayed} onChange=${(value) => set({ shares_unplayed: value })} />`
  }`;
