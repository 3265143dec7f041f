// A pool's table and a knockout's bracket. Styled by css/hall/parts.css.

import { Fitted } from "../../parts/fitted.js";
import { classes, html } from "../../ui.js";
import { Name } from "./fixture.js";

const SHORT_HEADINGS = { "Match points": "Pts", Points: "Pts", Buchholz: "Buch.", "Net score": "Net" };
const SHORT_REASONS = { "Head-to-head": "H2H" };

/** `rows` are some or all of a group's standings. `own` is an entrant to pick out. */
export const Standings = ({ title, columns, rows, own }) => html`
  <table class="standings">
    <thead>
      <tr>
        <th colspan="2" class="who">${title}</th>
        <th>Played</th>
        ${columns.map((column) => html`<th title=${column}>${SHORT_HEADINGS[column] ?? column}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map((row) => html`<${Standing} key=${row.entrant} row=${row} isOwn=${row.entrant === own} />`)}
    </tbody>
  </table>`;

function Standing({ row, isOwn }) {
  const remark = row.has_withdrawn
    ? "withdrew"
    : row.decided_by && `on ${SHORT_REASONS[row.decided_by] ?? row.decided_by.replace(/^[^B]/, lower)}`;
  return html`
    <tr class=${classes(row.goes_through && "through", row.has_withdrawn && "withdrawn", isOwn && "own")}>
      <td class="rank">${row.games ? `${row.is_level ? "=" : ""}${row.rank}` : ""}</td>
      <td class="who"><${Fitted} kind="entrant"><bdi>${row.name}</bdi>${remark && html`<small>${remark}</small>`}<//></td>
      <td class="played">${row.games}</td>
      ${row.figures.map((figure, at) => html`<td class=${at ? "tie-break" : "total"}>${figure}</td>`)}
    </tr>`;
}

const lower = (letter) => letter.toLowerCase();

export const Bracket = ({ rounds }) => html`
  <div class="bracket">
    ${rounds.map(
      ({ name, ties }) => html`
        <section>
          <h3>${name}</h3>
          <ol>${ties.map((tie) => html`<li><${Tie} tie=${tie} /></li>`)}</ol>
        </section>`,
    )}
  </div>`;

const Tie = ({ tie }) => html`
  <div class=${classes("tie", tie.board && "in-play")}>
    ${tie.names.map(
      (name, team) => html`
        <p class=${classes(tie.winner === team && "won", (!name || tie.winner === 1 - team) && "out")}>
          <${Name}>${name === "" ? "Bye" : (name ?? "\u00a0")}<//>
          <b title=${tie.is_by_shoot_out ? "Won in a shoot-out" : null}>${tie.score?.[team]}${tie.is_by_shoot_out && tie.winner === team && "*"}</b>
        </p>`,
    )}
  </div>`;
