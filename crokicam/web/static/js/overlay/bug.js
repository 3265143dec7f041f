// The score bug, its banners and the card between rounds. Every word and figure comes from the server's scoreboard.

import { Fitted, FittedName } from "../parts/fitted.js";
import { Icon } from "../parts/icon.js";
import { Chip, Pips } from "../parts/looks.js";
import { classes, html } from "../ui.js";

// More would not fit across the picture.
const CARD_ROUNDS = 8;

const nameLines = ({ sides }) => Math.max(...sides.map(({ lines }) => lines.length));
const hasBranding = ({ event, stage, logo }) => Boolean(event || stage || logo);

/** In ems, with room for "Under review", so that the page can tell what else will fit. */
export const bugHeight = (board, branding) =>
  2.3 * hasBranding(branding) + 3 + 2 * (nameLines(board) * 1.35 + 1.7) + (board.chance ? 2 : 0);

export const Bug = ({ board, branding }) => html`
  <div class="bug" style=${{ "--name-lines": nameLines(board) }}>
    <${Branding} ...${branding} />
    <${Heading} board=${board} title=${board.stage} labels=${board.sides[0].figures.map(({ label }) => label)}
      mainLabel=${board.sides[0].main.label} />
    ${board.sides.map(
      (side, team) => html`
        <${Row} side=${side} team=${team} cells=${side.figures} main=${side.main.value} isUp=${side.is_up}>
          ${board.is_playing && html`<${UnderName} side=${side} hasPips=${board.is_under_way} />`}
        <//>`,
    )}
    ${board.chance && html`<${Chance} chance=${board.chance} sides=${board.sides} />`}
    ${board.under_review && html`<div class="review"><${Icon} name="question" />Under review</div>`}
  </div>`;

/** The first side's share of the bar is on the left. */
function Chance({ chance: { label, percents }, sides }) {
  const figure = (team) => html`<b><${Chip} look=${sides[team].look} />${percents[team]}%</b>`;
  const share = (team) =>
    html`<i style=${{ width: `${percents[team]}%`, background: `rgb(${sides[team].look.rgb.join(",")})` }} />`;
  return html`
    <div class="chance">
      <p>${figure(0)}<span>${label}</span>${figure(1)}</p>
      <div>${share(0)}${share(1)}</div>
    </div>`;
}

export function Card({ board, branding, durationMs }) {
  const rounds = board.rounds.slice(-CARD_ROUNDS);
  const cells = (team) => rounds.map(({ points, winner }) => ({ value: points[team], isWon: winner === team }));
  const style = { "--name-lines": nameLines(board), "--rounds": rounds.length, animationDuration: `${durationMs}ms` };
  return html`
    <div class="card" style=${style}>
      <${Branding} ...${branding} />
      <${Heading} board=${board} title=${board.card_title} labels=${rounds.map(({ number }) => number)} mainLabel="Score" />
      ${board.sides.map((side, team) => html`<${Row} side=${side} cells=${cells(team)} main=${side.score} />`)}
    </div>`;
}

/** Without `durationMs` it stays. */
export const Banner = ({ kind, look, headline, detail, durationMs }) => html`
  <div class=${classes("banner", kind, durationMs && "passing")} style=${{ animationDuration: `${durationMs}ms` }}>
    ${look && html`<${Chip} look=${look} />`}
    <p><b>${headline}</b>${detail && html`<span>${detail}</span>`}</p>
  </div>`;

export const Branding = ({ event, stage, logo }) =>
  hasBranding({ event, stage, logo }) &&
  html`
    <div class="branding">
      ${logo && html`<img src=${logo} alt="" />`}
      <${Fitted} kind="words"><bdi>${event}</bdi><bdi class="stage">${stage}</bdi><//>
    </div>`;

const Heading = ({ board, title, labels, mainLabel }) => html`
  <div class="row heading">
    <${Fitted} kind="title">${board.board && html`<bdi>${board.board}</bdi>`}<b>${title}</b><//>
    ${labels.map((label) => html`<div class="figure"><${Fitted}>${label}<//></div>`)}
    <div class="total"><${Fitted}>${mainLabel}<//></div>
  </div>`;

const Row = ({ side, team, cells, main, isUp, children }) => html`
  <div class="row" data-team=${team}>
    <${Chip} look=${side.look} />
    <div class="who">
      <div>
        <${FittedName} lines=${side.lines} />
        <span class="mark">
          ${isUp && html`<${Icon} name="play" />`}${side.is_winner && html`<${Icon} name="cup" />`}
        </span>
      </div>
      ${children}
    </div>
    ${cells.map(({ value, isWon }) => html`<div class=${classes("figure", isWon && "won")}><span>${value}</span></div>`)}
    <div class="total"><span>${main}</span></div>
  </div>`;

const UnderName = ({ side: { look, left, pieces, badge }, hasPips }) => html`
  <div class="left">
    ${hasPips && html`<${Pips} look=${look} count=${left} total=${pieces} label="left" />`}
    <div class="badge-room">${badge && html`<span class="badge"><${Icon} name=${badge.icon} />${badge.text}</span>`}</div>
  </div>`;
