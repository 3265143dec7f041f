// Running a club night or tournament from here, or joining this board to one.

import { Button, LinkButton } from "../../parts/buttons.js";
import { Field, Form, Submit } from "../../parts/fields.js";
import { Card, Help, Waiting } from "../../parts/layout.js";
import { useEvery, useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { useApp } from "../app/use-app.js";
import { useMatch } from "../match-scope.js";
import { attempt } from "../requests.js";
import { ConfirmSheet } from "../sheet.js";

const REFRESH_MS = 2000;
const AWAY = "The hall cannot be reached. Play on: the result is sent when it is back.";

export const HallScreen = () => html`<${Running} /><${Membership} />`;

function Running() {
  const { app, change } = useApp();
  const { openSheet } = useMatch();

  async function start() {
    const started = await change({ runs_hall: true });
    if (started) location.assign(started.organiser_link);
  }

  if (!app.organiser_link) {
    return html`
      <${Card} title="Run a club night">
        <${Help}>
          Or a tournament: the draw, results from the tables, and a big screen.
          ${!app.lets_phones_in && " It lets phones on this Wi-Fi in."}
        <//>
        <${Button} kind="primary wide" onClick=${start}>Start a club night<//>
      <//>`;
  }
  const stop = html`
    <${ConfirmSheet} title="Stop the club night?" action="Stop it" onConfirm=${() => change({ runs_hall: false })}>
      Its pages close on every phone and screen. The draw and results are kept, and come back when you start it again.
    <//>`;
  return html`
    <${Card} title="A club night is running">
      <${LinkButton} kind="primary wide" href=${app.organiser_link}>Open the organiser's page<//>
      <${Button} kind="plain" onClick=${() => openSheet(stop)}>Stop the club night<//>
    <//>`;
}

function Membership() {
  const link = useResource("/hall");
  useEvery(REFRESH_MS, link.reload);
  if (!link.value) return html`<${Waiting} resource=${link} />`;
  const { number, is_connected: isConnected, playing, fault } = link.value;
  const send = async (method, body) => (await attempt(method, "/hall", body)) && link.reload();
  if (number === null) return html`<${Join} fault=${fault} join=${(code) => send("PUT", { code })} />`;
  return html`
    <${Card} title=${`This is board ${number} of a hall`}>
      <p class=${isConnected ? "good" : "bad"}>${isConnected ? (playing ?? "Connected. There is no game here just now.") : AWAY}</p>
      <${Help}>${fault}<//>
      <${Button} kind="danger" onClick=${() => send("DELETE")}>Leave the hall<//>
    <//>`;
}

function Join({ fault, join }) {
  const [code, setCode] = useState("");
  return html`
    <${Card} title="Join one with this board">
      <${Help}>
        This board then gets its players from the organiser, and reports by itself.
        The code is on the organiser's page, under Menu and then Boards. A match in play here will be left unfinished.
      <//>
      <${Form} onSubmit=${() => join(code)}>
        <${Field} label="Code" required maxlength="30" autocapitalize="characters" autocomplete="off" value="" onInput=${setCode} />
        <${Submit}>Join<//>
      <//>
      <${Help}>${fault}<//>
    <//>`;
}
