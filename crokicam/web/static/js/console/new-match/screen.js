// Names, game and house rules. The board remembers them for next time.

import { controlsOf } from "../../games/controls.js";
import { Form, Submit } from "../../parts/fields.js";
import { Card, Help, Waiting } from "../../parts/layout.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { Panels } from "../panels.js";
import { goTo } from "../route.js";
import { hasCamera } from "../state.js";
import { GameAndPlayers, HouseRules, RulesRefusal } from "./draft-fields.js";
import { useMatchDraft } from "./use-match-draft.js";

export function NewMatchScreen({ state }) {
  const { post } = useMatch();
  const draft = useMatchDraft(state);
  if (!draft.games.value) return html`<${Waiting} resource=${draft.games} />`;

  async function start() {
    const match = await draft.finished();
    const colours = controlsOf(draft).DISC_COLOURS ? draft.pickedColours : null;
    if (match && (await post("", { ...match, colours }))) goTo("play");
  }

  const isInterrupting = state.match.status === "playing" && state.match.rounds.length > 0;
  return html`
    <${Panels} on="newMatch" state=${state} />
    <${Form} class="columns" onSubmit=${start}>
      <${Card} title="New match"><${GameAndPlayers} draft=${draft} hasSwatches=${!hasCamera(state)} /><//>
      <${Card} title="House rules"><${HouseRules} draft=${draft} /><//>
      <div class="launch">
        <${RulesRefusal} draft=${draft} />
        ${isInterrupting && html`<${Help}>The match in progress will be abandoned.<//>`}
        <${Submit}>Start the match<//>
      </div>
    <//>`;
}
