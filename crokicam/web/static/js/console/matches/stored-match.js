// One stored match: its score card, pictures and exports.

import { address } from "../../api.js";
import { viewOf } from "../../games/views.js";
import { LinkButton } from "../../parts/buttons.js";
import { Card, Empty, Help, Picture, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { isOver, result } from "../../story.js";
import { html } from "../../ui.js";
import { Panels } from "../panels.js";
import { RoundsTable, roundLabel } from "../score-card.js";
import { isHidden, particulars } from "./words.js";

export function StoredMatch({ live, id }) {
  const path = `/matches/${encodeURIComponent(id)}`;
  const stored = useResource(path);
  const match = stored.value;
  const back = html`<${LinkButton} kind="plain back" icon="back" href="#matches">All matches<//>`;
  if (!match) return [back, html`<${Waiting} resource=${stored} />`];
  if (isHidden(live, match)) return [back, html`<${Empty}>The score is hidden until this match is over.<//>`];

  const file = ([format, label]) => html`
    <${LinkButton} kind="item" icon="download" href=${address(`${path}/export`, { format })} download="">${label}<//>`;
  return html`
    ${back}
    <${Card} title=${isOver(match) ? result(match) : `Unfinished, ${match.score.join("–")}`}>
      <${Help}>${particulars(match)}<//>
      <${RoundsTable} match=${match} />
    <//>
    ${live.role !== "public" && html`<${FinalPositions} match=${match} path=${path} />`}
    <${Panels} on="storedMatch" state=${{ ...live, match }} />
    <${Card} title="Export"><div class="items">${Object.entries(viewOf(match).EXPORTS).map(file)}</div><//>`;
}

function FinalPositions({ match, path }) {
  function picture(round, index) {
    const caption = `${viewOf(match).roundWord} ${roundLabel(match, round.id)}: ${round.points.join("–")}`;
    const source = address(`${path}/rounds/${index}/picture.jpg`);
    return (
      round.picture &&
      html`
        <a href=${source} target="_blank">
          <${Picture} src=${source} alt=${caption} loading="lazy" /><small>${caption}</small>
        </a>`
    );
  }
  if (!match.rounds.some((round) => round.picture)) return null;
  return html`<${Card} title="Final positions"><div class="gallery">${match.rounds.map(picture)}</div><//>`;
}
