// A regulation crokinole board from above, in millimetres.

import { html } from "../../ui.js";

export const reachMm = 352;
export const OUTER_LINE_MM = 304.8;
const MIDDLE_LINE_MM = 203.2;
const INNER_LINE_MM = 101.6;
const SURFACE_MM = 330;
const HOLE_MM = 17.5;
const QUADRANT_LINES_DEGREES = [45, 135, 225, 315];
const PEGS_DEGREES = Array.from({ length: 8 }, (_, peg) => 22.5 + 45 * peg);

/** Points round the board's edge. */
export const OUTLINE_MM = Array.from({ length: 24 }, (_, step) => (step * Math.PI) / 12).map((angle) => [
  reachMm * Math.cos(angle),
  reachMm * Math.sin(angle),
]);

export const EmptyBoard = () => html`
  <circle class="rail" r=${reachMm} />
  <circle class="sunk" r=${reachMm - 9} />
  <circle class="surface" r=${SURFACE_MM} />
  <circle class="inlay" r=${INNER_LINE_MM} />
  ${[INNER_LINE_MM, MIDDLE_LINE_MM, OUTER_LINE_MM].map((r) => html`<circle class="line" r=${r} />`)}
  ${QUADRANT_LINES_DEGREES.map(
    (degrees) => html`<path class="line" transform="rotate(${degrees})" d="M${MIDDLE_LINE_MM} 0H${OUTER_LINE_MM}" />`,
  )}
  ${PEGS_DEGREES.map(
    (degrees) => html`<circle class="rail" transform="rotate(${degrees})" cx=${INNER_LINE_MM} r="5.5" />`,
  )}
  <circle class="sunk" r=${HOLE_MM} />`;
