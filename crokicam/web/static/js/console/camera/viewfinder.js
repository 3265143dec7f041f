// The camera's picture with the fitted lines, and four handles that move by finger, mouse or arrow keys.

import { address } from "../../api.js";
import { Empty } from "../../parts/layout.js";
import { html, useEffect, useRef, useState } from "../../ui.js";
import { replaced } from "../state.js";

// Enough to aim and focus by, and light on the Pi.
const PICTURE_EVERY_MS = 300;
// As a share of the picture's width: about a fingertip on a phone.
const HANDLE_RADIUS = 0.055;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PX_WITH_SHIFT = 10;

const inside = (point, sizePx) => point.map((value, axis) => Math.min(sizePx[axis] - 1, Math.max(0, value)));

export function startingHandles(fit, [width, height]) {
  const reach = Math.min(width, height) / 4;
  const guess = [
    [1, -1],
    [-1, -1],
    [-1, 1],
    [1, 1],
  ].map(([x, y]) => [width / 2 + x * reach, height / 2 + y * reach]);
  return (fit?.handles_px ?? guess).map((point) => inside(point, [width, height]));
}

/** `sizePx` is null until the camera has a picture, and `handles` unless the fit is being adjusted. */
export function Viewfinder({ sizePx, fit, handles, onHandles }) {
  const [width, height] = sizePx ?? [4, 3];
  const handle = (point, index) => html`
    <${Handle} point=${point} number=${index + 1} radius=${HANDLE_RADIUS * width}
      onMove=${(to) => onHandles(replaced(handles, index, inside(to, sizePx)))} />`;
  const drawing = html`
    <svg viewBox="-0.5 -0.5 ${width} ${height}" class=${handles && "adjusting"} role="group"
      aria-label="The camera's picture, with the fitted lines">
      <g class="fit">${fit?.lines_px.map((line) => html`<polyline points=${line.join(" ")} />`)}</g>
      ${handles?.map(handle)}
    </svg>`;
  return html`
    <div class="viewfinder" style=${{ "--shape": width / height }}>
      <${LivePicture} isBlank=${!sizePx} />
      ${sizePx ? drawing : html`<${Empty}>No picture yet<//>`}
    </div>`;
}

/** Single pictures, unlike a stream, hold no connection and carry on after the server restarts. */
function LivePicture({ isBlank }) {
  const [askedAt, setAskedAt] = useState(Date.now);
  const timer = useRef(null);
  useEffect(() => () => clearTimeout(timer.current), []);
  function askAgain() {
    timer.current = setTimeout(() => setAskedAt(Date.now()), PICTURE_EVERY_MS);
  }
  return html`
    <img src=${address("/camera/picture.jpg", { at: askedAt })} alt="" class=${isBlank ? "blank" : null}
      onLoad=${askAgain} onError=${askAgain} />`;
}

function Handle({ point, number, radius, onMove }) {
  const grip = useRef(null);

  // The handle follows the finger's movement, not its place, so it can be held by the rim and seen.
  function take({ currentTarget, pointerId, clientX, clientY }) {
    currentTarget.setPointerCapture(pointerId);
    grip.current = { point, clientX, clientY, scale: currentTarget.ownerSVGElement.getScreenCTM().a };
  }

  function drag({ clientX, clientY }) {
    const from = grip.current;
    if (!from) return;
    onMove([
      from.point[0] + (clientX - from.clientX) / from.scale,
      from.point[1] + (clientY - from.clientY) / from.scale,
    ]);
  }

  function release() {
    grip.current = null;
  }

  function nudge(event) {
    const step = ARROWS[event.key]?.map((sign) => sign * (event.shiftKey ? PX_WITH_SHIFT : 1));
    if (!step) return;
    event.preventDefault();
    onMove([point[0] + step[0], point[1] + step[1]]);
  }

  return html`
    <g class="handle" transform="translate(${point.join(" ")})" tabindex="0" role="application"
      aria-label="Handle ${number}. Move it with the arrow keys." onKeyDown=${nudge}
      onPointerDown=${take} onPointerMove=${drag} onPointerUp=${release} onPointerCancel=${release}>
      <circle r=${radius} />
      <path d="M${-radius} 0H${radius}M0 ${-radius}V${radius}" />
    </g>`;
}
