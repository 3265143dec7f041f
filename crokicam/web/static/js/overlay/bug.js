// The score bug, its banners and the card between rounds. Every word and figure comes from the server's scoreboard.

import { Icon } from "../parts/icon.js";
import { Chip, Pips } from "../parts/looks.js";
import { classes, html } from "../ui.js";

// More would not fit across the picture.
const CARD_ROUNDS = 8;

const nameLines = ({ sides }) => Math.max(...sides.map(({ lines }) => lines.length));
const hasBranding = ({ event, stage, logo }) => Boolean(event || stage || logo);

/** In ems, with room for "Under review", so that the page can tell what else will fit. */
export const bugHeight = (board, branding) => 2.3 * hasBranding(branding) + 3 + 2 * (nameLines(board) * 1.35 + 1.7);

export const Bug = ({ board, branding }) => html`
  <div class="bug" style=${{ "--name-lines": nameLines(board) }}>
    <${Branding} ...${branding} />
    <${Heading} board=${board} title=${board.stage} labels=${board.sides[0].figures.map(({ label }) => label)} />
    ${board.sides.map(
      (side, team) => html`
        <${Row} side=${side} team=${team} cells=${side.figures} isUp=${side.is_up}>
          ${board.is_playing && html`<${PiecesLeft} side=${side} />`}
        <//>`,
    )}
    ${board.under_review && html`<div class="review"><${Icon} name="question" />Under review</div>`}
  </div>`;

export function Card({ board, branding, durationMs }) {
  const rounds = board.rounds.slice(-CARD_ROUNDS);
  const cells = (team) => rounds.map(({ points, winner }) => ({ value: points[team], isWon: winner === team }));
  const style = { "--name-lines": nameLines(board), "--rounds": rounds.length, animationDuration: `${durationMs}ms` };
  return html`
    <div class="card" style=${style}>
      <${Branding} ...${branding} />
      <${Heading} board=${board} title=${board.card_title} labels=${rounds.map(({ number }) => number)} />
      ${board.sides.map((side, team) => html`<${Row} side=${side} cells=${cells(team)} />`)}
    </div>`;
}

/** Without `durationMs` it stays. */
export const Banner = ({ kind, look, headline, detail, durationMs }) => html`
  <div class=${classes("banner", kind, durationMs && "passing")} style=${{ animationDuration: `${durationMs}ms` }}>
    ${look && html`<${Chip} look=${look} />`}
    <p><b>${headline}</b>${detail && html`<span>${detail}</span>`}</p>
  </div>`;

const Branding = ({ event, stage, logo }) =>
  hasBranding({ event, stage, logo }) &&
  html`
    <div class="branding">
      ${logo && html`<img src=${logo} alt="" />`}
      <div class="words"><span class="name">${event}</span><span class="name stage">${stage}</span></div>
    </div>`;

const Heading = ({ board, title, labels }) => html`
  <div class="row heading">
    <div class="title">${board.board && html`<span class="name">${board.board}</span>`}<b>${title}</b></div>
    ${labels.map((label) => html`<div class="figure"><span>${label}</span></div>`)}
    <div class="total"><span>Score</span></div>
  </div>`;

const Row = ({ side, team, cells, isUp, children }) => html`
  <div class="row" data-team=${team}>
    <${Chip} look=${side.look} />
    <div class="who">
      <div>
        <p class="names">${side.lines.map((line, index) => [index > 0 && " ", html`<span class="name">${line}</span>`])}</p>
        <span class="mark">
          ${isUp && html`<${Icon} name="play" />`}${side.is_winner && html`<${Icon} name="cup" />`}
        </span>
      </div>
      ${children}
    </div>
    ${cells.map(({ value, isWon }) => html`<div class=${classes("figure", isWon && "won")}><span>${value}</span></div>`)}
    <div class="total"><span>${side.score}</span></div>
  </div>`;

const PiecesLeft = ({ side: { look, left, pieces, badge } }) => html`
  <div class="left">
    <${Pips} look=${look} count=${left} total=${pieces} label="left" />
    <div class="badge-room">${badge && html`<span class="badge"><${Icon} name=${badge.icon} />${badge.text}</span>`}</div>
  </div>`;
