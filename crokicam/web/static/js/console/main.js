// The console: its frame, and which screen is showing.

import { rememberToken } from "../api.js";
import { h, show } from "../dom.js";
import { follow } from "../feed.js";
import { icon } from "../icons.js";
import { news, stage } from "../story.js";
import { cameraScreen, cameraWords } from "./camera.js";
import { historyScreen } from "./history.js";
import { newMatchScreen } from "./new-match.js";
import { playScreen } from "./play.js";
import { hasCamera, isInControl, session } from "./session.js";
import { shareScreen } from "./share.js";
import { closeSheet, drawSheet } from "./sheet.js";
import { sound } from "./sounds.js";

// `open(argument)` runs on entering a screen, and gives the function that draws it from a state.
const SCREENS = {
  play: { label: "Play", icon: "board", open: playScreen },
  new: { label: "New match", icon: "plus", open: newMatchScreen, needsControl: true },
  matches: { label: "Matches", icon: "list", open: historyScreen },
  camera: { label: "Camera", icon: "camera", open: cameraScreen, needsControl: true },
  share: { label: "Screens", icon: "screen", open: shareScreen, needsControl: true },
};
const [header, alerts, main, nav] = ["header", ".alerts", "main", "nav"].map((name) => document.querySelector(name));
let screen = null;

function enter() {
  const [asked, argument] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(SCREENS, asked) && isOpenTo(session.state, asked) ? asked : "play";
  main.replaceChildren();
  main.className = name;
  scrollTo(0, 0);
  return { name, draw: SCREENS[name].open(argument) };
}

const isOpenTo = (state, name) => isInControl(state) || !SCREENS[name].needsControl;
const alert = (text, name = "warning") => text && h("p.alert", { class: name }, icon(name), h("span", {}, text));

function tab([name, { label, icon: picture }]) {
  const current = name === screen.name ? "page" : null;
  return isOpenTo(session.state, name) && h("a", { href: `#${name}`, "aria-current": current }, icon(picture), label);
}

session.redraw = () => {
  const { state, lost } = session;
  if (!state) return show(alerts, alert(lost));
  screen ??= enter();
  const camera = cameraWords(state.camera);
  document.title = state.board ? `${state.board} · crokicam` : "crokicam";
  document.body.classList.toggle("lost", Boolean(lost));
  show(
    header,
    h("h1.name", {}, state.board || "crokicam"),
    h("p.stage", {}, stage(state)),
    hasCamera(state) && h("p.watching", { class: camera.isWell ? "good" : "bad" }, icon("camera"), camera.short),
  );
  show(
    alerts,
    alert(lost),
    alert(state.notice),
    !lost && screen.name === "play" && !camera.isWell && alert(state.camera.message),
    !isInControl(state) && alert("You are watching. To make changes, scan the board's QR code.", "lock"),
  );
  show(main, screen.draw(state));
  show(nav, Object.entries(SCREENS).map(tab));
  drawSheet();
};

addEventListener("hashchange", () => {
  screen = null;
  closeSheet();
  session.redraw();
});

rememberToken();
follow({
  onSnapshot(state, previous) {
    Object.assign(session, { state, lost: "" });
    session.redraw();
    for (const { kind } of news(state, previous)) sound(kind);
  },
  onLost(message) {
    session.lost = message;
    session.redraw();
  },
});
