// The cards of a match report, which the console and a shared page both show.

import { viewOf } from "../../games/views.js";
import { Icon } from "../../parts/icon.js";
import { Card, Help } from "../../parts/layout.js";
import { Named } from "../../parts/looks.js";
import { finalScore, SIDES } from "../../story.js";
import { classes, html } from "../../ui.js";
import { particulars } from "../matches/words.js";
import { Chart } from "../players/chart.js";
import { basisOf } from "../players/words.js";
import { comparison, headline, leadOf } from "./story.js";

const sideName = (match, team) =>
  html`<${Named} look=${viewOf(match).lookOf(match, team)} name=${match.names[team]} />`;

export function Result({ match, children }) {
  const side = (team) => html`
    <div class=${classes("final", match.winner === team && "winner")}>
      <b>${finalScore(match)[team]}</b>${sideName(match, team)}
    </div>`;
  const doubts = match.questions.length;
  return html`
    <section class="card verdict">
      <h2>${match.winner !== null && html`<${Icon} name="cup" />`}<span>${headline(match)}</span></h2>
      <div class="finals">${SIDES.map(side)}</div>
      <${Help}>${particulars(match)}${doubts > 0 && ` · ${doubts} unanswered, which may change this`}<//>
      ${children}
    </section>`;
}

export function Sides({ match, report }) {
  const row = ({ label, sides }) => html`
    <li>
      <h3>${label}</h3>
      ${sides.map(
        ({ text, share, isAhead, measure }) => html`
          <div class=${classes("half", isAhead && "ahead")}>
            <p><b>${text}</b><small>${measure.kind === "rate" && measure.count > 0 && `${measure.total}/${measure.count}`}</small></p>
            <span class="bar" role="img" aria-label=${basisOf(measure)}><i style=${{ width: `${100 * share}%` }} /></span>
          </div>`,
      )}
    </li>`;
  return html`
    <${Card} title="Side by side">
      <div class="top-line">${SIDES.map((team) => sideName(match, team))}</div>
      <ul class="compared">${comparison(report).map(row)}</ul>
    <//>`;
}

export function Lead({ match, report }) {
  const { points, reach, labelAt, sentence } = leadOf(match, report);
  return html`
    <${Card} title="The lead">
      <${Help}>${sentence}<//>
      <div class="lead">
        <small class="name">▲ ${match.names[0]} ahead</small>
        <${Chart} points=${points} mark=${0} range=${[-reach, reach]} isWhole heightPx=${170} label=${sentence}
          writeX=${labelAt} writeY=${(lead) => `${Math.abs(lead)}`} />
        <small class="name">▼ ${match.names[1]} ahead</small>
      </div>
    <//>`;
}
