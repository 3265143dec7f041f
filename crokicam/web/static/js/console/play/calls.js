// The one thing that players need to know now: a question, the result, or the last ruling and what to take off.

import { viewOf } from "../../games/views.js";
import { Button, LinkButton, Row } from "../../parts/buttons.js";
import { CallLine, lastCall, moodOf } from "../../parts/call.js";
import { ChoreList, hasChores } from "../../parts/chores.js";
import { Icon } from "../../parts/icon.js";
import { Help } from "../../parts/layout.js";
import { counted } from "../../parts/words.js";
import { gameResult, isOver, isSecret, result, roundResult, shownRound } from "../../story.js";
import { classes, html } from "../../ui.js";
import { setPaused } from "../corrections/match-menu.js";
import { OpenGames } from "../corrections/open-games.js";
import { Question, QuestionsSheet, SIDE_QUESTIONS } from "../corrections/question.js";
import { useMatch } from "../match-scope.js";
import { hasCamera, isInControl } from "../state.js";

const Call = ({ kind, children }) => html`<section class="call ${kind}">${children}</section>`;

const Headline = ({ icon, aside, children }) =>
  html`<h2><${Icon} name=${icon} /><span>${children}</span>${aside && html`<b>${aside}</b>`}</h2>`;

/** The one to show. Until it is known who plays which colour, every other answer may go to the wrong player. */
export function pressingQuestion({ match, play }) {
  const questions = match.status === "practice" ? [] : match.questions;
  return (
    questions.find(({ kind }) => SIDE_QUESTIONS.includes(kind)) ??
    questions.findLast(({ round }) => round === play.round)
  );
}

export function Calls() {
  const { state, openSheet } = useMatch();
  const { match } = state;
  const paused = state.paused && html`<${Paused} />`;
  if (match.status === "practice") return paused || html`<${WarmUp} />`;

  const latest = pressingQuestion(state);
  const others = match.questions.length - (latest ? 1 : 0);
  const settle = () => openSheet(html`<${QuestionsSheet} />`);
  return [
    paused,
    html`<${OpenGames} />`,
    latest && html`<${Question} key=${latest.id} question=${latest} />`,
    others > 0 &&
      html`
        <${Button} icon="question" onClick=${settle}>
          ${counted(others, latest ? "more call" : "earlier call")} to settle
        <//>`,
    isOver(match) ? !latest && html`<${Result} />` : html`<${Ruling} isInDoubt=${Boolean(latest)} />`,
  ];
}

function Paused() {
  const resume = html`<${Button} kind="primary" icon="play" onClick=${() => setPaused(false)}>Resume<//>`;
  return html`
    <${Call} kind="warm-up paused">
      <div><h2>Paused</h2><${Help}>The camera is ignored.<//></div>${isInControl(useMatch().state) && resume}
    <//>`;
}

function WarmUp() {
  const { state, post } = useMatch();
  const startsItself = `The match starts once ${viewOf(state.match).howPlayStarts}.`;
  const { title, note, action } = hasCamera(state)
    ? {
        title: "Warming up",
        note: state.settings.auto_start ? startsItself : "Nothing counts until the match starts.",
        action: html`<${Button} kind="primary" icon="play" onClick=${() => post("", {})}>Start<//>`,
      }
    : {
        title: "Ready to play",
        note: "Choose names and rules, or just score.",
        action: html`<${LinkButton} kind="primary" href="#new">Set up<//>`,
      };
  return html`
    <${Call} kind="warm-up"><div><h2>${title}</h2><${Help}>${note}<//></div>${isInControl(state) && action}<//>`;
}

function Result() {
  const { state, post } = useMatch();
  const rematch = (isSwapped) => post("/rematch", { swap_sides: isSwapped });
  const next = html`
    <${Row}>
      <${Button} kind="primary" onClick=${() => rematch(false)}>Rematch<//>
      <${Button} onClick=${() => rematch(true)}>Swap sides<//>
      <${LinkButton} href="#new">New players<//>
    <//>`;
  return html`
    <${Call} kind="result">
      <${Headline} icon="cup">${result(state.match)}<//>
      ${state.match.questions.length > 0 && html`<${Help}>This may change once every call is settled.<//>`}
      ${isInControl(state) && next}
    <//>`;
}

function Ruling({ isInDoubt }) {
  const { state } = useMatch();
  const { match, play } = state;
  const view = viewOf(match);
  const round = shownRound(state);
  const chores = html`<${ChoreList} state=${state} />`;
  // A winner named now might be the wrong player.
  if (isInDoubt && round?.complete) return null;
  if (round?.complete) {
    const { headline, count, detail } = isSecret(state)
      ? { headline: `${view.roundWord} over` }
      : roundResult(match, round);
    const notes = [!isSecret(state) && gameResult(match, round), view.noteAfterRound?.(state)];
    return html`
      <${Call} kind="round">
        <${Headline} icon="check" aside=${detail}>${headline}${count && html`, <span class="count-of-round">${count}</span>`}<//>
        <${Help}>${notes.filter(Boolean).join(" ")}<//>
      <//>`;
  }
  if (play.awaits_count) {
    return html`<${Call} kind="round"><${Headline} icon="list">Every shot is in. Now count the discs.<//><//>`;
  }
  const call = !isInDoubt && lastCall(state);
  if (!call) return hasChores(state) && html`<${Call} kind="ruling">${chores}<//>`;
  return html`<${Call} kind=${classes("ruling", moodOf(call))}><${CallLine} call=${call} />${chores}<//>`;
}
