// Names, game and house rules. The board remembers them for next time.

import { controlsOf } from "../../games/controls.js";
import { Form, Submit } from "../../parts/fields.js";
import { Card, Waiting } from "../../parts/layout.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { isInterrupting, LeaveMatchSheet } from "../matches/leaving.js";
import { goTo } from "../route.js";
import { hasCamera } from "../state.js";
import { GameAndPlayers, HouseRules, RulesRefusal } from "./draft-fields.js";
import { useMatchDraft } from "./use-match-draft.js";

export function NewMatchScreen({ state }) {
  const { post, openSheet } = useMatch();
  const draft = useMatchDraft(state);
  if (!draft.games.value) return html`<${Waiting} resource=${draft.games} />`;

  async function begin(match) {
    const colours = controlsOf(draft).DISC_COLOURS ? draft.pickedColours : null;
    const answer = await post("", { ...match, colours });
    if (answer) goTo("play");
    return answer;
  }

  async function start() {
    const match = await draft.finished();
    if (!match) return;
    if (!isInterrupting(state)) return begin(match);
    openSheet(html`<${LeaveMatchSheet} live=${state} action="Start the new one" onConfirm=${() => begin(match)} />`);
  }

  return html`
    <${Form} class="columns" onSubmit=${start}>
      <${Card} title="New match"><${GameAndPlayers} draft=${draft} hasSwatches=${!hasCamera(state)} /><//>
      <${Card} title="Rules and length"><${HouseRules} draft=${draft} /><//>
      <div class="launch">
        <${RulesRefusal} draft=${draft} />
        <${Submit}>Start the match<//>
      </div>
    <//>`;
}
