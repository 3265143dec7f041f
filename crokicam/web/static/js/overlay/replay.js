// The instant replay: a page that is transparent until it plays the last shot, slowly, with its trails.

import { request } from "../api.js";
import { follow } from "../feed.js";
import { Icon } from "../parts/icon.js";
import { html, pause, render, useEffect, useLayoutEffect, useRef, useState } from "../ui.js";
import { Banner } from "./bug.js";
import { newIn } from "./on-air.js";
import { readOptions } from "./options.js";

const SLOWER_BY = 3;
// Time to see the shot's result, and its banner, before the replay takes the picture.
const AFTER_HIGHLIGHT_MS = 1500;
const LEAD_IN_S = 0.3;
const LEAD_OUT_S = 0.4;
// After this a disc is only spinning down.
const LONGEST_S = 2.4;
const HOLD_AT_END_MS = 600;
// As shares of the picture's shorter side.
const TRAIL_WIDTH = 0.007;
const TRAIL_EDGE_WIDTH = 0.012;

const optionsIn = (state) => readOptions(location.search, state.settings.overlay);

/** Calls `onClip` when a replay is due. The frames are fetched at once, as the next shot will replace them. */
function watchForReplays(onClip) {
  let highlight = null;

  async function cue(state, waitMs, banner) {
    const dueAt = performance.now() + waitMs + 1000 * optionsIn(state).delayS;
    const { flick_s: flickS, rest_s: restS } = state.last_shot;
    const endS = Math.min(restS + LEAD_OUT_S, flickS + LONGEST_S);
    const all = await request("GET", "/camera/last-shot").catch(() => []);
    const frames = all.filter(({ time_s: timeS }) => timeS >= flickS - LEAD_IN_S && timeS <= endS);
    if (frames.length) setTimeout(onClip, dueAt - performance.now(), { frames, state, banner });
  }

  follow({
    onSnapshot(state, previous) {
      const banner = newIn("banners", state, previous).findLast(({ kind }) => kind === "cheer");
      if (banner) highlight = { shot: banner.shot, banner, isDue: state.settings.overlay.auto_replay };
      if (!state.last_shot?.replay) return;
      // A call is published before its clip is ready, so the two may come in different snapshots.
      const own = highlight?.shot === state.last_shot.id && state.last_shot.id === state.play.last?.id && highlight;
      if (previous && state.replays > previous.replays) cue(state, 0, own?.banner);
      else if (own?.isDue && !state.settings.hide_overlay) cue(state, AFTER_HIGHLIGHT_MS, own.banner);
      if (own) own.isDue = false;
    },
  });
}

function draw(canvas, picture, timeS, { last_shot: shot, trail_looks: looks }) {
  const [left, top, width, height] = shot.crop_px;
  [canvas.width, canvas.height] = [width, height];
  const pen = canvas.getContext("2d");
  const side = Math.min(canvas.width, canvas.height);
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  pen.translate(-left, -top);
  pen.lineCap = pen.lineJoin = "round";
  // The shot piece's trail is the first, and lies on top.
  for (const [index, trail] of [...shot.trails_px.entries()].reverse()) {
    pen.beginPath();
    for (const [pointS, x, y] of trail) if (pointS <= timeS) pen.lineTo(x, y);
    for (const [colour, share] of [
      ["#fff", TRAIL_EDGE_WIDTH],
      [`rgb(${looks[index]?.rgb ?? [255, 194, 75]})`, TRAIL_WIDTH],
    ]) {
      pen.strokeStyle = colour;
      pen.lineWidth = share * side;
      pen.stroke();
    }
  }
}

function Player({ clip, onEnd }) {
  const canvas = useRef(null);
  useLayoutEffect(() => {
    let isWanted = true;
    async function play() {
      const startedAt = performance.now();
      for (const { time_s: timeS, jpeg } of clip.frames) {
        const picture = Object.assign(new Image(), { src: `data:image/jpeg;base64,${jpeg}` });
        const dueAt = startedAt + 1000 * SLOWER_BY * (timeS - clip.frames[0].time_s);
        await Promise.all([picture.decode(), pause(dueAt - performance.now())]);
        if (!isWanted) return;
        draw(canvas.current, picture, timeS, clip.state);
      }
      await pause(HOLD_AT_END_MS);
    }
    play().finally(() => isWanted && onEnd());
    return () => {
      isWanted = false;
    };
  }, [clip]);
  return html`
    <div class="replay">
      <canvas ref=${canvas} role="img" aria-label="The last shot, slowly" />
      <div class="stack">
        <p class="replay-tag"><${Icon} name="play" />Replay</p>
        ${clip.banner && optionsIn(clip.state).banners && html`<${Banner} ...${clip.banner} kind="round" />`}
      </div>
    </div>`;
}

function Replay() {
  const [clip, setClip] = useState(null);
  useEffect(() => {
    watchForReplays(setClip);
    parent.postMessage("crokicam-overlay-loaded", "*");
  }, []);
  return clip && html`<${Player} clip=${clip} onEnd=${() => setClip(null)} />`;
}

render(html`<${Replay} />`, document.body);
