// The board from above, with its pieces and the last shot's trail. The board's y points up, the drawing's down.

import { viewOf } from "../games/views.js";
import { html, useRef } from "../ui.js";
import { DiscShape } from "./looks.js";

const HALO_GAP_MM = 7;
// Half a fingertip, at the size that a phone draws the board.
const TAP_REACH_MM = 42;

/** A game's pieces are {id, mm, look, radius, text, label, halo: "doubt" | "out" | undefined}. */
export const placedPieces = (state) =>
  viewOf(state.match)
    .pieces(state)
    .filter((piece) => piece.mm);

/** Calls `onPiece` with the piece nearest to a tap at `mm`, or `onEmpty` if none is within reach. */
export function tapAt(mm, pieces, { onPiece, onEmpty }) {
  const distance = (piece) => Math.hypot(piece.mm[0] - mm[0], piece.mm[1] - mm[1]);
  const [nearest] = pieces.filter((piece) => distance(piece) < TAP_REACH_MM).sort((a, b) => distance(a) - distance(b));
  if (nearest) onPiece(nearest);
  else onEmpty?.(mm.map(Math.round));
}

/** The attributes that let a drawn piece be pressed from the keyboard. */
export function pieceButton(piece, onPiece) {
  function onKeyDown(event) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onPiece(piece);
  }
  return { "aria-label": piece.label, ...(onPiece && { role: "button", tabindex: 0, onKeyDown }) };
}

/** `onPiece(piece)` and `onEmpty(mm)` make it tappable. */
export function Diagram({ state, onPiece, onEmpty }) {
  const { EmptyBoard, reachMm, turnDegrees } = viewOf(state.match);
  const pieces = placedPieces(state);
  const turn = turnDegrees(state);
  const board = useRef(null);

  function tap({ clientX, clientY }) {
    const point = new DOMPoint(clientX, clientY).matrixTransform(board.current.getScreenCTM().inverse());
    tapAt([point.x, -point.y], pieces, { onPiece, onEmpty });
  }

  return html`
    <svg class="diagram" viewBox=${`${-reachMm} ${-reachMm} ${2 * reachMm} ${2 * reachMm}`}
      role=${onPiece ? "group" : "img"} aria-label="The board" onClick=${onPiece ? tap : null}>
      <g ref=${board} transform=${`rotate(${turn})`}>
        <g aria-hidden="true"><${EmptyBoard} /></g>
        ${state.play.trails.map(({ points }) => html`<${Trail} points=${points} />`)}
        ${pieces.map((piece) => html`<${Piece} piece=${piece} turn=${turn} onPiece=${onPiece} />`)}
      </g>
    </svg>`;
}

const Trail = ({ points }) =>
  html`<polyline class="trail" points=${points.map(([, x, y]) => `${x},${-y}`).join(" ")} />`;

const Piece = ({ piece, turn, onPiece }) => html`
  <g class="piece" transform=${`translate(${piece.mm[0]} ${-piece.mm[1]}) rotate(${-turn})`}
    ...${pieceButton(piece, onPiece)}>
    ${piece.halo && html`<circle class="halo ${piece.halo}" r=${piece.radius + HALO_GAP_MM} />`}
    <${DiscShape} look=${piece.look} radius=${piece.radius} text=${piece.text} />
  </g>`;
