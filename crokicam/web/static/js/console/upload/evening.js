// The matches that were found in one video: name the players, and put right where matches begin and the rules.

import { Button, LinkButton } from "../../parts/buttons.js";
import { Form, Submit } from "../../parts/fields.js";
import { Card, Help, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { counted } from "../../parts/words.js";
import { html, useState } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { RulesRefusal } from "../new-match/draft-fields.js";
import { attempt } from "../requests.js";
import { Sheet } from "../sheet.js";
import { FoundMatch } from "./found-match.js";
import { RulesFields, rulesInWords, useRulesDraft } from "./rules.js";

export function EveningScreen({ state, argument: id }) {
  const path = `/evenings/${encodeURIComponent(id)}`;
  const resource = useResource(path);
  const [busy, setBusy] = useState(null); // until the answer after this many has come
  const evening = resource.value;
  const back = html`<${LinkButton} kind="plain back" icon="back" href="#matches">All matches<//>`;
  if (!evening) return [back, html`<${Waiting} resource=${resource} />`];

  /** Resolves to whether the board made the change. Nothing else can be pressed meanwhile. */
  async function change(method, route, body) {
    setBusy(resource.answers);
    const answer = await attempt(method, route, body);
    resource.reload();
    return Boolean(answer);
  }

  const isBusy = busy === resource.answers;
  const real = evening.matches.filter((match) => !match.is_practice);
  const card = (match) => html`
    <${FoundMatch} key=${match.id} match=${match} number=${real.indexOf(match) + 1} rules=${evening.rules}
      path=${path} change=${change} />`;
  return html`
    ${back}
    <fieldset class="found-matches" disabled=${isBusy} aria-busy=${isBusy}>
      <${Heading} state=${state} evening=${evening} count=${real.length} path=${path} change=${change} />
      ${evening.matches.map(card)}
    </fieldset>
    ${isBusy && html`<progress class="evening-work" aria-label="Working" />`}`;
}

function Heading({ state, evening, count, path, change }) {
  const { openSheet } = useMatch();
  const { game, rules, suggestion, undo } = evening;
  const use = (chosen) => change("PUT", `${path}/rules`, { rules: chosen });
  const sheet = html`<${RulesSheet} state=${state} evening=${evening} onChoose=${use} />`;
  return html`
    <${Card} title="${counted(count, "match")} in ${evening.name}">
      <div class="line">
        <span class="what">Scored as ${rulesInWords(game, rules)}</span>
        <${Button} onClick=${() => openSheet(sheet)}>Other rules<//>
      </div>
      ${evening.warnings.map((warning) => html`<p class="doubt">${warning}</p>`)}
      ${
        suggestion &&
        html`
          <p class="doubt">This looks like ${rulesInWords(game, suggestion.rules)}. ${suggestion.reason}</p>
          <${Button} kind="primary wide" onClick=${() => use(suggestion.rules)}>Use those rules<//>`
      }
      ${undo && html`<${Button} kind="item" icon="undo" onClick=${() => change("POST", `${path}/undo`)}>Undo ${undo}<//>`}
    <//>`;
}

function RulesSheet({ state, evening, onChoose }) {
  const { closeSheet } = useMatch();
  const draft = useRulesDraft(state, evening);

  async function choose() {
    const rules = await draft.settled();
    if (!rules) return;
    closeSheet();
    onChoose(rules);
  }

  const form = () => html`
    <${Form} onSubmit=${choose}>
      <${RulesFields} draft=${draft} />
      <${Help}>Every match in the video is scored again. Names and corrections stay.<//>
      <${RulesRefusal} draft=${draft} />
      <${Submit}>Score again<//>
    <//>`;
  return html`<${Sheet} title="Rules">${draft.games.value ? form() : html`<${Waiting} resource=${draft.games} />`}<//>`;
}
