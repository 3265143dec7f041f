// The coach's shot, drawn and played on the board as it lay before the real one.

import { viewOf } from "../../games/views.js";
import { DiscShape } from "../../parts/looks.js";
import { html, useEffect, useState } from "../../ui.js";

const PIECE_MM = 16;
const SLOWER_BY = 2;
// The position is shown for this long before the shot, and what it leaves for as long after.
const PAUSE_S = 1;

/** Where a piece is, with y up. Between its points it moves evenly. */
function placeAt(points, timeS) {
  const next = points.findIndex(([s]) => s > timeS);
  if (next <= 0) return points.at(next).slice(1);
  const [[s0, x0, y0], [s1, x1, y1]] = [points[next - 1], points[next]];
  const share = (timeS - s0) / (s1 - s0);
  return [x0 + share * (x1 - x0), y0 + share * (y1 - y0)];
}

/** The time within a shot that is played over and over. For someone who has asked for no motion, it stays at 0. */
function useShotTime(lengthS) {
  const [timeS, setTimeS] = useState(0);
  useEffect(() => {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const startMs = performance.now();
    let frame = requestAnimationFrame(function advance() {
      const loopS = ((performance.now() - startMs) / 1000) % (SLOWER_BY * lengthS + 2 * PAUSE_S);
      setTimeS(Math.min(Math.max((loopS - PAUSE_S) / SLOWER_BY, 0), lengthS));
      frame = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(frame);
  }, [lengthS]);
  return timeS;
}

/** Clockwise, so that the diagram lies as the board does in the clip: the picture's way along the board's x axis. */
function turnLike({ homography: [[a, , c], [d, , f], [g, , i]] }) {
  return Math.round((Math.atan2(d * i - f * g, a * i - c * g) * 180) / Math.PI);
}

export function BestShot({ state, best }) {
  const { EmptyBoard, reachMm, turnDegrees, currentLook } = viewOf(state.match);
  const turn = state.picture?.kind === "video" ? turnLike(state.picture) : turnDegrees(state);
  const timeS = useShotTime(Math.max(...best.pieces.map(({ points }) => points.at(-1)[0])));
  const path = ({ points }, index) =>
    points.length > 1 &&
    html`<polyline class=${index ? "trail" : "advised"} points=${points.map(([, x, y]) => `${x},${-y}`).join(" ")} />`;
  const piece = ({ team, points }) => {
    const [x, y] = placeAt(points, timeS);
    return html`
      <g class="played" transform="translate(${x} ${-y})">
        <${DiscShape} look=${currentLook(state, team)} radius=${PIECE_MM} />
      </g>`;
  };
  return html`
    <svg class="diagram" viewBox="${-reachMm} ${-reachMm} ${2 * reachMm} ${2 * reachMm}" role="img" aria-label=${best.words}>
      <g transform="rotate(${turn})">
        <${EmptyBoard} />${best.pieces.map(path)}${best.pieces.map(piece)}
      </g>
    </svg>`;
}
