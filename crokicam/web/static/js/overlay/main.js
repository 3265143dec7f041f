// The broadcast overlay. It must run in Chromium 103, which OBS 30 embeds.

import { diagram } from "../diagram.js";
import { h, show } from "../dom.js";
import { follow } from "../feed.js";
import { viewOf } from "../games/views.js";
import { chip } from "../looks.js";
import { news } from "../story.js";
import { bug } from "./bug.js";
import { readOptions } from "./options.js";

const BANNER_MS = 3500;
// A restart takes less. After this the score is probably wrong, and no score is better than that.
const STALE_MS = 60000;

const options = readOptions(location.search);
const page = document.querySelector("main");
const [score, board, banner] = page.children;
const waiting = [];
let staleTimer = null;

page.dataset.position = options.position;
page.style.setProperty("--size", options.size);

function draw(state, previous) {
  const view = viewOf(state.match);
  page.hidden = state.settings.hide_overlay;
  show(score, bug(state));
  show(board, options.board && diagram(view, state));
  if (!options.banners || page.hidden) return;
  for (const item of news(state, previous)) {
    const look = item.team !== null && view.currentLook(state, item.team);
    if (waiting.push({ ...item, look }) === 1) playBanners();
  }
}

function playBanners() {
  if (!waiting.length) return banner.replaceChildren();
  const { kind, look, headline, detail } = waiting[0];
  banner.replaceChildren(
    h(
      ".banner",
      { class: kind, style: `animation-duration: ${BANNER_MS}ms` },
      look && chip(look),
      h("b.name", {}, headline),
      h("span.name", {}, detail),
    ),
  );
  setTimeout(() => {
    waiting.shift();
    playBanners();
  }, BANNER_MS);
}

follow({
  onSnapshot(state, previous) {
    clearTimeout(staleTimer);
    staleTimer = null;
    if (options.delayS) setTimeout(draw, 1000 * options.delayS, state, previous);
    else draw(state, previous);
  },
  onLost() {
    staleTimer ??= setTimeout(() => (page.hidden = true), STALE_MS + 1000 * options.delayS);
  },
});

// Tells the local file that frames this page to stop reloading it.
parent.postMessage("crokicam-overlay-loaded", "*");
