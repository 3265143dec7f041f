// The fields of a `useMatchDraft`.

import { VIEWS } from "../../games/views.js";
import { Choice } from "../../parts/buttons.js";
import { NumberField } from "../../parts/fields.js";
import { Alert, Group, Help } from "../../parts/layout.js";
import { html } from "../../ui.js";
import { Swatches } from "../corrections/colours.js";
import { NameFields } from "./name-fields.js";

const YES_OR_NO = [
  { value: true, label: "Yes" },
  { value: false, label: "No" },
];
// Asked apart from the house rules.
const FIRST_SETTINGS = ["preset", "players"];

export const GameChoice = ({ games = Object.keys(VIEWS), ...choice }) =>
  html`<${Choice} options=${games.map((value) => ({ value, label: VIEWS[value].title }))} ...${choice} />`;

export const GameField = ({ draft }) =>
  html`<${Group} label="Game"><${GameChoice} value=${draft.game} onChange=${draft.setGame} /><//>`;

export function GameAndPlayers({ draft, hasSwatches }) {
  const swatches = (team) =>
    hasSwatches &&
    html`<${Swatches} game=${draft.game} colours=${draft.colours} team=${team} onChange=${draft.setColours} />`;
  return html`
    <${GameField} draft=${draft} />
    <${Settings} draft=${draft} wanted=${({ key }) => key === "players"} />
    <${NameFields} players=${draft.players} playerCount=${draft.rules.players} under=${swatches}
      labelOf=${(team) => (team ? "Second side" : "First side (shoots first)")} onChange=${draft.setPlayers} />`;
}

/** The settings that say how long a match is. A game's limit on its rounds is named for its word for a round. */
const lengthKeys = (game) => ["target", `${VIEWS[game].roundWord.toLowerCase()}s`, "best_of"];

export function HouseRules({ draft }) {
  const [target, rounds, games] = lengthKeys(draft.game);
  const only = (...keys) => html`<${Settings} draft=${draft} wanted=${({ key }) => keys.includes(key)} />`;
  const isAskedAbove = (key) => [...FIRST_SETTINGS, target, rounds, games].includes(key);
  return html`
    ${only("preset")}
    <div class="fields length">${only(target, rounds)}</div>
    ${only(games)}
    <details>
      <summary>House rules</summary>
      <${Settings} draft=${draft} wanted=${({ disputed }) => disputed} />
      <${Settings} draft=${draft} wanted=${({ key, disputed }) => !disputed && !isAskedAbove(key)} />
    </details>`;
}

/** Why the match cannot start under these rules. */
export const RulesRefusal = ({ draft }) => html`<${Alert} text=${draft.refusal} role="alert" />`;

const Settings = ({ draft, wanted }) =>
  draft.games.value[draft.game].settings.filter(wanted).map(
    (setting) => html`
      <${Setting} key=${`${draft.game} ${setting.key}`} setting=${setting} value=${draft.rules[setting.key]}
        onChange=${(value) => draft.setRule(setting.key, value)} />`,
  );

function Setting({ setting: { label, help, type, choices, low, high }, value, onChange }) {
  const options = type === "bool" ? YES_OR_NO : choices;
  if (options?.length) {
    return html`
      <${Group} label=${label}>
        <${Help}>${help}<//><${Choice} options=${options} value=${value} onChange=${onChange} />
      <//>`;
  }
  return html`
    <div class="group">
      <${NumberField} label=${label} value=${value} min=${low} max=${high} step=${type === "int" ? 1 : "any"}
        onChange=${onChange} />
      <${Help}>${help}<//>
    </div>`;
}
