// The board from above, with its pieces and the last shot's trail. The board's y points up, the drawing's down.

import { svg } from "./dom.js";
import { discShape } from "./looks.js";

const HALO_GAP_MM = 7;
// Half a fingertip, at the size that a phone draws the board.
const TAP_REACH_MM = 42;

/**
 * `onPiece(piece)` and `onEmpty(mm)` make it tappable. A game's `pieces` are
 * {id, mm, look, radius, text, label, halo: "doubt" | "out" | undefined}.
 */
export function diagram(view, state, { onPiece, onEmpty } = {}) {
  const pieces = view.pieces(state).filter((piece) => piece.mm);
  const reach = view.reachMm;
  const turn = view.turnDegrees(state);

  function tap(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.firstChild.getScreenCTM().inverse());
    const mm = [Math.round(point.x), Math.round(-point.y)];
    const distance = (piece) => Math.hypot(piece.mm[0] - mm[0], piece.mm[1] - mm[1]);
    const [nearest] = pieces
      .filter((piece) => distance(piece) < TAP_REACH_MM)
      .sort((a, b) => distance(a) - distance(b));
    if (nearest) onPiece(nearest);
    else onEmpty(mm);
  }

  return svg(
    "svg.diagram",
    {
      viewBox: `${-reach} ${-reach} ${2 * reach} ${2 * reach}`,
      role: onPiece ? "group" : "img",
      "aria-label": "The board",
      onclick: onPiece ? tap : null,
    },
    svg(
      "g",
      { transform: `rotate(${turn})` },
      svg("g", { "aria-hidden": true }, view.emptyBoard()),
      svg("g", {}, state.play.trails.map(trailShape)),
      pieces.map((piece) => pieceShape(piece, turn, onPiece)),
    ),
  );
}

const trailShape = ({ points }) => svg("polyline.trail", { points: points.map(([, x, y]) => `${x},${-y}`).join(" ") });

function pieceShape(piece, turn, onPiece) {
  const asButton = onPiece && {
    role: "button",
    tabindex: 0,
    onkeydown(event) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onPiece(piece);
    },
  };
  return svg(
    "g.piece",
    { transform: `translate(${piece.mm[0]} ${-piece.mm[1]}) rotate(${-turn})`, "aria-label": piece.label, ...asButton },
    piece.halo && svg("circle.halo", { class: piece.halo, r: piece.radius + HALO_GAP_MM }),
    discShape(piece.look, piece.radius, piece.text),
  );
}
