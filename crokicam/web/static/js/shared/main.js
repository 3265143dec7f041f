// A match in one file: the result, the card, the best shots, the report, and every shot on the diagram.

import { Lead, Result, Sides } from "../console/report/parts.js";
import { Rounds } from "../console/report/rounds.js";
import { RoundsTable } from "../console/score-card.js";
import { Card, Help } from "../parts/layout.js";
import { dotted } from "../parts/words.js";
import { html, render } from "../ui.js";
import { answers } from "./answers.js";

function SharedMatch({ match, report, clips }) {
  const rounds = match.rounds.filter(({ counted }) => counted);
  const title = dotted(match.title?.event, match.title?.stage);
  return html`
    <main>
      <${Result} match=${match}><${Help}>${title}<//><//>
      <div class="columns">
        <div class="beside">
          ${match.rounds.length > 0 && html`<${Card} title="Score card"><${RoundsTable} match=${match} /><//>`}
          ${clips.length > 0 && html`<${Card} title="Highlights"><div class="clips">${clips.map(Clip)}</div><//>`}
          ${report.scores.length > 1 && html`<${Lead} match=${match} report=${report} />`}
        </div>
        <div class="beside">
          ${rounds.length > 0 && html`<${Rounds} match=${match} rounds=${rounds} path="" />`}
          ${report.sides.length > 0 && html`<${Sides} match=${match} report=${report} />`}
        </div>
      </div>
      <${Help}>Made with crokicam<//>
    </main>`;
}

const Clip = ({ title, name, place, video, poster }) => html`
  <figure>
    <video src=${video} poster=${poster} controls muted playsinline preload="none" aria-label="${title}, ${name}" />
    <figcaption><b>${title}</b><small class="name">${name} · ${place}</small></figcaption>
  </figure>`;

// A mail program's preview runs no code, and shows this instead.
document.getElementById("preview").remove();
const page = html`<${SharedMatch} match=${answers["/match"]} report=${answers["/report"]} clips=${answers["/clips"]} />`;
render(page, document.body.appendChild(document.createElement("div")));
