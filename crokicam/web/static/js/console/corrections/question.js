// A call that the camera is unsure of, with its answers.

import { viewOf } from "../../games/views.js";
import { Button, Row } from "../../parts/buttons.js";
import { Icon } from "../../parts/icon.js";
import { isSecret } from "../../story.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { roundLabel } from "../score-card.js";
import { ClosedSheet, Sheet } from "../sheet.js";
import { isInControl } from "../state.js";
import { CloseUp } from "./close-up.js";

/** "Round 2 · Shot 7 · Ann’s disc", as far as that is known. */
function subjectOf(state, question) {
  const { match, play } = state;
  const { roundWord, shotWord } = viewOf(match);
  const shots = match.rounds.find(({ id }) => id === question.round)?.shots ?? [];
  const shotNumber = shots.findIndex(({ id }) => id === question.shot) + 1;
  const owner = question.team ?? play.discs?.find(({ id }) => id === question.disc)?.team;
  return [
    `${roundWord} ${roundLabel(match, question.round)}`,
    shotNumber > 0 && !isSecret(state) && `${shotWord} ${shotNumber}`,
    question.disc != null && owner != null && `${match.names[owner]}’s disc`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function Question({ question }) {
  const { state, record } = useMatch();
  const { id, text, choices, applied, mm, margin_mm: marginMm } = question;
  const answer = (choice) => html`
    <${Button} kind=${choice.id === applied ? "primary" : null} icon=${choice.id === applied ? "check" : null}
      disabled=${!isInControl(state)} onClick=${() => record({ type: "answer", question: id, choice: choice.id })}>
      ${choice.label}
    <//>`;
  return html`
    <section class="call question">
      <${CloseUp} mm=${mm} />
      <div>
        <h2><${Icon} name="question" /><span>${marginMm == null ? "Your call" : "Close call"}</span></h2>
        <p class="subject">${subjectOf(state, question)}</p>
        <p>${text}</p>
        ${marginMm != null && html`<p class="margin"><b>${marginMm.toFixed(1)} mm</b> margin</p>`}
      </div>
      <${Row}>${choices.map(answer)}<//>
    </section>`;
}

export function QuestionsSheet() {
  const { questions } = useMatch().state.match;
  if (questions.length === 0) return html`<${ClosedSheet} />`;
  return html`
    <${Sheet} title="To settle">
      ${questions.map((question) => html`<${Question} key=${question.id} question=${question} />`)}
    <//>`;
}
