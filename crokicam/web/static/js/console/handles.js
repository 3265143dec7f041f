// The fitted lines over the camera's picture, and four handles that move by finger, mouse or arrow keys.

import { svg } from "../dom.js";
import { session } from "./session.js";

// As a share of the picture's width: about a fingertip on a phone.
const HANDLE_RADIUS = 0.055;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PX_WITH_SHIFT = 10;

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

const inside = (point, sizePx) => point.map((value, axis) => Math.min(sizePx[axis] - 1, Math.max(0, value)));

/** `handles` are changed in place. */
export function fitDrawing(fit, sizePx, handles) {
  const radius = HANDLE_RADIUS * sizePx[0];

  function handle(point, index) {
    function moveTo(x, y) {
      handles[index] = inside([x, y], sizePx);
      session.redraw();
    }

    // The handle follows the finger's movement, not its place, so it can be held by the rim and seen.
    function onpointerdown(down) {
      const scale = this.ownerSVGElement.getScreenCTM().a;
      this.setPointerCapture(down.pointerId);
      this.onpointermove = (move) =>
        moveTo(point[0] + (move.clientX - down.clientX) / scale, point[1] + (move.clientY - down.clientY) / scale);
      this.onpointerup = this.onpointercancel = () => (this.onpointermove = null);
    }

    function onkeydown(event) {
      const step = ARROWS[event.key]?.map((sign) => sign * (event.shiftKey ? PX_WITH_SHIFT : 1));
      if (!step) return;
      event.preventDefault();
      moveTo(point[0] + step[0], point[1] + step[1]);
    }

    const label = `Handle ${index + 1}. Move it with the arrow keys.`;
    return svg(
      "g.handle",
      {
        transform: `translate(${point.join(" ")})`,
        tabindex: 0,
        role: "application",
        "aria-label": label,
        onpointerdown,
        onkeydown,
      },
      svg("circle", { r: radius }),
      svg("path", { d: `M${-radius} 0H${radius}M0 ${-radius}V${radius}` }),
    );
  }

  return svg(
    "svg",
    {
      viewBox: `-0.5 -0.5 ${sizePx.join(" ")}`,
      class: handles && "adjusting",
      role: "group",
      "aria-label": "The camera's picture, with the fitted lines",
    },
    svg(
      "g.fit",
      {},
      fit?.lines_px.map((line) => svg("polyline", { points: line.join(" ") })),
    ),
    handles?.map(handle),
  );
}
