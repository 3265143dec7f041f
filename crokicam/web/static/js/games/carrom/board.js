// A regulation carrom board from above, in millimetres.

import { html } from "../../ui.js";

export const reachMm = 396;
export const COIN_MM = 16;
const HALF_MM = 370;
const POCKET_MM = 24;
const CENTRE_CIRCLE_MM = 85;

/** Points round the board's edge. */
export const OUTLINE_MM = [-reachMm, reachMm].flatMap((x) => [-reachMm, reachMm].map((y) => [x, y]));

const Square = ({ kind, half, corner }) =>
  html`<rect class=${kind} x=${-half} y=${-half} width=${2 * half} height=${2 * half} rx=${corner} />`;

const Side = ({ degrees }) => html`
  <g transform="rotate(${degrees})">
    <path class="line" d="M-219 270H219M-219 238H219M120 120 300 300" />
    ${[-219, 219].map((cx) => html`<circle class="red-print" cx=${cx} cy="254" r=${COIN_MM} />`)}
    <circle class="sunk" cx=${HALF_MM - POCKET_MM} cy=${HALF_MM - POCKET_MM} r=${POCKET_MM} />
  </g>`;

export const EmptyBoard = () => html`
  <${Square} kind="rail" half=${reachMm} corner=${34} />
  <${Square} kind="surface" half=${HALF_MM} corner=${POCKET_MM} />
  <circle class="inlay" r=${CENTRE_CIRCLE_MM} />
  <circle class="line" r=${CENTRE_CIRCLE_MM} />
  <circle class="red-print" r=${COIN_MM} />
  ${[0, 90, 180, 270].map((degrees) => html`<${Side} degrees=${degrees} />`)}`;
