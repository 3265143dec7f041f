// What the page shows while it films: the picture with the fitted lines, advice, and the score.

import { Button, Toggle } from "../parts/buttons.js";
import { Icon } from "../parts/icon.js";
import { SideCard } from "../parts/side-card.js";
import { SIDES } from "../story.js";
import { html, useEffect, useRef, useState } from "../ui.js";
import { get } from "./board.js";
import { canHold, hold } from "./device.js";
import { Filmer } from "./filmer.js";

const ASK_EVERY_MS = 700;
// A camera's focus and exposure settle within this of its being aimed.
const SETTLE_MS = 2500;
const NOTICEABLE_LAG_S = 2;

/** The board's state, asked for over and over. `isLost` is set while it does not answer. */
function usePolledState() {
  const [polled, setPolled] = useState({ state: null, isLost: false });
  useEffect(() => {
    let timer = null;
    let isWanted = true;
    async function ask() {
      const state = await get("/state").catch(() => null);
      if (!isWanted) return;
      setPolled((last) => ({ state: state ?? last.state, isLost: !state }));
      timer = setTimeout(ask, ASK_EVERY_MS);
    }
    ask();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, []);
  return polled;
}

/** Holds the camera's settings once it has seen the board for a moment, and lets them go while it is being aimed. */
function useHold(track, isWanted) {
  useEffect(() => {
    if (!track || !isWanted || !canHold(track)) return;
    const timer = setTimeout(hold, SETTLE_MS, track, true);
    return () => {
      clearTimeout(timer);
      hold(track, false);
    };
  }, [track, isWanted]);
}

export function Filming({ takesOver, onStopped }) {
  const video = useRef(null);
  const [filmer, setFilmer] = useState(null);
  const [wantsHold, setWantsHold] = useState(true);
  const { state, isLost } = usePolledState();
  useEffect(() => {
    const started = new Filmer(video.current, onStopped);
    setFilmer(started);
    started.start(takesOver);
  }, []);
  const track = filmer?.track;
  const seesBoard = Boolean(state?.fit) && state.camera.state === "running" && state.camera.activity !== "no_board";
  useHold(track, wantsHold && seesBoard);

  return html`
    <main class="filming">
      <div class="picture">
        <video ref=${video} autoplay muted playsinline aria-label="The camera's picture" />
        ${seesBoard && html`<${FittedLines} fit=${state.fit} />`}
      </div>
      <div class="panel">
        ${state && html`<div class="scores">${SIDES.map((team) => html`<${SideCard} state=${state} team=${team} />`)}</div>`}
        ${state && track && html`<${Notes} state=${state} seesBoard=${seesBoard} isLost=${isLost} filmer=${filmer} />`}
        ${
          track &&
          canHold(track) &&
          html`<${Toggle} label="Hold focus and exposure" value=${wantsHold} onChange=${setWantsHold} />`
        }
        <${Button} onClick=${() => filmer?.stop()}>Stop filming<//>
      </div>
    </main>`;
}

const FittedLines = ({ fit }) => html`
  <svg viewBox="-0.5 -0.5 ${fit.size_px.join(" ")}" role="img" aria-label="The fitted lines">
    ${fit.lines_px.map((line) => html`<polyline points=${line.join(" ")} />`)}
  </svg>`;

function problemsOf({ camera, advice }, isLost, filmer) {
  if (isLost) return ["The board cannot be reached. Check the Wi-Fi. The last 30 seconds are kept to send."];
  return [
    camera.state === "absent" ? "Starting…" : camera.message,
    ...advice.map(({ message }) => message),
    filmer.waitedS > NOTICEABLE_LAG_S &&
      `The Wi-Fi is slow: the board is ${Math.round(filmer.waitedS)} seconds behind.`,
    !filmer.isAwake && "This screen may lock and stop the camera. Switch off auto-lock and power saving.",
  ].filter(Boolean);
}

function Notes({ state, seesBoard, isLost, filmer }) {
  const note = (mood, text) =>
    html`<li class=${mood}><${Icon} name=${mood === "good" ? "check" : "warning"} /><span>${text}</span></li>`;
  return html`
    <ul class="notes" role="status">
      ${seesBoard && !isLost && note("good", "Watching the board. The green lines should match the printed ones.")}
      ${problemsOf(state, isLost, filmer).map((text) => note("bad", text))}
    </ul>`;
}
