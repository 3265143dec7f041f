// A call that the camera is unsure of, with its answers.

import { controlsOf } from "../../games/controls.js";
import { viewOf } from "../../games/views.js";
import { Button, Row } from "../../parts/buttons.js";
import { callText } from "../../parts/call.js";
import { Chip } from "../../parts/looks.js";
import { dotted } from "../../parts/words.js";
import { isSecret } from "../../story.js";
import { html, useState } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { roundTitle } from "../score-card.js";
import { ClosedSheet, Sheet } from "../sheet.js";
import { isInControl } from "../state.js";
import { useKeys } from "../use-keys.js";
import { withoutCommands } from "../wording.js";
import { QuestionPicture } from "./close-up.js";
import { ShotSheet } from "./shot-sheet.js";

/** The kinds of question that ask who plays which colour. */
export const SIDE_QUESTIONS = ["colours", "photo_colours", "white"];

/** "Round 2 · Shot 7 · Ann’s disc", as far as that is known. */
export function subjectOf(state, question) {
  const { match } = state;
  if (question.kind === "colours") return "The whole match";
  const shots = match.rounds.find(({ id }) => id === question.round)?.shots ?? [];
  const shotNumber = shots.findIndex(({ id }) => id === question.shot) + 1;
  const owner = match.names[question.team];
  return dotted(
    roundTitle(match, question.round),
    shotNumber > 0 && !isSecret(state) && `${viewOf(match).shotWord} ${shotNumber}`,
    owner && (question.disc == null ? owner : `${owner}’s disc`),
  );
}

/** With `hasKeys`, the number keys answer it too. `onAnswered` gets the board's reply. */
export function Question({ question, hasKeys = false, onAnswered }) {
  const { state, record, openSheet } = useMatch();
  const { id, kind, choices, applied, shot } = question;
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
  const isAboutRound = kind === "cut_short";
  const isAboutShot = shot != null && question.disc == null && !isAboutRound;
  const recorded =
    isAboutShot && state.calls[shot]
      ? `The call: ${callText(state.calls[shot])}`
      : `“${choices[applied].label}” counts for now`;
  // With names, the question is about a colour and the answers are players. Without, the answers are the colours.
  const hasNames = state.match.teams.some(({ players }) => players.length > 0);
  const words =
    kind === "colours"
      ? html`<h2>${hasNames && html`<${Chip} look=${viewOf(state.match).lookOf(state.match, applied)} />`}<span>${text}</span></h2>`
      : html`
        <p class="subject">${subjectOf(state, question)}</p>
        <h2>${text}</h2>
        ${isLikely(choices[applied]) && html`<p class="recorded">${recorded}</p>`}`;
  const { RoundSheet } = controlsOf(state.match);
  const opening = (label, sheet) =>
    html`<${Button} disabled=${!mayAnswer} onClick=${() => openSheet(sheet)}>${label}<//>`;
  const other = opening("Something else", html`<${ShotSheet} id=${shot} />`);
  const count = opening("Enter its score", html`<${RoundSheet} id=${question.round} />`);
  return html`
    <section class="call question" aria-label="A question">
      <${QuestionPicture} question=${question} />
      <div>${words}</div>
      <${Row}>${choices.map(button)}${isAboutShot && other}${isAboutRound && count}<//>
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
