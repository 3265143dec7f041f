// The panel that slides up over a screen.

import { h, show } from "../dom.js";
import { icon } from "../icons.js";
import { change, record, session, versionOf } from "./session.js";

const dialog = document.querySelector("dialog");
let current = null;

/** `build(state)` gives {title, body} at each redraw, or nothing once what the sheet is about has gone. */
export function openSheet(build) {
  current = { build, match: session.state.match.id };
  session.pinned = versionOf(session.state);
  dialog.replaceChildren(h(".sheet"), h(".toasts", { role: "status" }));
  drawSheet();
  if (current && !dialog.open) dialog.showModal();
  else dialog.querySelector("button")?.focus();
}

export function closeSheet() {
  current = session.pinned = null;
  dialog.close();
}

export function drawSheet() {
  if (!current) return;
  const sheet = current.match === session.state.match.id && current.build(session.state);
  if (!sheet) return closeSheet();
  const close = h("button.plain", { onclick: closeSheet, "aria-label": "Close" }, icon("close"));
  show(dialog.firstChild, h(".sheet-top", {}, h("h2", { id: "sheet-title" }, sheet.title), close), sheet.body);
}

/** Handlers that close the sheet once the change is made. */
export const recording = (event) => async () => (await record(event)) && closeSheet();
export const changing =
  (...request) =>
  async () =>
    (await change(...request)) && closeSheet();

dialog.oncancel = closeSheet;
dialog.addEventListener("click", ({ target }) => target === dialog && closeSheet());
