// A game's empty board from above, in millimetres. Its shapes are the `empty_board` of its broadcast part, in Python.

// The server makes this module: see web/routes/pages.py.
import { EMPTY_BOARDS } from "../from-server.js";
import { html } from "../ui.js";

// Of half a square's side, as in broadcast/diagram.py.
const CORNER_SHARE = 0.075;
const POINTS_ROUND_A_CIRCLE = 24;

function Shape({ kind, paint, size_mm: size, points_mm: points }) {
  const [[x, y]] = points;
  if (kind === "line") return html`<polyline class=${paint} points=${points.map(([x, y]) => [x, -y]).join(" ")} />`;
  if (kind !== "square") return html`<circle class=${paint} cx=${x} cy=${-y} r=${size} />`;
  return html`<rect class=${paint} x=${-size} y=${-size} width=${2 * size} height=${2 * size} rx=${CORNER_SHARE * size} />`;
}

function pointsRound({ kind, size_mm: size }) {
  if (kind === "square") return [-size, size].flatMap((x) => [-size, size].map((y) => [x, y]));
  return Array.from({ length: POINTS_ROUND_A_CIRCLE }, (_, step) => {
    const angle = (2 * Math.PI * step) / POINTS_ROUND_A_CIRCLE;
    return [size * Math.cos(angle), size * Math.sin(angle)];
  });
}

/** The board as a component, the distance from its centre to its edge, and points round that edge. */
export function drawnBoard(game) {
  const shapes = EMPTY_BOARDS[game];
  const [outermost] = shapes;
  return {
    EmptyBoard: () => shapes.map((shape) => html`<${Shape} ...${shape} />`),
    reachMm: outermost.size_mm,
    OUTLINE_MM: pointsRound(outermost),
  };
}
