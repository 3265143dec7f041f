// What the players need from the filming phone: the last call, what to take off, and any question.

import { CallLine, lastCall } from "../parts/call.js";
import { ChoreList } from "../parts/chores.js";
import { Icon } from "../parts/icon.js";
import { isOver, isSecret, result, roundResult, shownRound } from "../story.js";
import { html } from "../ui.js";

export function Ruling({ state }) {
  const { match } = state;
  const call = lastCall(state);
  const question = match.questions.at(-1);
  const round = shownRound(state);
  const isRoundOver = round?.complete && !isOver(match) && !isSecret(state) && !question;
  return html`
    <div class="ruling" aria-live="polite">
      ${question && html`<${Asked} question=${question} />`}
      ${isOver(match) ? html`<h2>${result(match)}</h2>` : call && html`<${CallLine} call=${call} />`}
      ${isRoundOver && html`<p class="round-over">${roundResult(match, round).headline}</p>`}
      ${!isOver(match) && html`<${ChoreList} state=${state} />`}
    </div>`;
}

// Touching this phone would move the camera, so it takes no answers.
const Asked = ({ question }) => html`
  <div class="asked">
    <${Icon} name="question" />
    <p>${question.text}<small>Answer on the computer or another phone.</small></p>
  </div>`;
