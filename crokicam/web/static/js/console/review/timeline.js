// The match down one side: its open questions first, then every shot, round by round.

import { Icon } from "../../parts/icon.js";
import { clock, roundResult } from "../../story.js";
import { html, useEffect, useRef } from "../../ui.js";
import { subjectOf } from "../corrections/question.js";
import { roundTitle, ShotWords } from "../score-card.js";
import { isSameMoment, momentOfQuestion, questionsAt } from "./moments.js";

/** `children` go between the questions and the rounds. */
export function Timeline({ state, onMoment, children }) {
  const { match, moment } = state;
  const list = useRef(null);
  useEffect(() => keepInView(list.current), [moment.round, moment.shot]);
  const round = (each) => html`<${Round} key=${each.id} state=${state} round=${each} onMoment=${onMoment} />`;
  return html`
    <div class="timeline card" ref=${list}>
      ${match.questions.length > 0 && html`<${OpenQuestions} state=${state} onMoment=${onMoment} />`}
      ${children}
      ${match.rounds.map(round)}
    </div>`;
}

/** Scrolls the list alone. On a phone it has no scroll bar of its own, and the picture must stay in view. */
function keepInView(list) {
  const line = list.querySelector("[aria-current]");
  // The coach's chart must stay under the pointer that is choosing shots on it.
  if (!line || list.querySelector(".coach:hover, .coach:focus-within")) return;
  // A review opens at its first shot, and what is above the rounds is not to be scrolled past unseen.
  if (line === list.querySelector(".round .line")) return list.scrollTo(0, 0);
  const [inner, outer] = [line, list].map((element) => element.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top - outer.height / 2;
}

const Line = ({ state, moment, onMoment, children }) => html`
  <li>
    <button type="button" class="line" aria-current=${isSameMoment(moment, state.moment) ? "step" : null}
      onClick=${() => onMoment(moment)}>${children}</button>
  </li>`;

function OpenQuestions({ state, onMoment }) {
  const line = (question) => html`
    <${Line} key=${question.id} state=${state} moment=${momentOfQuestion(state.match, question)} onMoment=${onMoment}>
      <span class="doubt"><${Icon} name="question" /></span>
      <span class="what"><b>${subjectOf(state, question)}</b><small>${question.text}</small></span>
    <//>`;
  return html`
    <section aria-label="To settle">
      <h3>To settle<b class="doubt">${state.match.questions.length}</b></h3>
      <ol class="lines">${state.match.questions.map(line)}</ol>
    </section>`;
}

function Round({ state, round, onMoment }) {
  const { match } = state;
  const title = roundTitle(match, round.id);
  const doubt = (moment) =>
    questionsAt(match, moment).length > 0 && html`<span class="doubt"><${Icon} name="question" /></span>`;

  function shotLine(shot, index) {
    const moment = { round: round.id, shot: shot.id };
    return html`
      <${Line} key=${shot.id} state=${state} moment=${moment} onMoment=${onMoment}>
        <span class="count">${index + 1}</span>
        <${ShotWords} shot=${shot} call=${state.calls[shot.id]} />
        ${doubt(moment)}
        <span class="after">
          ${shot.points?.join("–")}${state.video && shot.time_s != null && html`<small>${clock(shot.time_s)}</small>`}
        </span>
      <//>`;
  }

  const end = { round: round.id, shot: null };
  const endLine = html`
    <${Line} state=${state} moment=${end} onMoment=${onMoment}>
      <span class="count"><${Icon} name="check" /></span>
      <span class="what">
        <b>${round.complete ? roundResult(match, round).headline : "Not finished"}</b>
        <small>${round.why_not_counted}</small>
      </span>
      ${doubt(end)}
      <span class="after">${round.points.join("–")}</span>
    <//>`;
  return html`
    <section class="round" aria-label=${title}>
      <h3>${title}</h3>
      <ol class="lines">${round.shots.map(shotLine)}${(round.complete || round.shots.length === 0) && endLine}</ol>
    </section>`;
}
