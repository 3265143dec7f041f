// The seasons, and the one that the address names, as #seasons/ID.

import { address } from "../../api.js";
import { LinkLine, Nothing, StillReading } from "../../console/players/parts.js";
import { Button, IconButton, LinkButton } from "../../parts/buttons.js";
import { Card, Empty, Help, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { counted } from "../../parts/words.js";
import { html, useState } from "../../ui.js";
import { EventLines } from "./past.js";
import { SeasonForm } from "./season-form.js";

export const SeasonsScreen = ({ state, argument }) =>
  argument ? html`<${Season} key=${argument} id=${argument} revision=${state.revision} />` : html`<${SeasonList} />`;

const SiteLink = ({ season, children }) =>
  html`<${LinkButton} kind="item" icon="download" href=${address("/site.zip", season ? { season } : {})}>${children}<//>`;

function SeasonList() {
  const club = useResource("/seasons");
  const [isAdding, setAdding] = useState(false);
  if (!club.value) return html`<${Waiting} resource=${club} />`;
  const { seasons, events, pending } = club.value;
  const line = ({ id, season }) =>
    html`<${LinkLine} href="#seasons/${id}" title=${season.name} note=${counted(season.events.length, "night")} />`;
  return html`
    <${StillReading} pending=${pending} />
    <${Card} title="Seasons">
      ${
        seasons.length
          ? html`<ul class="lines">${seasons.map(line)}</ul>`
          : html`<${Nothing} icon="cup" title="No season yet">A season adds up its nights into one table. Earlier nights can be part of it.<//>`
      }
      <${Button} icon="plus" onClick=${() => setAdding(true)}>New season<//>
    <//>
    ${
      events.length > 0 &&
      html`
        <${Card} title="The club's site">
          <${Help}>A page for each season, night and player, to put on any web space. It shows the players' names.<//>
          <${SiteLink}>Download it, as a ZIP file<//>
        <//>`
    }
    ${isAdding && html`<${SeasonForm} close=${() => setAdding(false)} />`}`;
}

function Season({ id, revision }) {
  const table = useResource(`/seasons/${encodeURIComponent(id)}`, revision);
  const [isEditing, setEditing] = useState(false);
  if (!table.value) return html`<${Waiting} resource=${table} />`;
  const { season, rule, rows, nights, nights_played: played, pending } = table.value;
  return html`
    <div class="top-line">
      <${LinkButton} kind="plain" icon="back" href="#seasons">All seasons<//>
      <${IconButton} class="plain" icon="pencil" label="Edit this season" onClick=${() => setEditing(true)} />
    </div>
    <${StillReading} pending=${pending} />
    <${Card} title=${season.name}>
      ${rows.length ? html`<${SeasonTable} rows=${rows} played=${played} />` : html`<${Empty}>Its first result will start the table.<//>`}
      <${Help}>${rule}<//>
    <//>
    ${nights.length > 0 && html`<${Card} title="Nights"><${EventLines} events=${[...nights].reverse()} /><//>`}
    ${rows.length > 0 && html`<${SiteLink} season=${id}>This season as a site<//>`}
    ${isEditing && html`<${SeasonForm} id=${id} season=${season} onSaved=${table.reload} close=${() => setEditing(false)} />`}`;
}

const SeasonTable = ({ rows, played }) => html`
  <table class="standings season">
    <thead><tr><th colspan="2" /><th>Nights</th><th>Average</th><th>Total</th></tr></thead>
    <tbody>
      ${rows.map(
        ({ id, rank, name, nights, average, total }) => html`
          <tr key=${id}>
            <td class="rank">${rank}</td>
            <td class="who"><a href="#players/${id}">${name}</a></td>
            <td class="played">${nights} of ${played}</td>
            <td class="tie-break">${average.toFixed(1)}</td>
            <td class="total">${total}</td>
          </tr>`,
      )}
    </tbody>
  </table>`;
