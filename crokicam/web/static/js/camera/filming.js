// What the page shows while it films: the picture with the fitted lines, the score, the ruling and advice.

import { Button, Toggle } from "../parts/buttons.js";
import { Finding } from "../parts/layout.js";
import { SideCard } from "../parts/side-card.js";
import { SIDES } from "../story.js";
import { html, useEffect, useRef, useState } from "../ui.js";
import { get } from "./board.js";
import { canKeepAwake } from "./device.js";
import { Filmer } from "./filmer.js";
import { Ruling } from "./ruling.js";
import { useHold } from "./use-hold.js";

const ASK_EVERY_MS = 700;
const READY = "Ready to play. The green lines should lie on the printed ones.";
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

export function Filming({ takesOver, onStopped }) {
  const video = useRef(null);
  const [filmer, setFilmer] = useState(null);
  const { state, isLost } = usePolledState();
  useEffect(() => {
    const started = new Filmer(video.current, onStopped);
    setFilmer(started);
    started.start(takesOver);
  }, []);
  const isFilming = Boolean(state && filmer?.track);
  const seesBoard = Boolean(state?.fit) && state.camera.state === "running" && state.camera.activity !== "no_board";
  const holding = useHold(filmer, state, seesBoard);

  return html`
    <main class="filming">
      <div class="picture">
        <video ref=${video} autoplay muted playsinline aria-label="The camera's picture" />
        ${seesBoard && html`<${FittedLines} fit=${state.fit} />`}
      </div>
      <div class="panel">
        ${state && html`<div class="scores">${SIDES.map((team) => html`<${SideCard} state=${state} team=${team} />`)}</div>`}
        ${state && html`<${Ruling} state=${state} />`}
        ${isFilming && html`<${Notes} state=${state} seesBoard=${seesBoard} isLost=${isLost} filmer=${filmer} />`}
        ${
          isFilming &&
          !filmer.isAwake &&
          canKeepAwake() &&
          html`<${Button} onClick=${() => filmer.stayAwake()}>Keep this screen on<//>`
        }
        ${holding && html`<${HoldSwitch} holding=${holding} />`}
        <${Button} onClick=${() => filmer?.stop()}>Stop filming<//>
      </div>
    </main>`;
}

function HoldSwitch({ holding: { held, isWorking, set } }) {
  const outcome = held?.length ? `Holding ${held.join(" and ")}` : "This camera does better on automatic";
  const note = held ? outcome : "Takes a few seconds, between shots";
  return html`
    <${Toggle} label="Hold focus and exposure" note=${note} value=${isWorking || held?.length > 0} onChange=${set} />`;
}

const FittedLines = ({ fit }) => html`
  <svg viewBox="-0.5 -0.5 ${fit.size_px.join(" ")}" role="img" aria-label="The fitted lines">
    ${fit.lines_px.map((line) => html`<polyline points=${line.join(" ")} />`)}
  </svg>`;

// The board's own words for these speak of handles, which only the console has.
const NO_BOARD = "Looking for the board. Aim the phone so that all of it is in the picture.";
const POOR_FIT = "The green lines are off the printed ones. Move the phone a little, or raise it.";
// The board's other states tell the console what this phone is doing, which it knows better itself.
const OWN_STATES = { absent: "Starting…", frozen: "Starting…", lost: "Starting…" };

function problemsOf({ camera, advice }, isLost, filmer) {
  if (isLost) return ["The board cannot be reached. Check the Wi-Fi. The last 30 seconds are kept to send."];
  return [
    OWN_STATES[camera.state] ?? (camera.activity === "no_board" ? NO_BOARD : camera.message),
    ...advice.map(({ kind, message }) => (kind === "fit" ? POOR_FIT : message)),
    filmer.waitedS > NOTICEABLE_LAG_S &&
      `The Wi-Fi is slow: the board is ${Math.round(filmer.waitedS)} seconds behind.`,
    !filmer.isAwake && "This screen may lock and stop the camera. Switch off auto-lock and power saving.",
  ].filter(Boolean);
}

const Notes = ({ state, seesBoard, isLost, filmer }) => html`
  <ul class="notes" role="status">
    <${Finding} isGood text=${seesBoard && !isLost && !state.play.last && READY} />
    ${problemsOf(state, isLost, filmer).map((text) => html`<${Finding} text=${text} />`)}
  </ul>`;
