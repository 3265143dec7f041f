// Quitting the app, or shutting down a computer that has no keyboard.

import { Button } from "../../parts/buttons.js";
import { Card } from "../../parts/layout.js";
import { html, render } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { attempt } from "../requests.js";
import { ConfirmSheet } from "../sheet.js";
import { useApp } from "./use-app.js";

const QUIT = {
  label: "Quit crokicam",
  action: "Quit",
  path: "/app/quit",
  farewell: "crokicam has stopped. You can close this page.",
};
const SHUT_DOWN = {
  label: "Shut down the board's computer",
  action: "Shut down",
  path: "/app/shut-down",
  farewell: "It is shutting down. Wait half a minute before you pull the plug.",
};

export function StopButton() {
  const { app } = useApp();
  const { openSheet } = useMatch();
  const way = app?.may_shut_down ? SHUT_DOWN : app?.may_quit && QUIT;
  if (!way) return null;

  async function stop() {
    if (!(await attempt("POST", way.path))) return false;
    render(html`<main class="farewell"><${Card} title="Goodbye"><p>${way.farewell}</p><//></main>`, document.body);
    return false; // the sheet has gone with the rest
  }

  const confirm = html`
    <${ConfirmSheet} title="${way.label}?" action=${way.action} onConfirm=${stop}>
      Every screen stops${app.organiser_link && ", the club night's too"}. The match is saved, and goes on next time.
    <//>`;
  return html`<${Button} kind="plain" onClick=${() => openSheet(confirm)}>${way.label}<//>`;
}
