// A call that the camera is unsure of, with its answers.

import { viewOf } from "../../games/views.js";
import { Button, Row } from "../../parts/buttons.js";
import { Icon } from "../../parts/icon.js";
import { Chip } from "../../parts/looks.js";
import { isSecret } from "../../story.js";
import { html, useState } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { roundLabel } from "../score-card.js";
import { ClosedSheet, Sheet } from "../sheet.js";
import { isInControl } from "../state.js";
import { useKeys } from "../use-keys.js";
import { withoutCommands } from "../wording.js";
import { CloseUp } from "./close-up.js";

/** The kinds of question that ask who plays which colour. */
export const SIDE_QUESTIONS = ["colours", "photo_colours", "white"];

/** "Round 2 · Shot 7 · Ann’s disc", as far as that is known. */
export function subjectOf(state, question) {
  const { match } = state;
  if (question.kind === "colours") return "The whole match";
  const { roundWord, shotWord } = viewOf(match);
  const shots = match.rounds.find(({ id }) => id === question.round)?.shots ?? [];
  const shotNumber = shots.findIndex(({ id }) => id === question.shot) + 1;
  const owner = match.names[question.team];
  return [
    `${roundWord} ${roundLabel(match, question.round)}`,
    shotNumber > 0 && !isSecret(state) && `${shotWord} ${shotNumber}`,
    owner && (question.disc == null ? owner : `${owner}’s disc`),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** With `hasKeys`, the number keys answer it too. `onAnswered` gets the board's reply. */
export function Question({ question, hasKeys = false, onAnswered }) {
  const { state, record } = useMatch();
  const { id, kind, choices, applied, margin_mm: marginMm } = question;
  // Until the next state takes it away, a second press must not change the answer unseen.
  const [isAnswered, setAnswered] = useState(false);
  const mayAnswer = isInControl(state) && !isAnswered;

  async function answer(choice) {
    setAnswered(true);
    const reply = await record({ type: "answer", question: id, choice: choice.id });
    if (reply) onAnswered?.(reply);
    if (!reply || reply.match.questions.some((open) => open.id === id)) setAnswered(false);
  }
  useKeys(hasKeys && mayAnswer ? Object.fromEntries(choices.map((each) => [each.id + 1, () => answer(each)])) : {});

  // Whose colour is whose cannot be seen, so no answer is put forward as the likely one.
  const isLikely = (choice) => choice.id === applied && kind !== "colours" && kind !== "white";
  const button = (choice) => html`
    <${Button} kind=${isLikely(choice) ? "primary" : null} icon=${isLikely(choice) ? "check" : null}
      disabled=${!mayAnswer} aria-keyshortcuts=${hasKeys ? choice.id + 1 : null} onClick=${() => answer(choice)}>
      ${choice.label}${hasKeys && html`<kbd aria-hidden="true">${choice.id + 1}</kbd>`}
    <//>`;
  const text = withoutCommands(question.text);
  const words =
    kind === "colours"
      ? html`<h2><${Chip} look=${viewOf(state.match).lookOf(state.match, applied)} /><span>${text}</span></h2>`
      : html`
        <h2><${Icon} name="question" /><span>${marginMm == null ? "Your call" : "Close call"}</span></h2>
        <p class="subject">${subjectOf(state, question)}</p>
        <p>${text}</p>`;
  return html`
    <section class="call question">
      <${CloseUp} mm=${question.mm} moment=${question} />
      <div>${words}${marginMm != null && html`<p class="margin"><b>${marginMm.toFixed(1)} mm</b> margin</p>`}</div>
      <${Row}>${choices.map(button)}<//>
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
