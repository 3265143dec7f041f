// A match report: the result, the sides compared, how the lead moved, and each round.

import { viewOf } from "../../games/views.js";
import { Button, LinkButton } from "../../parts/buttons.js";
import { Icon } from "../../parts/icon.js";
import { Card, Empty, Help, Waiting } from "../../parts/layout.js";
import { Named } from "../../parts/looks.js";
import { useResource } from "../../parts/use-resource.js";
import { finalScore, SIDES } from "../../story.js";
import { classes, html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { isHidden, particulars } from "../matches/words.js";
import { Chart } from "../players/chart.js";
import { basisOf } from "../players/words.js";
import { PictureSheet } from "./picture-sheet.js";
import { Rounds } from "./rounds.js";
import { comparison, headline, leadOf } from "./story.js";

export function ReportScreen({ state, argument: id }) {
  const { openSheet } = useMatch();
  const path = `/matches/${encodeURIComponent(id)}`;
  const revision = state.match.id === id ? state.play.version : null;
  const [stored, figures] = [useResource(path, revision), useResource(`${path}/report`, revision)];
  const [match, report] = [stored.value, figures.value];
  const back = html`<${LinkButton} kind="plain back" icon="back" href="#matches/${id}">Score card<//>`;
  if (!match || !report) return [back, html`<${Waiting} resource=${match ? figures : stored} />`];
  if (isHidden(state, match)) return [back, html`<${Empty}>The score is hidden until this match is over.<//>`];

  const share = () => openSheet(html`<${PictureSheet} match=${match} report=${report} />`);
  const rounds = match.rounds.filter(({ counted }) => counted);
  return html`
    ${back}
    <${Result} match=${match}><${Button} kind="primary" icon="photo" onClick=${share}>Save as a picture<//><//>
    ${report.sides.length > 0 && html`<${Sides} match=${match} report=${report} />`}
    ${report.scores.length > 1 && html`<${Lead} match=${match} report=${report} />`}
    ${rounds.length > 0 && html`<${Rounds} match=${match} rounds=${rounds} path=${path} revision=${revision} />`}`;
}

const sideName = (match, team) =>
  html`<${Named} look=${viewOf(match).lookOf(match, team)} name=${match.names[team]} />`;

function Result({ match, children }) {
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

function Sides({ match, report }) {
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

function Lead({ match, report }) {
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
