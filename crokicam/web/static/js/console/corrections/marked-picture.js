// A real picture of the board with the ruling drawn on. Its pieces are tapped as on the diagram.

import { viewOf } from "../../games/views.js";
import { pieceButton, placedPieces, tapAt } from "../../parts/diagram.js";
import { paint } from "../../parts/looks.js";
import { classes, html, useRef, useState } from "../../ui.js";

// Wide enough to leave the piece, and any gap between it and a line, in plain view.
const RING_MM = 23;
const CIRCLE = Array.from({ length: 32 }, (_, step) => [Math.cos, Math.sin].map((f) => f((step * Math.PI) / 16)));
// Of a ring's width.
const LETTERING_SHARE = 0.5;
// A little of the room shows around the board, and with it the shooter's hand.
const FRAMED_REACH = 1.12;

function project(homography, [x, y]) {
  const [px, py, w] = homography.map(([a, b, c]) => a * x + b * y + c);
  return [px / w, py / w];
}

function unproject(homography, [x, y]) {
  const matrix = new DOMMatrix([
    ...[0, 1, 2].flatMap((column) => [...homography.map((row) => row[column]), 0]),
    0,
    0,
    0,
    1,
  ]);
  const point = matrix.inverse().transformPoint({ x, y, z: 1 });
  return [point.x / point.z, point.y / point.z];
}

/** The part of the picture that holds the board, as {left, top, width, height}. */
function framed({ homography, size_px: [width, height] }, outlineMm) {
  const points = outlineMm.map((mm) =>
    project(
      homography,
      mm.map((value) => value * FRAMED_REACH),
    ),
  );
  const span = (axis, size) => {
    const values = points.map((point) => point[axis]);
    return [Math.max(0, Math.min(...values)), Math.min(size, Math.max(...values))];
  };
  const [[left, right], [top, bottom]] = [span(0, width), span(1, height)];
  return { left, top, width: right - left, height: bottom - top };
}

/** `picture` is the server's account of the image at `source`. `children`, such as a clip, cover the image. */
export function MarkedPicture({ state, picture, source, onPiece, onEmpty, children }) {
  const { homography, size_px: sizePx } = picture;
  const drawing = useRef(null);
  // A browser shows the last picture until the next has come, and these marks do not belong on that one.
  const [shown, setShown] = useState(null);
  const arrived = () => setShown(source);
  const pieces = placedPieces(state);
  const frame = framed(picture, viewOf(state.match).OUTLINE_MM);
  const toPx = (mm) => project(homography, mm);

  function tap({ clientX, clientY }) {
    const point = new DOMPoint(clientX, clientY).matrixTransform(drawing.current.getScreenCTM().inverse());
    tapAt(unproject(homography, [point.x, point.y]), pieces, { onPiece, onEmpty });
  }

  const percent = (value, whole) => `${(100 * value) / whole}%`;
  const placing = {
    left: percent(-frame.left, frame.width),
    top: percent(-frame.top, frame.height),
    width: percent(sizePx[0], frame.width),
    height: percent(sizePx[1], frame.height),
  };
  const trail = ({ points }) =>
    html`<polyline class="trail" points=${points.map(([, ...mm]) => toPx(mm)).join(" ")} />`;
  const mark = (piece) => html`<${Mark} piece=${piece} toPx=${toPx} onPiece=${onPiece} />`;
  const askedPlace = ({ mm }) => html`<g class="doubt"><${Ring} points=${ringAt(mm, toPx)} /></g>`;
  return html`
    <div class="marked" style=${{ "--shape": frame.width / frame.height }}>
      <div style=${placing} class=${shown === source ? null : "stale"}>
        <img src=${source} alt="The board as it lay" onLoad=${arrived} onError=${arrived} />
        <svg ref=${drawing} viewBox="-0.5 -0.5 ${sizePx.join(" ")}" role=${onPiece ? "group" : "img"}
          aria-label="The ruling" onClick=${onPiece ? tap : null}>
          ${state.play.trails.slice(0, 1).map(trail)}
          ${questionsOnEmptyPlaces(state).map(askedPlace)}
          ${pieces.map(mark)}
        </svg>
        ${children}
      </div>
    </div>`;
}

/** Those that ask whether a disc was missed somewhere on the board that is on show. */
const questionsOnEmptyPlaces = ({ match, play }) =>
  match.questions.filter(
    ({ round, shot, disc, mm }) =>
      mm && disc == null && round === play.round && (shot == null || shot === play.last?.id),
  );

const ringAt = (mm, toPx) => CIRCLE.map(([x, y]) => toPx([mm[0] + RING_MM * x, mm[1] + RING_MM * y]));

const Ring = ({ points }) =>
  html`<polygon class="shade" points=${points.join(" ")} /><polygon points=${points.join(" ")} />`;

/** A ring in the side's colour. The value is written on the piece itself, where it can cover no other. */
function Mark({ piece, toPx, onPiece }) {
  const ring = ringAt(piece.mm, toPx);
  const [x, y] = toPx(piece.mm);
  const across = ring.map((point) => point[0]);
  const letteringPx = LETTERING_SHARE * (Math.max(...across) - Math.min(...across));
  return html`
    <g class=${classes("piece", piece.halo)} style=${paint(piece.look)} ...${pieceButton(piece, onPiece)}>
      <${Ring} points=${ring} />
      ${piece.text && html`<text x=${x} y=${y} font-size=${letteringPx}>${piece.text}</text>`}
    </g>`;
}
