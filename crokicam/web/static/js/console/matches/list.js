import { viewOf } from "../../games/views.js";
import { Button } from "../../parts/buttons.js";
import { Icon } from "../../parts/icon.js";
import { Card, Empty, Waiting } from "../../parts/layout.js";
import { Chip } from "../../parts/looks.js";
import { useResource } from "../../parts/use-resource.js";
import { finalScore, SIDES } from "../../story.js";
import { classes, html, useState } from "../../ui.js";
import { isHidden, particulars } from "./words.js";

const PAGE = 20;
const STATUS_NOTES = { playing: " · unfinished", abandoned: " · abandoned" };

export const MatchList = ({ state }) => html`<${Card} title="Matches"><${Page} state=${state} offset=${0} /><//>`;

/** One page of matches, and on request those after it. */
function Page({ state, offset }) {
  const page = useResource(`/matches?limit=${PAGE}&offset=${offset}`);
  const [hasNext, setHasNext] = useState(false);
  if (!page.value) return html`<${Waiting} resource=${page} />`;
  if (offset + page.value.length === 0) return html`<${Empty}>No matches yet. Each is kept from its first shot.<//>`;
  return html`
    <ol class="lines">
      ${page.value.map((match) => html`<${Summary} match=${match} isHidden=${isHidden(state, match)} />`)}
    </ol>
    ${hasNext && html`<${Page} state=${state} offset=${offset + PAGE} />`}
    ${!hasNext && page.value.length === PAGE && html`<${Button} onClick=${() => setHasNext(true)}>Show older<//>`}`;
}

function Summary({ match, isHidden }) {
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
        <span class="what">${SIDES.map(side)}<small>${particulars(match)}${STATUS_NOTES[match.status]}</small></span>
        <${Icon} name="next" />
      </a>
    </li>`;
}
