import { viewOf } from "../../games/views.js";
import { Button, LinkButton } from "../../parts/buttons.js";
import { Icon } from "../../parts/icon.js";
import { Card, Empty, Waiting } from "../../parts/layout.js";
import { Chip } from "../../parts/looks.js";
import { useResource } from "../../parts/use-resource.js";
import { finalScore, SIDES } from "../../story.js";
import { classes, html, useState } from "../../ui.js";
import { isInControl } from "../state.js";
import { UploadLines } from "../upload/progress.js";
import { useUploads } from "../upload/use-uploads.js";
import { isHidden, particulars } from "./words.js";

const PAGE = 20;
const STATUS_NOTES = { playing: " · unfinished", abandoned: " · abandoned" };

export const MatchList = ({ state }) =>
  isInControl(state) ? html`<${ListWithUploads} state=${state} />` : html`<${Matches} state=${state} />`;

function ListWithUploads({ state }) {
  const uploads = useUploads().value?.uploads ?? [];
  const scored = uploads.filter(({ stage }) => stage === "done").length;
  return html`
    <${LinkButton} kind="item" icon="upload" href="#upload">Score a video<//>
    ${scored < uploads.length && html`<${Card} title="Videos"><${UploadLines} uploads=${uploads} /><//>`}
    <${Matches} state=${state} revision=${scored} />`;
}

const Matches = ({ state, revision }) =>
  html`<${Card} title="Matches"><${Page} state=${state} offset=${0} revision=${revision} /><//>`;

/** One page of matches, and on request those after it. */
function Page({ state, offset, revision }) {
  const page = useResource(`/matches?limit=${PAGE}&offset=${offset}&set_aside=true`, revision);
  const [hasNext, setHasNext] = useState(false);
  if (!page.value) return html`<${Waiting} resource=${page} />`;
  if (offset + page.value.length === 0) return html`<${Empty}>No matches yet. Each is kept from its first shot.<//>`;
  return html`
    <ol class="lines">
      ${page.value.map((match) => html`<${Summary} match=${match} isHidden=${isHidden(state, match)} />`)}
    </ol>
    ${hasNext && html`<${Page} state=${state} offset=${offset + PAGE} revision=${revision} />`}
    ${!hasNext && page.value.length === PAGE && html`<${Button} onClick=${() => setHasNext(true)}>Show older<//>`}`;
}

function Summary({ match, isHidden }) {
  if (match.status === "damaged" || match.status === "practice") return html`<${Unscored} match=${match} />`;
  const doubts = match.open_questions;
  const side = (team) => html`
    <span class=${classes("with-chip", match.winner === team && "winner")}>
      <${Chip} look=${viewOf(match).lookOf(match, team)} />
      <span class="name">${match.names[team]}</span>
      ${match.winner === team && html`<${Icon} name="cup" />`}
      <b>${isHidden ? "–" : finalScore(match)[team]}</b>
    </span>`;
  return html`
    <li>
      <a class="line summary" href="#matches/${match.id}">
        <span class="what">
          ${SIDES.map(side)}
          <small>${particulars(match)}${STATUS_NOTES[match.status]}</small>
          ${doubts > 0 && html`<small class="doubt">${doubts} ${doubts > 1 ? "calls" : "call"} to settle</small>`}
        </span>
        <${Icon} name="next" />
      </a>
    </li>`;
}

/** A match that was called practice opens, to be brought back. A damaged one is only named. */
function Unscored({ match }) {
  const note = match.error ? html`<small class="bad">${match.error}</small>` : html`<small>Called practice</small>`;
  const what = html`
    <span class="what quiet"><span class="name">${match.names.join(" v ")}</span><small>${particulars(match)}</small>${note}</span>`;
  return match.error
    ? html`<li><div class="line">${what}</div></li>`
    : html`<li><a class="line" href="#matches/${match.id}">${what}<${Icon} name="next" /></a></li>`;
}
