// Set-up: the live picture with the fitted lines, advice, and handles for a fit that is off.

import { address } from "../api.js";
import { h } from "../dom.js";
import { viewOf } from "../games/views.js";
import { icon } from "../icons.js";
import { fitDrawing, startingHandles } from "./handles.js";
import { change, editing, hasCamera, session } from "./session.js";
import { toast } from "./toast.js";
import { button, card, help, linkButton, row, toggle } from "./widgets.js";

// Enough to aim and focus by, and light on the Pi.
const PICTURE_EVERY_MS = 300;
const FAULTS = {
  starting: "Starting",
  absent: "Not found",
  busy: "Busy",
  frozen: "Frozen",
  lost: "Lost",
  ended: "Ended",
  failed: "Failed",
};
const ACTIVITIES = { no_board: "No board", hands: "Hands", shot: "Shot" };

export function cameraWords({ state, activity }) {
  if (state === "none") return { isWell: true, short: "No camera" };
  if (state !== "running") return { isWell: false, short: FAULTS[state] };
  return { isWell: activity !== "no_board", short: ACTIVITIES[activity] ?? "Watching" };
}

export function cameraScreen() {
  let handles = null; // while the fit is being adjusted
  let pictureAskedAt = Date.now();

  // Single pictures, unlike a stream, hold no connection and carry on after the server restarts.
  function askAgain({ target }) {
    setTimeout(() => {
      if (!target.isConnected) return;
      pictureAskedAt = Date.now();
      session.redraw();
    }, PICTURE_EVERY_MS);
  }

  async function apply() {
    if (!(await change("PUT", "/camera/handles", { points_px: handles }))) return;
    handles = null;
    toast("The fit is saved");
    session.redraw();
  }

  return (state) => {
    if (!hasCamera(state)) return noCamera();
    const { camera, fit } = state;
    const source = address("/camera/picture.jpg", { at: pictureAskedAt });
    const [width, height] = camera.size_px ?? [4, 3];
    const adjust = editing(() => (handles = startingHandles(fit, camera.size_px)));
    const buttons = handles
      ? row(
          button(
            "Cancel",
            editing(() => (handles = null)),
          ),
          button("Use these points", apply, { kind: "primary" }),
        )
      : row(
          button("Adjust the fit", adjust, { icon: "pencil", disabled: !camera.size_px }),
          button("Find the board", () => change("DELETE", "/camera/handles"), {
            icon: "board",
            disabled: !camera.size_px,
          }),
        );
    return [
      h(
        ".viewfinder",
        { style: `--shape: ${width / height}` },
        h("img", { src: source, alt: "", onload: askAgain, onerror: askAgain, class: !camera.size_px && "blank" }),
        camera.size_px ? fitDrawing(fit, camera.size_px, handles) : h("p.empty", {}, "No picture yet"),
      ),
      h(
        ".beside",
        {},
        card(null, handles ? h("p", {}, viewOf(state.match).handlesHelp) : findings(state), buttons),
        card(
          null,
          toggle(
            "Start matches by themselves",
            `Once ${viewOf(state.match).howPlayStarts}`,
            state.settings.auto_start,
            (on) => change("PATCH", "/settings", { auto_start: on }),
          ),
          help(
            [camera.name, camera.size_px?.join(" × "), camera.fps && `${Math.round(camera.fps)} fps`]
              .filter(Boolean)
              .join(" · "),
          ),
          linkButton("Save this for a bug report", address("/camera/bug-report.zip"), {
            icon: "download",
            download: true,
          }),
        ),
      ),
    ];
  };
}

function findings({ camera, fit, advice }) {
  const line = (mood, text) =>
    text && h("li", { class: mood }, icon(mood === "good" ? "check" : "warning"), h("span", {}, text));
  const problems = new Set([camera.message, ...advice.map(({ message }) => message), camera.shed]);
  const isFitted = fit && cameraWords(camera).isWell;
  return h(
    "ul.findings",
    {},
    isFitted &&
      line("good", `Board found. The drawn lines lie about ${fit.fit_mm.toFixed(1)}\u00a0mm from the printed ones.`),
    isFitted && !advice.length && line("good", "Framing, focus and light are good."),
    [...problems].map((message) => line("bad", message)),
  );
}

const noCamera = () =>
  card(
    "No camera",
    h("p", {}, "You can score by hand on the Play screen. To have a camera referee, name it when you start crokicam:"),
    h("pre", {}, "crokicam serve pi\ncrokicam serve usb\ncrokicam serve rtsp://ADDRESS"),
  );
